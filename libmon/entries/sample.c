/* What becomes of a sample, however it was taken. */
#include "entries/sample.h"
#include "control/recording.h"
#include "recorders/recorder.h"
#include "recorders/stacks.h"
#include "recorders/threads.h"
#include "recorders/timed.h"

enum {
	SAMPLES_PER_NAME = 64 /* a thread may rename itself at any time */
};

bool
mon_wants_stacks(void)
{
	return mon_is_counting() && !mon_is_timed();
}

bool
mon_is_name_due(const struct mon_track *track)
{
	return track->samples % SAMPLES_PER_NAME == 0;
}

void
mon_record_sample(struct mon_track *track, struct mon_stack *stack,
    uintptr_t stack_pointer, uint64_t ns)
{
	if (!mon_is_counting())
		return;
	mon_track_take_back(); /* a child of vfork has no timer */
	track->samples++;
	if (mon_is_timed())
		mon_timing_flush(track, stack_pointer);
	else
		mon_stacks_add(track, stack, ns);
	if (track->state == MON_TRACK_RUNNING)
		mon_recorders_tell_of(track, MON_ON_SAMPLE);
	mon_keep_current();
}
