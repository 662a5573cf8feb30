/* Says what the filters left out or moved. */
#include <stdlib.h>
#include <string.h>

#include "advice/advice.h"
#include "base/glob.h"

/* Whether a pattern matches a function, or only a clone such as f.isra.0. */
enum match {
	NO_MATCH,
	CLONE_MATCHES,
	MATCHES
};

static enum match
find_match(const struct report *report, const struct options *options,
    const char *pattern)
{
	struct arena memory = {0};
	const char *clones = arena_printf(&memory, "%s.*", pattern);
	bool *is_used = find_used(report->frames);
	enum match match = NO_MATCH;

	for (size_t i = 0; match != MATCHES && i < report->function_count;
	     i++) {
		const struct function *function = &report->functions[i];

		if ((!is_used[i] && !options->show_unused) ||
		    function->kind == NO_CODE)
			continue;
		if (matches_function(pattern, function))
			match = MATCHES;
		else if (match == NO_MATCH &&
		    matches_function(clones, function))
			match = CLONE_MATCHES;
	}
	free(is_used);
	arena_free(&memory);
	return match;
}

static const char *
hint_for(const struct report *report, const struct options *options,
    const char *pattern)
{
	/* It was copied from a row, such as "helper (util.c)". */
	if (strstr(pattern, " (") != NULL || strstr(pattern, " [") != NULL)
		return "; give the name alone, without the (...) or [...] that "
		       "follows it in a report";
	if (needs(options, NEEDS_INLINING) || has_flag(report, MON_TIMED))
		return "";
	return "; if it was inlined, add --inline";
}

/*
 * A pattern that matches nothing is a typing mistake, or names a function that
 * the compiler renamed or inlined.  Returns whether any pattern matched.
 */
static bool
check_function_patterns(const struct report *report,
    const struct options *options, const char *option,
    const struct strings *patterns, struct advice *advice)
{
	/* Under --diff, a pattern may name a function of the base alone. */
	const char *profile = options->diff != NULL ? "new profile" : "profile";
	bool has_match = false;

	for (size_t i = 0; i < patterns->count; i++) {
		const char *pattern = patterns->items[i];
		const enum match match = find_match(report, options, pattern);

		has_match |= match == MATCHES;

		if (match == CLONE_MATCHES)
			advise(advice,
			    "no function in the %s matches %s=%s, but the "
			    "compiler made a clone of one, which '%s.*' "
			    "matches",
			    profile, option, pattern, pattern);
		else if (match == NO_MATCH)
			advise(advice, "no function in the %s matches %s=%s%s",
			    profile, option, pattern,
			    hint_for(report, options, pattern));
	}
	return has_match;
}

static bool
names_an_image(const struct report *report, const char *pattern)
{
	for (uint32_t i = 0; i < report->symbols->image_count; i++)
		if (matches_image(pattern, report, i))
			return true;
	return glob_matches(
	    pattern, image_name(report->frames, report->symbols->hook));
}

/* Whether any function had a row before --top and --min were applied. */
static bool
had_rows(const struct report *report)
{
	for (size_t i = 0; i < report->function_count; i++)
		if (report->choices[i] == MINOR)
			return true;
	return report->whole.count > 0;
}

static void
explain_patterns(const struct report *report, const struct options *options,
    struct advice *advice)
{
	check_function_patterns(
	    report, options, "--hide", &options->hide, advice);
	for (size_t i = 0; i < options->images.count; i++)
		if (!names_an_image(report, options->images.items[i]))
			advise(advice,
			    "no program or library matches --image=%s; a "
			    "pattern must match a whole name, as 'libc.*' does",
			    options->images.items[i]);
	if (check_function_patterns(
		report, options, "--only", &options->only, advice) &&
	    !had_rows(report))
		advise(advice,
		    "what --only matches has no time or calls of its own%s",
		    options->hide.count > 0 || options->images.count > 0 ?
			", or another filter leaves it out" :
			"");
}

static void
explain_hiding(const struct report *report, struct advice *advice)
{
	const uint64_t orphaned = report->costs[report->frames->hidden].self_ns;

	if (report->hidden_ns > orphaned)
		advise(advice, "--hide gave %.3f s (%.1f%%) to callers",
		    seconds_of(report->hidden_ns - orphaned),
		    percent_of(
			report->hidden_ns - orphaned, report->inside_ns));
	if (orphaned > 0)
		advise(advice,
		    "<hidden> has the %.3f s (%.1f%%) of hidden functions for "
		    "which no one caller is known",
		    seconds_of(orphaned),
		    percent_of(orphaned, report->inside_ns));
}

static void
mention_omitted(const struct report *report, size_t count, const char *noun,
    uint64_t ns, struct advice *advice)
{
	if (count > 0 && ns == 0)
		advise(advice,
		    "the filters leave out %zu %s%s, with no time of %s own",
		    count, noun, count == 1 ? "" : "s",
		    count == 1 ? "its" : "their");
	else if (count > 0)
		advise(advice,
		    "the filters leave out %zu %s%s, with %.3f s (%.1f%%) of "
		    "%s own",
		    count, noun, count == 1 ? "" : "s", seconds_of(ns),
		    percent_of(ns, report->inside_ns),
		    count == 1 ? "its" : "their");
}

/* Counts what was left out in the report's unit: lines, rows or functions. */
static void
explain_omissions(const struct report *report, const struct options *options,
    struct advice *advice)
{
	const bool has_graph = needs(options, NEEDS_GRAPH);
	size_t rows = 0, arcs = 0;
	uint64_t ns = 0;

	for (size_t i = 0; i < report->thread_count; i++) {
		rows += report->threads[i].omitted_rows;
		increase(&ns, report->threads[i].omitted_ns);
	}
	if (options->annotate || (options->lines && !has_graph))
		mention_omitted(report, report->lines.omitted_count, "line",
		    report->lines.omitted_ns, advice);
	else if (options->threads && !has_graph)
		mention_omitted(report, rows, "row", ns, advice);
	else
		mention_omitted(report, report->whole.omitted_rows, "function",
		    report->whole.omitted_ns, advice);
	for (size_t i = 0; i < report->graph.arc_count; i++)
		arcs += report->graph.arcs[i].is_minor;
	if (arcs > 0 && !needs(options, NEEDS_STACKS))
		advise(advice, "--min leaves out %zu of the graph's %zu arcs",
		    arcs, report->graph.arc_count);
}

void
explain_filters(const struct report *report, const struct options *options,
    struct advice *advice)
{
	explain_patterns(report, options, advice);
	if (options->hide.count > 0)
		explain_hiding(report, advice);
	explain_omissions(report, options, advice);
}
