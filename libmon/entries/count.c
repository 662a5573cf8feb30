/* The hooks' slow path, and the hook that is written in C. */
#include "entries/count.h"
#include "arch.h"
#include "control/identity.h"
#include "control/recording.h"
#include "control/start.h"
#include "os/pads.h"
#include "recorders/arcs.h"
#include "recorders/counters.h"
#include "recorders/imports.h"
#include "recorders/threads.h"
#include "storage/header.h"

struct request {
	uintptr_t site, callee;
	bool is_import;
	const volatile uintptr_t *slot;
};

/*
 * A child that only calls the library, as most do before an exec, is not one
 * whose profile must be kept or missed.
 */
static void
count(const struct request *request)
{
	struct mon_call call =
	    mon_identify_call(request->site, request->callee);
	struct mon_track *track = mon_track_self();

	mon_imports_update();
	if (!request->is_import)
		mon_note_call();
	if (track == NULL ||
	    (request->is_import && !mon_imports_add(&call, request->slot))) {
		mon_fact_add(MON_LOST_CALLS, 1);
		return;
	}
	if (!mon_counters_claim(track, call))
		mon_arcs_add(track, call, 1);
	mon_arcs_open(track);
}

/* The runtime itself reaches a pad if a PLT entry is a function's address. */
static void
count_slowly(void *argument)
{
	const struct request *request = argument;
	struct mon_os_guard guard;

	if (request->is_import && request->site >= (uintptr_t)mon_code_begins &&
	    request->site < (uintptr_t)mon_code_ends)
		return;
	if (!request->is_import || request->slot != NULL)
		mon_start_unasked();
	if (!mon_enter(&guard))
		return;
	if (mon_is_counting() && mon_is_borrower()) {
		mon_fact_add(MON_VFORK_CALLS, !request->is_import);
	} else if (mon_is_counting()) {
		count(request);
		mon_keep_current();
	}
	mon_leave(&guard);
}

void
mon_count_call(uintptr_t site, uintptr_t callee)
{
	struct mon_pad pad;
	const bool is_import =
	    mon_os_find_pad(callee, &pad) && pad.slot != NULL;

	count_slowly(&(struct request){
	    site, callee, is_import, is_import ? pad.slot : NULL});
}

static inline bool
count_quickly(uintptr_t site, uintptr_t callee)
{
	struct mon_live_cell *cell;

	if (!mon_gate_admits(callee))
		return true;
	if ((cell = mon_find_cell(mon_self()->table, site, callee)) != NULL)
		mon_arch_add(&cell->calls, 1);
	return cell != NULL;
}

void
mon_hook(uintptr_t site, uintptr_t callee)
{
	if (!count_quickly(site, callee))
		mon_count_aside(site, callee);
}

#if MON_HAS_PADS
extern char _mon_import_pads_end __attribute__((weak, visibility("hidden")));

MON_PUBLIC void
_mon_count_wrapped(void *site)
{
	struct request request = {(uintptr_t)site,
	    (uintptr_t)__builtin_return_address(0), true, NULL};

	if (&_mon_import_pads_end != NULL &&
	    !count_quickly(request.site, request.callee))
		mon_os_aside(count_slowly, &request);
}
#endif

/* What MARK calls.  A mark has no caller. */
MON_PUBLIC void _mon_mark(void);

MON_PUBLIC void
_mon_mark(void)
{
	mon_hook(0, (uintptr_t)__builtin_return_address(0));
}
