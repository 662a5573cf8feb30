/*
 * Exact timing, through the hooks of -finstrument-functions.  Each thread
 * keeps a stack of the calls in progress.  Every entry and exit charges the
 * time since the last one to the context on top, so only self time is stored,
 * and a frame that never returns loses none of it.
 *
 * timed_hooks.c is the part that runs without the lock; timed.c is the rest.
 */
#ifndef MON_TIMED_H
#define MON_TIMED_H

#include "arch.h"
#include "context.h"

/* What a hook knows of the function that called it. */
struct mon_entry {
	uintptr_t function, site;
	uintptr_t stack; /* its stack pointer */
	uintptr_t hook;	 /* the hook's return address */
};

/* Frames are linked both ways, so that the stack grows without moving. */
struct mon_frame {
	struct mon_frame *outer, *inner;
	struct mon_entry entry;
	struct mon_live_node *node; /* gets its time, and its callees below */
	uint64_t child_links;
	bool on_signal_stack;
};

struct mon_timing {
	struct mon_frame *volatile top;
	uint64_t charged_until;
	struct mon_track *track;
	struct mon_live_node *hook;
	struct mon_frame root; /* its node is "idle", which is not recorded */
	struct mon_live_node idle;
	struct mon_timing *next_spare;
};

enum mon_timed_mode {
	MON_TIMED_UNUSED,
	MON_TIMED_REFUSED,
	MON_TIMED_PAUSED, /* the stacks are kept up, for when it resumes */
	MON_TIMED_COUNTING
};

struct mon_timed {
	volatile enum mon_timed_mode mode;
	/* The ticks that the hooks add to a span that ends in each. */
	uint64_t entry_cost, exit_cost;
};

extern struct mon_timed mon_timed;

static inline bool
mon_is_timed(void)
{
	return mon_timed.mode >= MON_TIMED_PAUSED;
}

/*
 * If a signal handler runs in here, its own hooks charge the span, and the
 * exchange fails.
 */
static inline void
mon_charge(struct mon_timing *timing, struct mon_live_node *node, uint64_t cost)
{
	uint64_t now = mon_arch_ticks(), since = timing->charged_until;

	if (now <= since ||
	    !mon_arch_exchange(&timing->charged_until, since, now))
		return;
	mon_arch_add(&node->time, now - since - cost);
	mon_arch_add(&timing->hook->time, cost);
}

/* These take the lock themselves. */

/* Turns the recording into a timed one, starting it if need be. */
bool mon_timed_begin(void);
/* NULL if the thread cannot be timed; the call is then dealt with. */
struct mon_timing *mon_timing_open(const struct mon_entry *entry);
/* The node that counts this call, with a frame ready inside top; or NULL. */
struct mon_live_node *mon_timing_extend(struct mon_timing *timing,
    struct mon_frame *top, const struct mon_entry *entry);

/* These need it. */

void mon_timed_pause(void);
void mon_timed_resume(void);
/* Improves the measure of a tick. */
void mon_timed_update_clock(void);
/* Charges the time so far to the innermost frame that is still on the stack. */
void mon_timing_flush(struct mon_track *track, uintptr_t stack_pointer);
void mon_timing_finish(struct mon_track *track);
/* In a new child: gives the calls in progress contexts in its own tree. */
void mon_timed_inherit(void);

/* One call of an empty function, through the real hooks. */
void mon_timed_empty_call(void);

#endif
