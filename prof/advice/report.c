/* Says how the report was made, where that limits what it shows. */
#include <inttypes.h>
#include <string.h>

#include "advice/advice.h"
#include "base/prefix.h"
#include "format/remarks.h"

static void
explain_graph(const struct report *report, struct advice *advice)
{
	if (report->graph.nodes == NULL || !report->graph.is_estimate)
		return;
	if (report->profile->origin == FROM_CLASSIC)
		advise(advice,
		    "%s: a classic profile records no callers, so each "
		    "function has only its own time",
		    report->profile->path);
	else
		advise(advice,
		    "%s: it has no stacks, so inclusive times are estimated as "
		    "gprof does: as if all calls of a function cost the same",
		    report->profile->path);
}

static uint32_t
most_called(const struct report *report)
{
	uint32_t most = 0;

	for (uint32_t i = 0; i < report->function_count; i++)
		if (is_profiled(report, i) &&
		    report->costs[i].calls > report->costs[most].calls)
			most = i;
	return most;
}

/* Advises -g, but only for the user's own code and not for libraries. */
static void
mention_missing_lines(const struct report *report, struct advice *advice)
{
	const struct cost *costs = report->costs;
	/* Without samples none is costly, so check the most called too. */
	const uint32_t busiest = most_called(report);
	uint32_t worst = NO_FUNCTION;

	for (uint32_t i = 0; i < report->function_count; i++)
		if (!report->functions[i].has_source &&
		    (costs[i].self_ns > 0 ||
			(i == busiest && costs[i].calls > 0)) &&
		    report->functions[i].kind == NAMED_CODE &&
		    is_built_by_user(report, i) &&
		    (worst == NO_FUNCTION ||
			costs[i].self_ns > costs[worst].self_ns))
			worst = i;
	if (worst != NO_FUNCTION)
		advise(advice,
		    "%s: no line information for functions such as %s; add -g "
		    "when compiling",
		    report->images[report->functions[worst].image].path,
		    report->functions[worst].name);
}

static void
explain_lines(const struct report *report, const struct options *options,
    struct advice *advice)
{
	const bool wants_lines = options->lines || options->annotate;

	if ((wants_lines || options->inlining) && report->frames->has_lines)
		mention_missing_lines(report, advice);
	if (wants_lines && has_flag(report, MON_TIMED))
		advise(advice,
		    "a timed run has each function's time on its first line; "
		    "for the time of every line, build with -p instead");
}

/* The path of the first image with a remark, or NULL. */
static const char *
image_with(const struct symbols *symbols, enum mon_remark remark)
{
	for (size_t i = 0; i < symbols->image_count; i++)
		if (symbols->images[i].object != NULL &&
		    (symbols->images[i].object->remarks & (unsigned)remark) !=
			0)
			return symbols->images[i].path;
	return NULL;
}

static void
explain_changed_code(const struct report *report, struct advice *advice)
{
	const char *path;

	if ((path = image_with(report->symbols, MON_REMARK_EVERY_CALL)) != NULL)
		advise(advice,
		    "%s: moncc kept every call, so nothing is inlined and "
		    "times are not the plain build's; for those, use -O2 or "
		    "-finline",
		    path);
	if ((path = image_with(report->symbols, MON_REMARK_NO_LTO)) != NULL)
		advise(advice,
		    "%s: moncc turned clang's -flto off, so times are not the "
		    "plain build's; for those, give that build to prof --run",
		    path);
}

static void
explain_order(const struct report *report, struct advice *advice)
{
	const char *path;

	if (has_flag(report, MON_RESTRICTED) &&
	    (path = image_with(report->symbols, MON_REMARK_UNORDERED)) != NULL)
		advise(advice,
		    "%s: moncc could not put all of clang's functions in "
		    "source order; check with nm -n that the range holds "
		    "those you meant",
		    path);
}

/* What makes one run's figures doubtful.  A gate does not judge times. */
static void
explain_run(const struct report *report, const struct options *options,
    struct advice *advice)
{
	explain_foreign(report, advice);
	explain_range(report, advice);
	if (!options->has_gate)
		explain_times(report, options, advice);
	explain_gaps(report, options, advice);
}

/* Each line about the base begins with its name. */
static void
explain_base(const struct report *base, const struct options *options,
    struct advice *advice)
{
	const char *path = base->profile->path;
	struct advice own = {0};

	explain_run(base, options, &own);
	explain_lines(base, options, &own);
	for (size_t i = 0; i < own.count; i++)
		if (begins(own.lines[i], path) &&
		    own.lines[i][strlen(path)] == ':')
			advise(advice, "%s", own.lines[i]);
		else
			advise(advice, "%s: %s", path, own.lines[i]);
	free_advice(&own);
}

static void
explain_comparison(const struct report *report, const struct options *options,
    struct advice *advice)
{
	const struct report *base = report->base;
	const uint64_t runs = report->profile->mon.run[MON_RUNS];
	const uint64_t base_runs = base->profile->mon.run[MON_RUNS];

	explain_base(base, options, advice);
	if (is_elapsed(report) != is_elapsed(base) && !options->has_gate)
		advise(advice,
		    "%s: only one of the two was timed, so elapsed time is "
		    "compared with CPU time",
		    base->profile->path);
	if (has_flag(report, MON_RESTRICTED) != has_flag(base, MON_RESTRICTED))
		advise(advice,
		    "%s: only one of the two was restricted to a range",
		    base->profile->path);
	if (runs != base_runs)
		advise(advice, "%s: %" PRIu64 " run%s compared with %" PRIu64,
		    base->profile->path, base_runs,
		    base_runs == 1 ? " is" : "s are", runs);
}

void
explain_report(const struct report *report, const struct options *options,
    struct advice *advice)
{
	explain_run(report, options, advice);
	if (!options->has_gate) {
		if (!is_elapsed(report))
			explain_wall_time(report, options, advice);
		explain_changed_code(report, advice);
		explain_graph(report, advice);
	}
	explain_order(report, advice);
	explain_lines(report, options, advice);
	explain_filters(report, options, advice);
	if (report->base != NULL)
		explain_comparison(report, options, advice);
}
