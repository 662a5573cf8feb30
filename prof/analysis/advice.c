/* Says what the figures leave out, and why they may be empty or rough. */
#include <inttypes.h>

#include "analysis/analysis.h"
#include "dialect.h"
#include "symbols/symbols.h"
#include "system/system.h"

#define CURES "set PROFHZ=10000 for more samples, or build with moncc --timed"

enum {
	FEW_SAMPLES = 50,
	FIRST_SCREEN = 24,
	NOTABLE_PERCENT = 3,
	NOTABLE_NS = 20000000,
	LONG_WAIT_NS = 100000000
};

void
explain_file(const struct profile *profile, const struct options *options,
    const struct object *program)
{
	const uint64_t *run = profile->mon.run;

	if ((run[MON_FLAGS] & MON_COMPLETE) == 0 && run[MON_RUNS] > 1)
		advise("%s: the sum includes a run that did not finish",
		    profile->path);
	else if ((run[MON_FLAGS] & MON_COMPLETE) == 0)
		advise(
		    "%s: the run did not finish: it is still going, or it was "
		    "killed, crashed, or called _exit or exec; this is its "
		    "profile so far",
		    profile->path);
	if (profile->origin == FROM_NOTES && options->hz > 0)
		advise(
		    "%s: --hz is ignored, as this profile holds its own times",
		    profile->path);
	if (profile->origin != FROM_NOTES && program->is_elf &&
	    is_regular_file(profile->path) &&
	    modification_time(program->path) > modification_time(profile->path))
		advise("%s: older than %s; if the program was rebuilt, this "
		       "report is wrong",
		    profile->path, program->path);
	if (profile->is_overrun)
		advise(
		    "%s: the times cannot be trusted: more than its %" PRIu64
		    " slots were needed, and the counts that are missing here "
		    "overran the histogram",
		    profile->path, profile->slots);
}

static void
explain_calls(const struct report *report)
{
	const struct mon_profile *mon = &report->profile.mon;

	if (report->calls > 0 || mon->arc_count > 0)
		return;
	if (has_flag(report, MON_RESTRICTED))
		advise(
		    "no call was counted in the range: either it was not "
		    "compiled with -p, or optimisation inlined or deleted the "
		    "calls; build with moncc --every-call -p");
	else if (report->profile.origin == FROM_CLASSIC)
		advise(
		    "no call was counted: the code was not compiled with -p, "
		    "or that system's monitor() kept the counts elsewhere");
	else
		advise("no call was counted: give -p when compiling as well as "
		       "when linking");
}

static void
explain_samples(const struct report *report, const struct options *options)
{
	const uint64_t *run = report->profile.mon.run;
	const uint64_t samples = report->inside_samples;
	const char *where =
	    has_flag(report, MON_RESTRICTED) ? " in the range" : "";
	const char *cure = report->profile.origin == FROM_NOTES ?
	    "run it for longer, " CURES :
	    "run it for longer, or link with libmon and " CURES;

	if (samples >= FEW_SAMPLES || run[MON_UNTIMED_THREADS] > 0)
		return;
	if (report->inside_ns == 0 && options->dialect->says_no_time)
		fputs("No time accumulated\n", stderr);
	else if (report->inside_ns == 0 && report->profile.origin == FROM_NOTES)
		advise(
		    "the times are empty: no sample fell%s in %.1f ms of CPU "
		    "time; %s",
		    where, seconds_of(report->total_ns) * 1000, cure);
	else if (report->inside_ns == 0)
		advise("the times are empty: the histogram holds no sample; %s",
		    cure);
	else
		advise("the times are rough: only %" PRIu64 " sample%s%s; %s",
		    samples, samples == 1 ? "" : "s", where, cure);
}

static void
explain_rate(const struct report *report)
{
	const uint64_t *run = report->profile.mon.run;
	const double seconds =
	    seconds_of(report->inside_ns) + seconds_of(report->outside_ns);
	const double rate = seconds > 0 ? (double)report->samples / seconds : 0;

	if (run[MON_SLOW_THREADS] > 0)
		advise(
		    "PROFHZ asked for %" PRIu64 " samples a second, but the "
		    "rate achieved was %.0f: the system refused perf events to "
		    "%" PRIu64 " thread%s; see kernel.perf_event_paranoid",
		    run[MON_ASKED_HZ], rate, run[MON_SLOW_THREADS],
		    run[MON_SLOW_THREADS] == 1 ? "" : "s");
	else if (report->samples >= FEW_SAMPLES &&
	    rate < 0.75 * (double)run[MON_ASKED_HZ])
		advise("PROFHZ asked for %" PRIu64 " samples a second, but the "
		       "rate achieved was %.0f",
		    run[MON_ASKED_HZ], rate);
}

static void
explain_cpu_time(const struct report *report)
{
	const uint64_t *run = report->profile.mon.run;
	const double share = percent_of(report->unsampled_ns, report->total_ns);

	if (has_flag(report, MON_USER_ONLY))
		advise(
		    "%.3f s (%.1f%%) of CPU time is unsampled and in no row: "
		    "at this rate samples cannot see system time",
		    seconds_of(report->unsampled_ns), share);
	else if (share >= NOTABLE_PERCENT && report->unsampled_ns >= NOTABLE_NS)
		advise("%.3f s (%.1f%%) of CPU time is unsampled and in no row",
		    seconds_of(report->unsampled_ns), share);
	if (run[MON_WALL_NS] / 2 > run[MON_CPU_NS] &&
	    run[MON_WALL_NS] - run[MON_CPU_NS] >= LONG_WAIT_NS)
		advise(
		    "wall time was %.2f s, against %.2f s of CPU time; waits "
		    "are not sampled, but moncc --timed shows them",
		    seconds_of(run[MON_WALL_NS]), seconds_of(run[MON_CPU_NS]));
}

static void
explain_losses(const struct report *report)
{
	static const struct {
		enum mon_fact fact;
		const char *what;
	} losses[] = {
	    {MON_LOST_CALLS, "calls that were lost, for want of memory"},
	    {MON_LOST_SAMPLES,
		"samples that were lost, for want of memory, and whose time is "
		"unsampled"},
	    {MON_CUT_STACKS,
		"stacks that were kept without their callers, for want of "
		"room"},
	    {MON_UNTIMED_THREADS,
		"threads that the system refused a timer, and that have counts "
		"but no times"},
	};
	const uint64_t *run = report->profile.mon.run;

	for (size_t i = 0; i < COUNT_OF(losses); i++)
		if (run[losses[i].fact] > 0)
			advise("%s: %" PRIu64, losses[i].what,
			    run[losses[i].fact]);
	if (has_flag(report, MON_PARTIAL))
		advise(
		    "the profile is partial: the live file could not grow, so "
		    "later calls and samples are missing; make room on its "
		    "disk, or raise the limit on file size");
}

static void
explain_graph(const struct report *report)
{
	if (report->graph.nodes == NULL || !report->graph.is_estimate)
		return;
	if (report->profile.origin == FROM_CLASSIC)
		advise("%s: a classic profile records no callers, so each "
		       "function has only its own time",
		    report->profile.path);
	else
		advise(
		    "%s: it has no stacks, so inclusive times are estimated as "
		    "gprof does: as if all calls of a function cost the same",
		    report->profile.path);
}

static void
explain_names(const struct report *report, const struct options *options)
{
	const struct sheet *sheet = &report->whole;

	for (size_t i = 0;
	     !options->demangle && i < sheet->count && i < FIRST_SCREEN; i++)
		if (is_mangled(
			report->functions[sheet->rows[i].function].name) &&
		    !is_historical(options->dialect)) {
			advise("-C demangles the C++ names");
			return;
		}
}

void
explain_report(const struct report *report, const struct options *options)
{
	explain_calls(report);
	if (has_flag(report, MON_TIMED)) {
		advise("a timed run: these are elapsed times, so they include "
		       "waits");
	} else {
		explain_samples(report, options);
		explain_rate(report);
		explain_cpu_time(report);
	}
	if (has_flag(report, MON_RESTRICTED) || report->outside_ns > 0)
		advise("%.3f s (%.1f%%) was spent outside the profiled range",
		    seconds_of(report->outside_ns),
		    percent_of(report->outside_ns, report->total_ns));
	explain_losses(report);
	explain_graph(report);
	explain_names(report, options);
	if (options->only.count > 0 && report->whole.count == 0)
		advise("no function that %s matches --only",
		    options->show_unused ? "was profiled" : "ran");
}
