/* The samples of a system whose timers signal the thread that is running. */
#include "control/recording.h"
#include "entries/sample.h"
#include "machine.h"
#include "recorders/threads.h"
#include "recorders/walker.h"
#include "storage/header.h"

static struct mon_track *
own_track(void)
{
	struct mon_track *track = mon_has_started() ? mon_track_self() : NULL;

	return track != NULL && track->state == MON_TRACK_RUNNING ? track :
								    NULL;
}

/* Other threads may need the lock, and a walk can take milliseconds. */
static struct mon_stack *
walk_without_lock(struct mon_walker *walker, const ucontext_t *context,
    struct mon_os_guard *guard)
{
	struct mon_stack *stack;

	mon_leave(guard);
	stack = mon_walk_own_stack(walker, context);
	mon_enter(guard);
	return stack;
}

static void
record(struct mon_track *track, const ucontext_t *context,
    struct mon_os_guard *guard)
{
	struct mon_walker *walker =
	    mon_wants_stacks() ? mon_walker_borrow() : NULL;
	struct mon_stack *stack =
	    walker != NULL ? walk_without_lock(walker, context, guard) : NULL;
	const uint64_t ns =
	    mon_timer_collect(&track->timer, stack != NULL && stack->is_cut);

	/* A restart during the walk leaves nothing to collect. */
	if (ns != 0) {
		if (mon_is_counting() && mon_is_name_due(track))
			mon_os_thread_name(track->row->name);
		mon_record_sample(track, stack,
		    mon_machine_registers(context).sp + MON_MACHINE_CFA_BIAS,
		    ns);
	}
	if (walker != NULL)
		mon_walker_return(walker);
}

void
mon_take_sample(const void *context, struct mon_signal signal)
{
	struct mon_os_guard guard;
	struct mon_decision decision;
	struct mon_track *track;

	if (!mon_enter(&guard))
		return;
	if ((track = own_track()) != NULL) {
		decision = mon_timer_on_signal(&track->timer, signal);
		if (mon_wants_stacks())
			mon_fact_add(MON_IN_STEP_SCORE, decision.in_step_score);
		if (decision.is_sample)
			record(track, context, &guard);
	}
	mon_leave(&guard);
}

void
mon_follow_mask(bool is_blocked)
{
	struct mon_track *track = own_track();

	if (track != NULL)
		mon_timer_follow_mask(&track->timer, is_blocked);
}
