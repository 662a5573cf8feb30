/* Says what lay outside the profiled range, and why no call was counted. */
#include <inttypes.h>
#include <stdlib.h>

#include "advice/advice.h"
#include "input/gaps.h"

enum {
	LEAST_SHOWN_NS = 500000, /* less would be printed as 0.000 s */
	LEAST_SHOWN_PERCENT = 1,
	LEAST_TO_BLAME_NS = 20000000
};

static void
explain_no_calls(const struct report *report, struct advice *advice)
{
	const bool is_hooked = has_flag(report, MON_HOOKED);

	if (has_flag(report, MON_RESTRICTED) && is_hooked)
		advise(advice,
		    "no call was counted in the range: no profiled function in "
		    "it was called, or optimisation inlined or deleted the "
		    "calls, which moncc --every-call prevents");
	else if (has_flag(report, MON_RESTRICTED))
		advise(advice,
		    "no call was counted in the range: either it was not "
		    "compiled with -p, or optimisation inlined or deleted the "
		    "calls; build with moncc --every-call -p");
	else if (is_hooked && report->calls == 0)
		advise(advice,
		    "no call was counted: no profiled function was called "
		    "while the recording was on");
	else if (!is_hooked && !has_flag(report, MON_FROM_RUN))
		advise(advice,
		    "no call %swas counted: give -p when compiling as well as "
		    "when linking",
		    report->calls > 0 ? "of the program's own functions " : "");
}

/* The image that has the most time outside the ranges, and that time. */
static uint32_t
costliest_outside(const struct report *report, uint64_t *most_ns)
{
	const struct mon_profile *mon = &report->profile->mon;
	uint64_t *ns = allocate(mon->image_count + 1, sizeof(*ns));
	uint32_t costliest = 0;

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const uint32_t image = context->place.image;

		if (context->kind == MON_HOOK || is_inside(report, context))
			continue;
		increase(&ns[image], context->self_ns);
		if (ns[image] > ns[costliest])
			costliest = image;
	}
	*most_ns = ns[costliest];
	free(ns);
	return costliest;
}

bool
explain_time_outside(const struct report *report, struct advice *advice)
{
	const double seconds = seconds_of(report->outside_ns);
	const double share =
	    percent_of(report->outside_ns, report->whole.all_ns);
	struct arena memory = {0};
	uint64_t most_ns = 0;
	uint32_t image = 0;

	if (report->outside_ns < LEAST_SHOWN_NS || share < LEAST_SHOWN_PERCENT)
		return false;
	if (has_flag(report, MON_RESTRICTED) &&
	    report->profile->origin == FROM_NOTES &&
	    report->outside_ns > report->inside_ns &&
	    report->outside_ns >= LEAST_TO_BLAME_NS)
		image = costliest_outside(report, &most_ns);
	advise(advice,
	    "%.3f s (%.1f%%) was spent outside the profiled range, and self "
	    "times are shares of the %.3f s inside it%s",
	    seconds, share, seconds_of(report->inside_ns),
	    image == 0 ?
		"" :
		arena_printf(&memory,
		    "; to see the %.3f s in %s, run with PROFRANGE=all",
		    seconds_of(most_ns), report->images[image].name));
	arena_free(&memory);
	return image != 0 && report->inside_ns == 0;
}

void
explain_range(const struct report *report, struct advice *advice)
{
	const struct mon_profile *mon = &report->profile->mon;
	const uint64_t refused = mon->run[MON_REFUSED_STARTS];

	if (refused > 0)
		advise(advice,
		    "%" PRIu64
		    " start%s by monitor() or monstartup() %s refused, so this "
		    "report is not of the range asked for; the program printed "
		    "the reason when it ran",
		    refused, refused == 1 ? "" : "s",
		    refused == 1 ? "was" : "were");
	if (report->profile->origin == FROM_NOTES && count_calls(mon) == 0)
		explain_no_calls(report, advice);
}
