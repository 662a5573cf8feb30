/* Says what the run failed to record, and why figures may be empty or rough. */
#include <inttypes.h>
#include <stdlib.h>

#include "advice/advice.h"
#include "dialect.h"
#include "input/gaps.h"
#include "waits/waits.h"

enum {
	FEW_SAMPLES = 50,
	NOTABLE_PERCENT = 3,
	NOTABLE_NS = 20000000,
	LONG_WAIT_NS = 100000000
};

static bool
is_notable(const struct report *report, uint64_t ns)
{
	return ns >= NOTABLE_NS &&
	    percent_of(ns, report->total_ns) >= NOTABLE_PERCENT;
}

/* Whoever ran an unmodified program under --run may not be able to build it. */
static bool
can_rebuild(const struct report *report)
{
	return !has_flag(report, MON_FROM_RUN) || has_flag(report, MON_HOOKED);
}

static const char *
cure_for_few_samples(const struct report *report)
{
	const uint64_t *run = report->profile->mon.run;
	/* Without perf events a higher PROFHZ gives no more samples. */
	const bool can_go_faster = report->profile->origin == FROM_NOTES &&
	    !has_flag(report, MON_EVENTS_REFUSED) &&
	    run[MON_SLOW_THREADS] == 0 && run[MON_ASKED_HZ] < 10000;

	if (!can_rebuild(report))
		return can_go_faster ?
		    "run it for longer, or set PROFHZ=10000 for more samples" :
		    "run it for longer";
	return can_go_faster ?
	    "run it for longer, set PROFHZ=10000 for more samples, or build "
	    "with moncc --timed" :
	    "run it for longer, or build with moncc --timed";
}

static void
explain_samples(const struct report *report, const struct options *options,
    struct advice *advice)
{
	const uint64_t *run = report->profile->mon.run;
	const uint64_t samples = report->inside_samples;
	const char *where =
	    has_flag(report, MON_RESTRICTED) ? " in the range" : "";
	const char *cure = cure_for_few_samples(report);

	/* A longer run is no cure if the work was done by what is missing. */
	if (samples >= FEW_SAMPLES ||
	    report->sampled.blocked_ns >= LONG_WAIT_NS ||
	    run[MON_UNSAMPLED_THREADS] > 0 || run[MON_LEFT_OUT] > 0 ||
	    run[MON_CALLING_CHILDREN] > run[MON_CHILDREN_HELD])
		return;
	if (report->inside_ns == 0 && options->dialect->says_no_time)
		fputs("No time accumulated\n", stderr);
	else if (report->inside_ns == 0 &&
	    report->profile->origin == FROM_NOTES)
		advise(advice,
		    "the times are empty: no sample fell%s in %.1f ms of CPU "
		    "time; %s",
		    where, seconds_of(report->total_ns) * 1000, cure);
	else if (report->inside_ns == 0)
		advise(advice,
		    "the times are empty: the histogram holds no sample; %s",
		    cure);
	else
		advise(advice,
		    "the times are rough: only %" PRIu64 " sample%s%s; %s",
		    samples, samples == 1 ? "" : "s", where, cure);
}

static void
explain_rate(const struct report *report, struct advice *advice)
{
	const uint64_t *run = report->profile->mon.run;
	const double seconds = seconds_of(running_ns(report->sampled));
	const double rate = seconds > 0 ? (double)report->samples / seconds : 0;

	if (run[MON_SLOW_THREADS] > 0)
		advise(advice,
		    "PROFHZ asked for %" PRIu64
		    " samples a second, but the rate achieved was %.0f: the "
		    "system refused perf events to %" PRIu64
		    " thread%s; see kernel.perf_event_paranoid",
		    run[MON_ASKED_HZ], rate, run[MON_SLOW_THREADS],
		    run[MON_SLOW_THREADS] == 1 ? "" : "s");
	else if (report->samples >= FEW_SAMPLES &&
	    rate < 0.75 * (double)run[MON_ASKED_HZ])
		advise(advice,
		    "PROFHZ asked for %" PRIu64
		    " samples a second, but the rate achieved was %.0f",
		    run[MON_ASKED_HZ], rate);
}

static void
explain_cpu_time(const struct report *report, struct advice *advice)
{
	const double share = percent_of(report->unsampled_ns,
	    mon_saturating_add(
		running_ns(report->sampled), report->unsampled_ns));
	const uint64_t blocked = report->profile->mon.run[MON_MASKED_NS];
	const uint64_t masked =
	    blocked < report->unsampled_ns ? blocked : report->unsampled_ns;

	if (has_flag(report, MON_USER_ONLY))
		advise(advice,
		    "%.3f s (%.1f%%) of CPU time is unsampled and in no row: "
		    "at this rate samples cannot see system time",
		    seconds_of(report->unsampled_ns), share);
	else if (is_notable(report, masked))
		advise(advice,
		    "%.3f s (%.1f%%) of CPU time is unsampled and in no row; "
		    "for %.3f s SIGURG, which brings the samples, was blocked: "
		    "by a signal mask, or for a handler on its own stack",
		    seconds_of(report->unsampled_ns), share,
		    seconds_of(masked));
	else if (is_notable(report, report->unsampled_ns))
		advise(advice,
		    "%.3f s (%.1f%%) of CPU time is unsampled and in no row",
		    seconds_of(report->unsampled_ns), share);
}

static void
explain_unwatched(const struct report *report, struct advice *advice)
{
	const uint64_t ns = report->profile->mon.run[MON_UNWATCHED_NS];

	if (report->frames->shows_waits && is_notable(report, ns))
		advise(advice,
		    "%.3f s of waits is in no row: it is of processes that "
		    "ended before prof could look at them",
		    seconds_of(ns));
}

/* Whether the run took over twice as long as this, and notably longer. */
static bool
took_much_longer(const uint64_t *run, uint64_t ns)
{
	return run[MON_WALL_NS] / 2 > ns &&
	    run[MON_WALL_NS] - ns >= LONG_WAIT_NS;
}

static const char *
cure_for_waits(const struct report *report, const struct options *options)
{
	if (has_flag(report, MON_WATCHED))
		return "add --wall to see the waits";
	if (can_watch_waits && options->pid != 0)
		return options->for_ns > 0 ?
		    "--wall shows where it waits" :
		    "--wall --for=10 shows where it waits";
	if (can_watch_waits)
		return "prof --wall --run shows where it waited";
	return can_rebuild(report) ?
	    "waits are not sampled, but moncc --timed shows them" :
	    "waits are not sampled";
}

/* A thread that is ready to run, but has no CPU, is not waiting by choice. */
void
explain_wall_time(const struct report *report, const struct options *options,
    struct advice *advice)
{
	const uint64_t *run = report->profile->mon.run;
	const uint64_t cpu = run[MON_CPU_NS], queued = run[MON_WAITING_NS];

	if (took_much_longer(run, mon_saturating_add(cpu, queued)))
		advise(advice,
		    "wall time was %.2f s, against %.2f s of CPU time; %s",
		    seconds_of(run[MON_WALL_NS]), seconds_of(cpu),
		    cure_for_waits(report, options));
}

/*
 * A loop that wakes at a multiple of the kernel's tick is sampled at the same
 * point of each round, or never.
 */
static void
explain_in_step(const struct report *report, struct advice *advice)
{
	const uint64_t *run = report->profile->mon.run;
	const uint64_t cpu = run[MON_CPU_NS];
	const bool has_no_events = has_flag(report, MON_EVENTS_REFUSED);
	const bool was_missed = has_no_events &&
	    !has_flag(report, MON_FROM_RUN) &&
	    report->unsampled_ns >= cpu / 2 && cpu >= LONG_WAIT_NS &&
	    took_much_longer(run, cpu);

	/* Samples divide only the running time, which may be a small part. */
	if (report->frames->shows_waits && cpu < report->total_ns / 10)
		return;
	if (was_missed ||
	    (run[MON_IN_STEP_SCORE] > 0 && run[MON_IN_STEP_SCORE] >= cpu / 4))
		advise(advice,
		    "the run may be in step with the clock that sampled it, "
		    "and the shares then far from true; %s%s",
		    has_no_events ?
			"allow perf events (see kernel.perf_event_paranoid)" :
			"set PROFHZ=1000",
		    can_rebuild(report) ? ", or build with moncc --timed" : "");
}

static void
explain_timed_run(const struct report *report, struct advice *advice)
{
	const uint64_t *run = report->profile->mon.run;

	if (run[MON_COROUTINE_SWITCHES] > 0)
		advise(advice,
		    "the program switched stacks, as coroutines do: the counts "
		    "are exact, but callers and times may be wrong; a sampled "
		    "run, built with moncc -p, follows each stack");
	else if (is_notable(report, run[MON_DOUBTFUL_NS]))
		advise(advice,
		    "%.3f s may be in the wrong function: it passed just "
		    "before or just after a longjmp or an exception",
		    seconds_of(run[MON_DOUBTFUL_NS]));
}

void
explain_gaps(const struct report *report, const struct options *options,
    struct advice *advice)
{
	struct arena memory = {0};
	const struct gaps gaps = list_gaps(report->profile, &memory);

	for (size_t i = 0; i < gaps.count; i++)
		if (!gaps.items[i].is_told &&
		    !(options->has_gate && gaps.items[i].spares_calls))
			advise(advice, "%s", gaps.items[i].text);
	free(gaps.items);
	arena_free(&memory);
}

void
explain_times(const struct report *report, const struct options *options,
    struct advice *advice)
{
	const bool is_range_to_blame = explain_time_outside(report, advice);

	if (has_flag(report, MON_TIMED)) {
		explain_timed_run(report, advice);
	} else {
		if (!is_range_to_blame)
			explain_samples(report, options, advice);
		explain_rate(report, advice);
		explain_cpu_time(report, advice);
		explain_unwatched(report, advice);
		explain_in_step(report, advice);
	}
}
