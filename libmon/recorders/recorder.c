#include "recorders/recorder.h"

extern const struct mon_recorder mon_arcs_recorder, mon_counters_recorder,
    mon_imports_recorder, mon_context_recorder, mon_timed_recorder,
    mon_timer_recorder;

/* Each may use those before it. */
static const struct mon_recorder *const recorders[] = {
    &mon_arcs_recorder,
    &mon_counters_recorder,
    &mon_imports_recorder,
    &mon_context_recorder,
    &mon_timed_recorder,
    &mon_timer_recorder,
};

enum {
	RECORDERS = sizeof(recorders) / sizeof(recorders[0])
};

void
mon_recorders_tell(enum mon_process_event event)
{
	for (size_t i = 0; i < RECORDERS; i++)
		if (recorders[i]->process[event] != NULL)
			recorders[i]->process[event]();
}

void
mon_recorders_tell_of(struct mon_track *track, enum mon_thread_event event)
{
	for (size_t i = 0; i < RECORDERS; i++)
		if (recorders[i]->thread[event] != NULL)
			recorders[i]->thread[event](track);
}

void
mon_recorders_merge(struct mon_track *from, struct mon_track *to)
{
	for (size_t i = 0; i < RECORDERS; i++)
		if (recorders[i]->merge != NULL)
			recorders[i]->merge(from, to);
}
