/*
 * What the hooks in arch/ share with the portable code.  Assembly includes
 * this too, and arcs.c checks the offsets.
 *
 * A hook returns at once unless mon_gate.low <= callee < mon_gate.high.  It
 * then takes the thread's table and probes forwards from the cell at byte
 *
 *	(uint32_t)(site + callee) * MON_HASH_FACTOR >> MON_HASH_SHIFT & mask
 *
 * until it finds the arc, which it counts, or an empty cell, for which it calls
 * mon_count_call().  The last cell of a table is always empty.
 */
#ifndef MON_HOOK_H
#define MON_HOOK_H

#define MON_HASH_FACTOR 0x61c88647
#define MON_HASH_SHIFT 16

#define MON_TABLE_MASK 24
#define MON_TABLE_CELLS 32
#define MON_CELL_CALLEE 0
#define MON_CELL_SITE 8
#define MON_CELL_CALLS 16
#define MON_CELL_SIZE 32

#ifndef __ASSEMBLER__
#include "format/live.h"

#if defined(__x86_64__) || defined(__i386__)
#define MON_FORK_PAGE_SIZE 4096
#else
#define MON_FORK_PAGE_SIZE 65536
#endif

struct mon_gate {
	volatile uintptr_t low, high;
};

/* Each thread's own.  It starts as zeros, with the table mon_no_table. */
struct mon_local {
	struct mon_live_arcs *volatile table; /* first, for the hooks */
	struct mon_timing *volatile timing;
	struct mon_track *track;
	uintptr_t routine; /* the function that it began with, if known */
	int unloading;	   /* its calls of dlclose in progress */
	bool inside;	   /* between mon_enter() and mon_leave() */
	bool finished;	   /* running its last destructors */
};

/*
 * The system wipes this page in a child, even one that runs no fork handler.
 * While is_known is 0 every call takes the slow path, where mon_enter() notices
 * the new process.
 */
struct mon_fork_page {
	volatile int is_known; /* first, for the hooks */
	int lock;
	int pid; /* not that of a child of vfork, which shares the page */
} __attribute__((aligned(MON_FORK_PAGE_SIZE)));

extern struct mon_fork_page mon_fork_page;

/* A table in which every lookup fails. */
extern uint64_t mon_no_table[];
extern struct mon_gate mon_gate;

/* The slow path.  It may change any register that a C function may. */
void mon_count_call(uintptr_t site, uintptr_t callee);
/* The same, through mon_os_aside(). */
void mon_count_aside(uintptr_t site, uintptr_t callee);
/* A whole hook, in C. */
void mon_hook(uintptr_t site, uintptr_t callee);

static inline struct mon_live_cell *
mon_first_cell(struct mon_live_arcs *table, uintptr_t site, uintptr_t callee)
{
	uint64_t hash = (uint32_t)(site + callee) * (uint64_t)MON_HASH_FACTOR;

	return &table->cells[(hash >> MON_HASH_SHIFT & table->private_mask) /
	    MON_CELL_SIZE];
}

/* The fast path's lookup, for hooks that are written in C. */
static inline struct mon_live_cell *
mon_find_cell(struct mon_live_arcs *table, uintptr_t site, uintptr_t callee)
{
	struct mon_live_cell *cell = mon_first_cell(table, site, callee);

	if (!mon_fork_page.is_known)
		return NULL;
	for (; cell->callee != 0; cell++)
		if (cell->callee == callee && cell->site == site)
			return cell;
	return NULL;
}

static inline bool
mon_gate_admits(uintptr_t callee)
{
	return callee < mon_gate.high && callee >= mon_gate.low;
}
#endif

#endif
