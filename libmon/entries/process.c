/* What the system tells of the process, its threads and its libraries. */
#include "entries/process.h"
#include "control/identity.h"
#include "control/recording.h"
#include "control/settings.h"
#include "control/start.h"
#include "recorders/threads.h"
#include "storage/header.h"
#include "storage/image.h"

static void
become_ready(void *is_spare_copy)
{
	struct mon_os_guard guard;

	/* A second recording would take the samples from the first. */
	if (*(bool *)is_spare_copy && mon_enter(&guard)) {
		mon_recording_on(MON_DECLINE);
		mon_leave(&guard);
	}
	if (mon_state() == MON_UNSTARTED)
		mon_gate.high = UINTPTR_MAX;
	if (mon_is_under_prof())
		mon_start_unasked();
	mon_start_if_owed();
}

void
mon_ready(bool is_spare_copy)
{
	mon_os_aside(become_ready, &is_spare_copy);
}

void
mon_count_child(void)
{
	if (mon_state() >= MON_PAUSED)
		mon_fact_add(MON_CHILDREN, 1);
}

void
mon_forked(void)
{
	mon_identity_forked();
	mon_recording_forked();
}

static void
lend_track(void *unused)
{
	struct mon_os_guard guard;

	(void)unused;
	if (!mon_enter(&guard))
		return;
	if (mon_has_started() && !mon_is_borrower())
		mon_track_lend();
	mon_leave(&guard);
}

void
mon_vfork_begins(void)
{
	if (mon_has_started())
		mon_os_aside(lend_track, NULL);
}

static void
take_track_back(void *unused)
{
	struct mon_os_guard guard;

	(void)unused;
	if (!mon_enter(&guard))
		return;
	mon_track_take_back();
	mon_leave(&guard);
}

void
mon_vfork_ends(void)
{
	if (mon_has_started())
		mon_os_aside(take_track_back, NULL);
}

bool
mon_exec_begins(void)
{
	if (mon_state() < MON_PAUSED || mon_is_borrower())
		return false;
	mon_recording_before_exec();
	return true;
}

void
mon_exec_fails(void)
{
	mon_recording_after_exec();
}

void
mon_restart_timers(void)
{
	if (mon_state() >= MON_PAUSED && !mon_is_borrower())
		mon_threads_arm((uint32_t)mon_fact(MON_ASKED_HZ));
}

void
mon_thread_begins(void)
{
	if (mon_has_started())
		mon_track_self();
}

void
mon_thread_ends(void)
{
	mon_track_finish();
	if (mon_is_counting())
		mon_keep_current();
}

/*
 * Before dlclose has returned, another thread may load a new library at the
 * address of the old one.  So until then the hooks take the slow path for every
 * call in a library, and find out which one it is.
 */
static void
mark_unloading(bool begins)
{
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	if (begins && mon_has_started())
		mon_images_find_uncounted();
	mon_images_unloading(begins);
	mon_leave(&guard);
}

static void
begin_unloading(void *unused)
{
	(void)unused;
	mark_unloading(true);
}

void
mon_unloading_begins(void)
{
	mon_os_aside(begin_unloading, NULL);
}

static void
end_unloading(void *unused)
{
	(void)unused;
	mark_unloading(false);
}

void
mon_unloading_ends(void)
{
	mon_os_aside(end_unloading, NULL);
}
