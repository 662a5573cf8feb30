/* Says how the report was made, where that limits what it shows. */
#include "analysis/steps.h"
#include "dialect.h"
#include "symbols/demangle.h"

enum {
	FIRST_SCREEN = 24
};

static void
explain_graph(const struct report *report)
{
	if (report->graph.nodes == NULL || !report->graph.is_estimate)
		return;
	if (report->profile->origin == FROM_CLASSIC)
		advise("%s: a classic profile records no callers, so each "
		       "function has only its own time",
		    report->profile->path);
	else
		advise(
		    "%s: it has no stacks, so inclusive times are estimated as "
		    "gprof does: as if all calls of a function cost the same",
		    report->profile->path);
}

static uint32_t
most_called(const struct report *report)
{
	uint32_t most = 0;

	for (uint32_t i = 0; i < report->function_count; i++)
		if (report->costs[i].calls > report->costs[most].calls)
			most = i;
	return most;
}

/* Advises -g, but only for the user's own code and not for libraries. */
static void
mention_missing_lines(const struct report *report)
{
	const struct cost *costs = report->costs;
	/*
	 * A run without samples has no costly function, so check this one too.
	 */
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
		advise("%s: no line information for functions such as %s; add "
		       "-g when compiling",
		    report->images[report->functions[worst].image].path,
		    report->functions[worst].name);
}

static void
explain_lines(const struct report *report, const struct options *options)
{
	const bool wants_lines = options->lines || options->annotate;

	if ((wants_lines || options->inlining) && report->frames->has_lines)
		mention_missing_lines(report);
	if (wants_lines && has_flag(report, MON_TIMED))
		advise(
		    "a timed run has each function's time on its first line; "
		    "for the time of every line, build with -p instead");
}

static void
explain_names(const struct report *report, const struct options *options)
{
	const struct sheet *sheet = &report->whole;

	for (size_t i = 0; options->names == RAW_NAMES && i < sheet->count &&
	     i < FIRST_SCREEN;
	     i++)
		if (is_mangled(
			report->functions[sheet->rows[i].function].name) &&
		    !is_historical(options->dialect)) {
			advise("-C demangles the C++ names, and --names=short "
			       "also shortens them");
			return;
		}
}

static void
explain_partial_counts(const struct report *report)
{
	const struct sheet *sheet = &report->whole;

	for (size_t i = 0; i < sheet->count; i++) {
		const uint32_t function = sheet->rows[i].function;

		if (has_partial_count(report, function)) {
			advise("some counts, such as that of %s, are partial "
			       "(*): inlined calls are not counted; moncc "
			       "--every-call -p counts them all",
			    report->functions[function].name);
			return;
		}
	}
}

void
explain_report(const struct report *report, const struct options *options)
{
	explain_foreign(report);
	explain_run(report, options);
	explain_graph(report);
	explain_lines(report, options);
	/*
	 * --annotate prints no names, and folded stacks and the SVG's boxes no
	 * counts.
	 */
	if (!options->annotate || options->graph)
		explain_names(report, options);
	if (!needs(options, NEEDS_STACKS) || needs(options, NEEDS_LINES))
		explain_partial_counts(report);
	explain_filters(report, options);
}
