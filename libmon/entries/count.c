/* The hooks' slow path, and the hook that is written in C. */
#include "arch.h"
#include "control/identity.h"
#include "control/recording.h"
#include "control/start.h"
#include "recorders/arcs.h"
#include "recorders/counters.h"
#include "recorders/threads.h"
#include "storage/header.h"

static void
count(uintptr_t site, uintptr_t callee)
{
	const struct mon_call call = mon_identify_call(site, callee);
	struct mon_track *track = mon_track_self();

	mon_note_call();
	if (track == NULL) {
		mon_fact_add(MON_LOST_CALLS, 1);
		return;
	}
	if (!mon_counters_claim(track, call))
		mon_arcs_add(track, call, 1);
	mon_arcs_open(track);
}

void
mon_count_call(uintptr_t site, uintptr_t callee)
{
	struct mon_os_guard guard;

	mon_start_unasked();
	if (!mon_enter(&guard))
		return;
	if (mon_is_counting() && mon_is_borrower()) {
		mon_fact_add(MON_VFORK_CALLS, 1);
	} else if (mon_is_counting()) {
		count(site, callee);
		mon_keep_current();
	}
	mon_leave(&guard);
}

void
mon_hook(uintptr_t site, uintptr_t callee)
{
	struct mon_live_cell *cell;

	if (!mon_gate_admits(callee))
		return;
	if ((cell = mon_find_cell(mon_self()->table, site, callee)) != NULL)
		mon_arch_add(&cell->calls, 1);
	else
		mon_count_aside(site, callee);
}

/* What MARK calls.  A mark has no caller. */
MON_PUBLIC void _mon_mark(void);

MON_PUBLIC void
_mon_mark(void)
{
	mon_hook(0, (uintptr_t)__builtin_return_address(0));
}
