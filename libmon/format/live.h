/*
 * The live file: the runtime's working tables, mapped from disk.  It is made
 * of 64-bit words in the writer's byte order, on 32-bit machines too, and is
 * a header and then chunks.  Cells may lie in any order, so a reader needs no
 * hash function.  Addresses are run-time addresses.  Like the notes, this
 * layout is for ever: extend it with new chunk types and spare words.
 */
#ifndef MON_FORMAT_LIVE_H
#define MON_FORMAT_LIVE_H

#include "format/profile.h"

#define MON_LIVE_MAGIC "\211monlive"
#define MON_LIVE_BYTE_ORDER UINT64_C(0x0102030405060708)

/*
 * Set in a stored address when its library may have been unloaded.  The hooks
 * then no longer match it, and take the slow path.
 */
#define MON_LIVE_RETIRED (UINT64_C(1) << 63)

/* For the thread of a chunk that is out of use. */
#define MON_LIVE_NO_THREAD UINT64_MAX

enum {
	MON_LIVE_VERSION = 3, /* 1 has types up to 5, and 2 up to 9 */
	MON_LIVE_ALIGN = 64,  /* of every chunk */
	MON_LIVE_FACTS = 32,
	MON_LIVE_RANGES = 256,
	MON_LIVE_IMAGES = 16384,
	MON_LIVE_SLOTS = 32,	  /* images with counters */
	MON_MOST_SLOTS = 1 << 22, /* that a caller may ask for */
	MON_LIVE_NAME_SIZE = 24,
	MON_KEPT_THREADS = 256 /* later ones share a row once they end */
};

struct mon_live_range {
	uint64_t image, low, high; /* link-time addresses */
};

/* Lets a later run tell whether the file's maker has gone.  May be zeros. */
struct mon_live_writer {
	uint64_t host; /* a digest of its name */
	uint64_t
	    birth; /* of the process, which may share its pid with others */
};

struct mon_live_header {
	char magic[MON_MAGIC_SIZE];
	uint64_t byte_order;
	uint64_t version;
	uint64_t used; /* bytes of the file that hold this header and chunks */
	uint64_t word_size;
	uint64_t slots, buckets; /* of the classic part */
	uint64_t range_count;
	uint64_t run[MON_LIVE_FACTS];

	/* A timed run counts in ticks, clock_ticks of which take clock_ns. */
	uint64_t clock_ticks, clock_ns;

	struct mon_live_range classic;
	struct mon_live_writer writer;
	uint64_t spare[17];

	struct mon_live_range ranges[MON_LIVE_RANGES];
};

enum mon_live_type {
	MON_LIVE_PADDING = 1,
	MON_LIVE_IMAGE = 2,  /* numbered from 1 in file order */
	MON_LIVE_THREAD = 3, /* numbered from 0 */
	MON_LIVE_ARCS = 4,
	MON_LIVE_NODES = 5, /* nodes are numbered from 1, across all chunks */
	MON_LIVE_SITES = 6, /* these two are only in version 2 */
	MON_LIVE_COUNTERS = 7,
	MON_LIVE_CURSOR = 8, /* where a timed thread is */
	MON_LIVE_PACKED = 9, /* the arcs of a thread that has ended */
	MON_LIVE_AREA = 10,
	MON_LIVE_IMPORTS = 11
};

struct mon_live_chunk {
	uint64_t type;
	uint64_t size; /* in bytes, with these two words */
};

struct mon_live_image {
	struct mon_live_chunk chunk;
	uint64_t flags;
	uint64_t bias;
	uint64_t low, high; /* link-time addresses */
	uint64_t id_size;
	uint8_t id[MON_ID_MAX];
	char path[]; /* ends with a NUL */
};

struct mon_live_thread {
	struct mon_live_chunk chunk;
	uint64_t id;
	uint64_t merged; /* 0 while the record is not in use */
	char name[MON_LIVE_NAME_SIZE];
	uint64_t flags; /* of enum mon_thread_flag */
};

/* "images" holds the callee's image number, and the site's in the top half. */
struct mon_live_cell {
	uint64_t callee; /* 0 in an empty cell */
	uint64_t site;
	uint64_t calls;
	uint64_t images;
};

struct mon_live_arcs {
	struct mon_live_chunk chunk;
	uint64_t thread;
	uint64_t private_mask; /* "private" words mean nothing to a reader */
	struct mon_live_cell cells[];
};

struct mon_live_packed {
	struct mon_live_chunk chunk;
	uint64_t thread;
	uint64_t size;
	uint8_t bytes[]; /* see packed.h */
};

/*
 * One thread's calls into one image, as its pads count them.  In each claim,
 * "calls" is the index of the count among the words that follow the claims.
 */
struct mon_live_area {
	struct mon_live_chunk chunk;
	uint64_t thread;
	uint64_t claim_count; /* the last ones may be empty */
	uint64_t spare[4];
	struct mon_live_cell claims[];
};

/* Says that the arcs with this callee are an import's, and where they lead. */
struct mon_live_import {
	uint64_t callee; /* 0 if it is not in use */
	uint64_t target, size;
	uint64_t images; /* as in a cell; the target's is 0 until it is known */
};

struct mon_live_imports {
	struct mon_live_chunk chunk;
	uint64_t spare[2];
	struct mon_live_import imports[];
};

/* The direct calls within one image, which have a counter each. */
struct mon_live_sites {
	struct mon_live_chunk chunk;
	uint64_t slot; /* by which its counters refer to it */
	uint64_t image;
	uint64_t origin;
	uint64_t count;
	uint64_t spare[2];
	uint64_t arcs[]; /* the callee, and the site in the top half */
};

/* Each half of such an arc is a signed offset from the origin. */
static inline uint64_t
mon_live_address(uint64_t origin, uint64_t half)
{
	return origin + (uint64_t)(int32_t)(uint32_t)half;
}

/* One thread's calls into one image. */
struct mon_live_counters {
	struct mon_live_chunk chunk;
	uint64_t thread;
	uint64_t slot;
	uint64_t cell_count;
	uint64_t spare[3];
	/* These are followed by a word for each of the image's sites. */
	struct mon_live_cell cells[];
};

enum {
	MON_LIVE_KIND_MASK = 0x7f,
	MON_LIVE_ELIDED = 0x80,

	/* The rest of a kind's low half has its longest call, in ticks. */
	MON_LIVE_DIGITS_AT = 8,
	MON_LIVE_DIGITS = 18,
	MON_LIVE_SHIFT_AT = MON_LIVE_DIGITS_AT + MON_LIVE_DIGITS
};

#define MON_LIVE_LONGEST_BITS UINT64_C(0xffffff00)

static inline uint64_t
mon_live_longest(uint64_t kind)
{
	return (kind >> MON_LIVE_DIGITS_AT & ((1U << MON_LIVE_DIGITS) - 1))
	    << ((uint32_t)kind >> MON_LIVE_SHIFT_AT);
}

/*
 * In a timed run, time is in ticks and signed: the hooks' average cost has been
 * moved from it to the thread's MON_HOOK node, which may leave less than none.
 */
struct mon_live_node {
	uint64_t address;
	uint64_t site;
	uint64_t
	    links; /* the parent's number, and the thread's in the top half */
	uint64_t count;
	uint64_t time;
	uint64_t images; /* as in a cell */
	uint64_t kind;	 /* 0 in an unused node; the top half is private */
	uint64_t private_link;
};

struct mon_live_nodes {
	struct mon_live_chunk chunk;
	uint64_t spare[6];
	struct mon_live_node nodes[];
};

#endif
