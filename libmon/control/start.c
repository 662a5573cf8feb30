#include <string.h>

#include "control/buffer.h"
#include "control/identity.h"
#include "control/names.h"
#include "control/recording.h"
#include "control/shape.h"
#include "control/start.h"
#include "os/text.h"
#include "recorders/threads.h"
#include "storage/header.h"
#include "storage/image.h"

static bool start_is_owed;
static bool paused_early;	/* moncontrol(0) came before an unasked start */
static uint64_t refused_starts; /* since the last that the program made */

/* In any letter case. */
static bool
is_word_all(const char *text)
{
	return (text[0] | ' ') == 'a' && (text[1] | ' ') == 'l' &&
	    (text[2] | ' ') == 'l' && text[3] == '\0';
}

static bool
is_range_overridden(void)
{
	const char *setting = mon_os_setting("PROFRANGE");

	if (setting == NULL || setting[0] == '\0')
		return false;
	if (!is_word_all(setting))
		mon_complain("libmon: PROFRANGE=", setting,
		    " is not \"all\"; using the program's own range", NULL);
	return is_word_all(setting);
}

/*
 * Code that was once linked into the program, and is now in a library, still
 * means itself too when it asks for the whole program.
 */
static bool
library_asks_for_all(const struct mon_request *request)
{
	const struct mon_loaded_image *asker = mon_image_at(request->site);
	struct mon_span span;

	return asker != NULL && asker->number != MON_PROGRAM &&
	    request->span(request->source, 0, &span) &&
	    mon_is_whole_program(span);
}

/* Adds to ranges that have been begun.  Complains if it cannot. */
static bool
find_ranges(const struct mon_request *request, struct mon_ranges *ranges)
{
	const char *fault = NULL;
	struct mon_span span;

	if (request->span == NULL || library_asks_for_all(request))
		return true;
	for (size_t i = 0; !fault && request->span(request->source, i, &span);
	     i++)
		fault = mon_ranges_add(ranges, span);
	if (fault == NULL && ranges->count == 0)
		fault = "the list of ranges is empty";
	if (fault != NULL)
		mon_complain(request->caller, ": ", fault, NULL);
	return fault == NULL;
}

/* Whether this start adds to the last one's counts. */
static bool
continues(const struct mon_request *request, const struct mon_ranges *ranges)
{
	const struct mon_scope last = mon_header_scope();

	return mon_has_started() && ranges->count == last.range_count &&
	    memcmp(ranges->list, last.ranges,
		ranges->count * sizeof(ranges->list[0])) == 0 &&
	    mon_buffer_holds_last(request->buffer);
}

static bool
start(const struct mon_request *request)
{
	static struct mon_ranges ranges;
	struct mon_scope scope;
	bool adds, is_overridden;

	mon_images_scan();
	if (mon_image_numbered(MON_PROGRAM) == NULL ||
	    mon_track_self() == NULL) {
		mon_complain("libmon: no memory to record a profile in", NULL);
		return false;
	}
	mon_ranges_begin(&ranges);
	is_overridden = request->span != NULL && is_range_overridden();
	if (!is_overridden && !find_ranges(request, &ranges)) {
		mon_fact_set(MON_REFUSED_STARTS, ++refused_starts);
		return false;
	}
	adds = continues(request, &ranges);
	mon_recording_on(MON_STOP);
	if (!adds)
		mon_recording_reset();
	if (!adds && request->caller != NULL)
		refused_starts = 0;
	mon_fact_set(MON_REFUSED_STARTS, refused_starts);
	mon_flag_set(MON_RANGE_ALL, is_overridden);
	scope = (struct mon_scope){.ranges = ranges.list,
	    .range_count = ranges.count,
	    .classic = ranges.classic};
	mon_shape_classic(request, &scope);
	mon_header_set_scope(&scope);
	mon_recording_confine(ranges.hull);
	mon_buffer_adopt(request->buffer, adds);
	mon_recording_on(MON_START);
	return true;
}

static bool
start_if(const struct mon_request *request, bool only_first)
{
	struct mon_os_guard guard;
	bool wanted, done = true;

	if (!mon_os_prepare() || !mon_enter(&guard))
		return false;
	mon_identity_begin();
	if ((wanted = mon_output_configure()))
		wanted = done = mon_recording_prepare();
	if (wanted && (!only_first || mon_state() == MON_UNSTARTED)) {
		done = start(request);
		if (only_first && paused_early)
			mon_recording_on(MON_PAUSE);
	}
	if (only_first || !wanted)
		mon_recording_on(MON_DECLINE);
	mon_leave(&guard);
	return done;
}

bool
mon_start(const struct mon_request *request)
{
	return start_if(request, false);
}

void
mon_start_unasked(void)
{
	static const struct mon_request everything;

	if (mon_state() == MON_UNSTARTED)
		start_is_owed = !start_if(&everything, true);
}

void
mon_start_if_owed(void)
{
	if (start_is_owed)
		mon_start_unasked();
}

bool
mon_control(bool counting)
{
	struct mon_os_guard guard;
	bool was_counting;

	if (!mon_enter(&guard))
		return false;
	was_counting = mon_is_counting();
	paused_early = !counting;
	mon_recording_on(counting ? MON_RESUME : MON_PAUSE);
	mon_leave(&guard);
	return was_counting;
}
