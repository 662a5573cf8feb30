/*
 * Exact timing, through the hooks of -finstrument-functions.  Each thread
 * keeps a stack of the calls in progress.  Every entry and exit charges the
 * time since the last one to the context on top, so only self time is stored,
 * and a frame that never returns loses none of it.
 *
 * entries/timed_hooks.c is the part that runs without the lock.
 */
#ifndef MON_RECORDERS_TIMED_H
#define MON_RECORDERS_TIMED_H

#include "arch.h"
#include "format/cursor.h"
#include "recorders/context.h"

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
	uint64_t began; /* by the thread's own clock */
	bool on_signal_stack;
};

struct mon_timing {
	struct mon_frame *volatile top;
	struct mon_live_cursor *cursor;
	struct mon_track *track;
	struct mon_live_node *hook;

	/*
	 * The thread's own clock: the ticks that its functions have been given,
	 * and so no pause or hook.  Those up to void_until were discarded.
	 */
	uint64_t clock, void_until;

	struct mon_frame root; /* its node is "idle", which is not recorded */
	struct mon_live_node idle;
	struct mon_timing *next_spare;

	/* The child_links of the node above the calls without callers. */
	uint64_t gap_links;
	bool misses_frames; /* some exit will match no frame */

	/* The hooks add to these; a flush copies the growth into the facts. */
	struct {
		uint64_t switches, doubtful_ticks;
	} seen, told;
	/* What samples gave the top frame, if no hook has run after until. */
	struct {
		uint64_t until, ticks;
	} sampled;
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
 * Gives a node the time up to now, less the hooks' cost, and returns it all.
 * If a signal handler runs in here, its own hooks charge the span, and the
 * exchange fails.
 */
static inline uint64_t
mon_charge(struct mon_timing *timing, struct mon_live_node *node, uint64_t cost,
    uint64_t now)
{
	const uint64_t since = timing->cursor->charged_until;

	if (now <= since ||
	    !mon_arch_exchange(&timing->cursor->charged_until, since, now))
		return 0;
	mon_arch_add(&node->time, now - since - cost);
	mon_arch_add(&timing->hook->time, cost);
	if (node != timing->hook)
		mon_arch_add(&timing->clock, now - since - cost);
	return now - since;
}

void mon_keep_longest(
    const struct mon_timing *timing, const struct mon_frame *frame);

/* The call is over, or the recording is. */
static inline void
mon_measure_call(const struct mon_timing *timing, const struct mon_frame *frame)
{
	if ((int64_t)(timing->clock - frame->began) >
	    (int64_t)mon_live_longest(frame->node->kind))
		mon_keep_longest(timing, frame);
}

/* The same for the calls that are further in than a frame. */
void mon_measure_calls_above(
    const struct mon_timing *timing, const struct mon_frame *frame);

static inline void
mon_set_top(struct mon_timing *timing, struct mon_frame *frame)
{
	timing->top = frame;
	timing->cursor->links = frame->child_links;
}

/* Whether a jump was announced, and no hook has yet shown where it led. */
static inline bool
mon_has_jumped(const struct mon_timing *timing)
{
	return timing->cursor->links == MON_CURSOR_LOST;
}

/* The time that the top frame has had since a hook last saw it alive. */
static inline uint64_t
mon_unconfirmed_ticks(const struct mon_timing *timing)
{
	return timing->cursor->charged_until == timing->sampled.until ?
	    timing->sampled.ticks :
	    0;
}

/* The innermost frame that is still on the stack.  Needs no lock. */
struct mon_frame *mon_frame_alive(
    const struct mon_timing *timing, uintptr_t stack_pointer);

/* These need the lock. */

/* Voids the samples so far, and measures the cost of empty_call's hooks. */
void mon_timed_switch_on(void (*empty_call)(void), bool counting);
/* Improves the measure of a tick. */
void mon_timed_update_clock(void);
/* Gives the caller a stack of calls, if it can.  Its track may be NULL. */
bool mon_timing_attach(struct mon_track *own);
/* Counts a call of a thread that has no such stack. */
void mon_timed_count_only(struct mon_track *own, const struct mon_entry *entry);
/* The node that counts this call, with a frame ready inside top; or NULL. */
struct mon_live_node *mon_timing_counter(
    struct mon_timing *timing, struct mon_frame *top, struct mon_call call);
/* Charges the time so far to that frame; without a pointer, to the top one. */
void mon_timing_flush(struct mon_track *track, uintptr_t stack_pointer);

#endif
