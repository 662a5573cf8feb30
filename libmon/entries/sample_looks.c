/* The samples of a system where a thread of ours looks at the others. */
#include "control/recording.h"
#include "entries.h"
#include "entries/sample.h"
#include "os/looks.h"
#include "storage/image.h"
#include "unwind/pe.h"

static struct mon_track *
track_of(const struct mon_os_timer *timer)
{
	return (
	    void *)((uintptr_t)timer - offsetof(struct mon_track, timer.os));
}

struct mon_os_timer *
mon_next_timer(const struct mon_os_timer *timer, uint64_t *thread_id)
{
	struct mon_track *track = timer ? track_of(timer)->next : mon_tracks;

	if (track == NULL)
		return NULL;
	*thread_id = track->state != MON_TRACK_LISTED ? track->row->id : 0;
	return &track->timer.os;
}

/*
 * Is left until the thread has resumed, because a new image may make the live
 * file grow, which takes locks that the thread may hold.
 */
static void
find_modules(struct mon_stack *stack)
{
	for (size_t i = 0; i < stack->depth; i++) {
		struct mon_stack_frame *frame = &stack->frames[i];
		const struct mon_loaded_image *image = mon_image_at(
		    frame->address - (frame->kind == MON_RETURN ? 1 : 0));

		frame->module = image != NULL ? image->number : 0;
	}
}

/* The lock is kept during the walk, since it is what keeps DLLs loaded. */
static void
take_sample(struct mon_track *track)
{
	static struct mon_stack stack;
	struct mon_timer *timer = &track->timer;
	struct mon_walk walk;
	uint64_t ns = 0;

	if (!mon_os_suspend(&timer->os, &walk))
		return;
	if (!mon_wants_stacks()) {
		mon_record_sample(track, NULL, walk.sp, 0);
		mon_looks_write_off(&timer->looks);
	} else {
		ns = mon_looks_weigh(&timer->looks, mon_os_activity(walk.pc));
	}
	if (ns != 0)
		mon_unwind_pe(&walk, &stack);
	mon_os_resume(&timer->os);
	if (ns == 0)
		return;
	if (mon_is_name_due(track))
		mon_os_name_thread(&timer->os, track->row->name);
	find_modules(&stack);
	mon_record_sample(track, &stack, 0, ns);
}

void
mon_look_at(struct mon_os_timer *timer)
{
	const struct mon_clocks clocks =
	    mon_os_read_clocks(timer, MON_READ_ALL);
	struct mon_track *track = track_of(timer);
	struct mon_looks *looks = &track->timer.looks;

	mon_looks_advance(looks, &clocks);
	if (!mon_is_counting())
		mon_looks_write_off(looks);
	if (mon_looks_find_rest(looks)) {
		/* TerminateThread ends a thread without a word. */
		if (mon_os_has_ended(timer))
			mon_timer_disarm(&track->timer);
	} else if (mon_is_counting() && mon_looks_most_to_charge(looks) > 0) {
		take_sample(track);
	}
}
