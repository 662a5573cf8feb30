/*
 * Pads: the room that moncc leaves in code so that calls can be counted without
 * calling the hook.  Three programs share this layout, and since objects
 * outlive releases it can change only along with MON_PADS_MAGIC and the
 * signatures below.  libmon-internals(7) gives the reasons for the design.
 *
 * The assembly filter writes pads that do nothing but call the hook, so an
 * object works however it is linked.  After a link of its own, moncc numbers
 * the pads, fills them in, and lists them in the image's table.  The runtime
 * then gives each thread an area of counters for the image:
 *
 *	buckets, of MON_PAD_WAYS cells each | a count for each site | end
 *
 * The image's slot word holds the place, in thread-local storage, of the
 * negated end of the thread's area.  While either word is zero, pads call the
 * hook.
 */
#ifndef MON_FORMAT_PADS_H
#define MON_FORMAT_PADS_H

#include <stdint.h>

#define MON_PADS_SECTION ".mon_pads"
#define MON_PADS_MAGIC UINT64_C(0x31736461706e6f6d) /* "monpads1" */

/*
 * A function's pad on x86-64, by offset.  Calls that the linker bound straight
 * to the function enter at MON_PAD_DIRECT, with their own counter's offset in
 * %r11.  All others enter at 0 and look up their return address in a bucket.
 */
enum {
	MON_PAD_HOOK = 60,	/* call __fentry__ */
	MON_PAD_CALLEE = 66,	/* where it returns: jmp to MON_PAD_SIZE */
	MON_PAD_TABLE = 71,	/* the operand of nopl table(%rip) */
	MON_PAD_GUARDED = 75,	/* MON_PAD_DIRECT, in a static program */
	MON_PAD_DIRECT = 80,	/* mov slot(%rip), %r10 */
	MON_PAD_SLOT = 83,	/* its operand */
	MON_PAD_COUNTING = 87,	/* MON_PAD_COUNTING_CODE */
	MON_PAD_INCREMENT = 93, /* its last instruction */
	MON_PAD_SIZE = 96
};

#define MON_PAD_CALLEE_CODE "\xeb\x1c\x0f\x1f\x05"
/* sub %fs:(%r10), %r11; jl MON_PAD_HOOK; incq (%r11) */
#define MON_PAD_COUNTING_CODE "\x64\x4d\x2b\x1a\x7c\xdf\x49\xff\x03"
/* A no-op before a direct call, which becomes mov $offset, %r11. */
#define MON_PAD_SITE_CODE "\x0f\x1f\x80\x8d\xb1\x9e\xc7"
#define MON_PAD_SITE_MARK "-0x38614e73" /* its displacement */

/*
 * A pad on AArch64, by instruction.  It surrounds the call of _mcount after the
 * prologue, and finds every call in a bucket.  Sites have no pads there: the
 * compiler sizes branches and jump tables by the code that it knows of.
 */
enum {
	MON_A64_HASH = 8,    /* ubfiz, whose width the link sets */
	MON_A64_OFFSET = 9,  /* movn and movk, of the function's first count */
	MON_A64_CALLEE = 21, /* where _mcount returns: MON_A64_CALLEE_CODE */
	MON_A64_TABLE = 22,  /* a word: the table, relative to itself */
	MON_A64_SLOT = 23,   /* another: the slot */
	MON_A64_COUNTING = 24, /* MON_A64_COUNTING_CODE */
	MON_A64_SIZE = 28,
	MON_A64_PAGE_SIZE = 65536
};

#define MON_A64_CALLEE_CODE 0x14000007 /* b MON_A64_SIZE */
/* ldxr x12, [x11]; add x12, x12, 1; stxr w13, x12, [x11]; cbnz w13, back */
#define MON_A64_COUNTING_CODE \
	"\x6c\x7d\x5f\xc8\x8c\x05\x00\x91\x6c\x7d\x0d\xc8\xad\xff\xff\x35"

enum {
	MON_PAD_WAYS = 2,
	MON_PAD_BUCKET_SIZE = 64,
	MON_PAD_CELL_CALLS = 16, /* a cell is a struct mon_live_cell */
	MON_PAD_HASH_FACTOR = 0x9e37 * MON_PAD_BUCKET_SIZE,
	MON_PAD_PAGE_SIZE = 4096 /* the slot word has a page to itself */
};

/* Addresses in the table are relative to its start. */
struct mon_pad_arc {
	int32_t site, callee; /* as the hook would see them */
};

struct mon_pad_table {
	uint64_t magic;
	int32_t slot;
	uint32_t hash_mask; /* of a bucket's offset in bytes */
	uint32_t function_count, site_count;
};

/* After the table: the functions, by address and without a site; then sites. */
static inline const struct mon_pad_arc *
mon_pad_arcs(const struct mon_pad_table *table)
{
	return (const struct mon_pad_arc *)(table + 1);
}

/*
 * The offset of the bucket for calls from a site to the table's nth function.
 * No two functions get the same one for the same site, so a pad need compare
 * only the site.
 */
static inline uint64_t
mon_pad_bucket(const struct mon_pad_table *table, uint64_t site, uint32_t n)
{
	return (site * MON_PAD_HASH_FACTOR & table->hash_mask) +
	    (uint64_t)n * MON_PAD_BUCKET_SIZE;
}

static inline uint64_t
mon_pad_buckets_size(const struct mon_pad_table *table)
{
	return table->hash_mask +
	    (uint64_t)table->function_count * MON_PAD_BUCKET_SIZE;
}

/* The counts are padded, so that the end of an area is aligned as a bucket. */
static inline uint64_t
mon_pad_counts_size(const struct mon_pad_table *table)
{
	return ((uint64_t)table->site_count * sizeof(uint64_t) +
		   MON_PAD_BUCKET_SIZE - 1) &
	    ~(uint64_t)(MON_PAD_BUCKET_SIZE - 1);
}

#endif
