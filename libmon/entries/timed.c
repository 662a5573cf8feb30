#include "entries/timed.h"
#include "control/identity.h"
#include "control/recording.h"
#include "control/start.h"
#include "recorders/threads.h"
#include "storage/arena.h"
#include "storage/header.h"

/* Each slow path runs aside; see os/lock.h. */

static void
begin(void *argument)
{
	void (*const *empty_call)(void) = argument;
	struct mon_os_guard guard;

	if (!mon_os_prepare())
		return;
	mon_start_unasked();
	if (!mon_enter(&guard))
		return;
	if (mon_timed.mode == MON_TIMED_UNUSED && !mon_arena_is_open())
		mon_timed.mode = MON_TIMED_REFUSED;
	else if (mon_timed.mode == MON_TIMED_UNUSED)
		mon_timed_switch_on(*empty_call, mon_is_counting());
	mon_leave(&guard);
}

bool
mon_timed_begin(void (*empty_call)(void))
{
	mon_os_aside(begin, &empty_call);
	return mon_is_timed();
}

struct slow_call {
	const struct mon_entry *entry;
	struct mon_timing *timing;
	struct mon_frame *top;
	struct mon_live_node *counter;
};

static void
open_timing(void *argument)
{
	struct slow_call *slow = argument;
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	if (mon_is_timed() && mon_is_borrower()) {
		mon_fact_add(MON_VFORK_CALLS, mon_is_counting());
	} else if (mon_is_timed() && mon_self()->timing == NULL) {
		struct mon_track *track = mon_track_self();

		if (!mon_timing_attach(track) && mon_is_counting())
			mon_timed_count_only(track, slow->entry);
	}
	slow->timing = mon_self()->timing;
	mon_leave(&guard);
}

struct mon_timing *
mon_timing_open(const struct mon_entry *entry)
{
	struct slow_call slow = {.entry = entry};

	mon_os_aside(open_timing, &slow);
	return slow.timing;
}

static void
extend(void *argument)
{
	struct slow_call *slow = argument;
	const struct mon_entry *entry = slow->entry;
	struct mon_live_node *counter = NULL;
	struct mon_os_guard guard;
	struct mon_call call;

	if (!mon_enter(&guard))
		return;
	call = mon_identify_call(entry->site, entry->function);
	if (mon_is_timed()) {
		mon_note_call();
		counter = mon_timing_counter(slow->timing, slow->top, call);
	}
	if (mon_is_counting()) {
		mon_fact_add(MON_LOST_CALLS, counter == NULL);
		mon_keep_current();
	}
	slow->counter = counter;
	mon_leave(&guard);
}

struct mon_live_node *
mon_timing_extend(struct mon_timing *timing, struct mon_frame *top,
    const struct mon_entry *entry)
{
	struct slow_call slow = {entry, timing, top, NULL};

	mon_os_aside(extend, &slow);
	if (mon_timed.mode == MON_TIMED_COUNTING)
		mon_charge(timing, timing->hook, 0, mon_arch_ticks());
	return slow.counter;
}
