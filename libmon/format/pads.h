/*
 * Pads: code at the start of an x86-64 function that counts a call without
 * calling the hook.  moncc and the runtime share this layout, and it can change
 * only along with the marks below.  libmon-internals(7) gives the reasons.
 *
 * The compiler leaves room before its call of the hook.  In the object, moncc
 * turns both into an idle pad, which only calls the hook, so the object works
 * however it is linked.  After a link of its own, moncc fills each pad in:
 *
 *		push	%rbp
 *		push	%rax
 *		mov	mask(%rip), %ebp
 *		mov	16(%rsp), %rax		the call site
 *		and	%eax, %ebp
 *		jz	miss
 *		add	%fs:area, %rbp
 *		jge	miss
 *		cmp	%rax, first(,%rbp,8)	"first" is the function's own
 *		jne	miss
 *		incq	first+8(,%rbp,8)
 *		.byte	0x81			makes the call a subtraction
 *	miss:	call	_mon_pad_miss
 *		pop	%rax
 *		pop	%rbp
 *
 * So each thread has an area of cells for the image, each a site and a count.
 * No two functions have the same cell for one site, so the site is enough to
 * compare.  While the mask or the thread's word is 0, pads call the hook.
 *
 * compat/pad_table.S supplies the rest of what an image needs.
 *
 * An import is a function that an image calls through its PLT.  moncc links in
 * the spare pads of compat/import_pads.S, and sends each entry's jump through
 * one, which ends in that same jump.  So the GOT, lazy binding, return
 * addresses and function pointers stay as they are.  The calls that idle pads
 * list go straight there.
 */
#ifndef MON_FORMAT_PADS_H
#define MON_FORMAT_PADS_H

#if defined(__linux__) && defined(__x86_64__)
#define MON_HAS_PADS 1
#else
#define MON_HAS_PADS 0
#endif

#define MON_PAD_IDLE_MARK "\217monpad2"
#define MON_PAD_TABLE_MARK "\217montab3"
#define MON_PAD_SPARE_MARK "\217monroom"
#define MON_PAD_IMPORT_SIZE 64 /* with the jump */
#define MON_PAD_TABLE_AT 16    /* from _mon_pad_miss */
#define MON_PAD_PAGE_SIZE 4096

#ifndef __ASSEMBLER__
#include <stdint.h>

/* Offsets in a pad.  The unwinding tables know where it pushes and pops. */
enum {
	MON_PAD_PUSHED = 2,
	MON_PAD_FIRST = 36, /* the operand of cmp */
	MON_PAD_MISS = 51,
	MON_PAD_CALLEE = 56, /* where the hook returns, filled in or not */
	MON_PAD_SIZE = 58
};

#define MON_PAD_START_CODE "\x55\x50"
#define MON_PAD_MISS_CODE "\x81\xe8"
#define MON_PAD_CALLEE_CODE "\x58\x5d"
#define MON_PAD_IMPORT_CODE "\xff\x25" /* jmp *slot(%rip) */

enum {
	MON_PAD_MARK_SIZE = 8,
	MON_PAD_CELL_WORDS = 2
};

/* A thread's word holds the address of its area, in words, and this bit. */
#define MON_PAD_OPEN (UINT64_C(1) << 63)

struct mon_pad_table {
	char mark[MON_PAD_MARK_SIZE];
	int32_t page; /* relative to this field */

	/* A program's own word, from the thread pointer; 0 in a library. */
	int32_t place;

	/* These are set after the link. */
	uint32_t mask;
	uint32_t word_count;  /* of an area */
	uint32_t import_word; /* imports' windows start here or later */
};

/*
 * The system wipes this page in a child, even one that runs no fork handler,
 * which would otherwise go on counting in its parent's file.
 */
struct mon_pad_page {
	uint32_t mask;
	uint32_t unused;
	int64_t place; /* a library's pads read it from here */
};
#endif

#endif
