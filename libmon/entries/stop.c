/* Every way for a recording to stop. */
#include <stdlib.h>

#include "control/identity.h"
#include "control/recording.h"
#include "control/settings.h"
#include "entries/process.h"
#include "entries/stop.h"
#include "storage/image.h"

static bool exiting;

static void
stop(bool fill_buffer)
{
	struct mon_os_guard guard;

	if (!mon_has_started() || !mon_enter(&guard))
		return;
	if (mon_has_started() && !mon_is_borrower())
		mon_recording_write(fill_buffer);
	mon_leave(&guard);
}

static void
stop_and_fill(void *unused)
{
	(void)unused;
	stop(true);
}

void
mon_stop(void)
{
	mon_os_aside(stop_and_fill, NULL);
}

/*
 * Whether exit() is calling _mcleanup.  Under LD_PRELOAD our own exit handler
 * runs too late to tell, so a call from inside libc counts as that.
 */
static bool
is_exiting(uintptr_t caller)
{
	const struct mon_loaded_image *image;
	struct mon_os_guard guard;

	if (!exiting && mon_has_started() && mon_enter(&guard)) {
		image = mon_image_at(caller);
		exiting = image != NULL && image->number != MON_PROGRAM &&
		    image == mon_image_at((uintptr_t)exit);
		mon_leave(&guard);
	}
	return exiting;
}

static void
clean_up(void *caller)
{
	if (!is_exiting((uintptr_t)caller))
		stop(false);
}

void
mon_clean_up(uintptr_t caller)
{
	mon_os_aside(clean_up, (void *)caller);
}

void
mon_exiting(void)
{
	exiting = true;
}

static void
end_in_order(void *unused)
{
	(void)unused;
	stop(false);
}

/*
 * _exit is how a child normally ends, and so do some shells that prof runs.
 * Any other process that calls it has given up, and leaves its live file.
 */
static void
end_at_once(void *unused)
{
	struct mon_os_guard guard;

	(void)unused;
	if (!mon_enter(&guard))
		return;
	if (mon_state() >= MON_PAUSED && !mon_is_borrower()) {
		if (mon_is_forked() || mon_is_under_prof()) {
			mon_recording_write(false);
		} else {
			mon_recording_on(MON_PAUSE);
			mon_recording_end();
		}
	}
	mon_leave(&guard);
}

void
mon_exit(bool orderly)
{
	if (mon_has_started())
		mon_os_aside(orderly ? end_in_order : end_at_once, NULL);
}
