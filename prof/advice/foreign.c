/* Says how far to trust what libmon did not write: histograms and listings. */
#include "advice/advice.h"

enum {
	USUAL_BUCKET = 16 /* bytes; no start-up code asks for more */
};

static bool
has_ticks(const struct histogram *histogram)
{
	for (size_t i = 0; i < histogram->count; i++)
		if (histogram->ticks[i] > 0)
			return true;
	return false;
}

/* Whether a bucket is more than twice as wide as most functions. */
static bool
is_coarse(const struct report *report, const struct histogram *histogram,
    uint64_t width)
{
	const struct image *image =
	    &report->frames->symbols->images[PROGRAM_IMAGE];
	size_t count = 0, small = 0;

	for (uint32_t i = image->first; i < image->first + image->count; i++) {
		const struct function *function = &report->functions[i];

		if (function->is_stub || function->end <= histogram->low ||
		    function->address >= histogram->high)
			continue;
		count++;
		small += function->end - function->address < width / 2;
	}
	return width > USUAL_BUCKET && 2 * small > count;
}

static void
explain_buckets(const struct report *report, struct advice *advice)
{
	const struct profile *profile = report->profile;

	for (size_t i = 0; i < profile->histogram_count; i++) {
		const struct histogram *histogram = &profile->histograms[i];
		uint64_t width;

		if (!has_ticks(histogram))
			continue;
		width = (histogram->high - histogram->low) / histogram->count;
		if (!is_coarse(report, histogram, width))
			continue;
		advise(advice,
		    "%s: the times are guesses: a bucket covers %.0f bytes, "
		    "far more than most functions, and is shared among them by "
		    "size; record a smaller range, or more buckets",
		    profile->path, (double)width);
		return;
	}
}

void
explain_foreign(const struct report *report, struct advice *advice)
{
	const struct profile *profile = report->profile;
	const struct object *program =
	    report->frames->symbols->images[PROGRAM_IMAGE].object;

	if (program != NULL && program->lacks_statics)
		advise(advice,
		    "%s: lists no static function, as when nm is given -g; the "
		    "time of each goes to the function before it, and its "
		    "calls are left out; run nm without -g",
		    program->path);
	if (profile->origin == FROM_NOTES)
		return;
	if (profile->unit[0] != '\0')
		advise(advice,
		    "%s: its histogram counts %s, not seconds, so every time "
		    "in this report is in %s",
		    profile->path, profile->unit, profile->unit);
	if (profile->mon.arc_count == 0)
		advise(advice, "%s: it holds no call counts", profile->path);
	explain_buckets(report, advice);
}
