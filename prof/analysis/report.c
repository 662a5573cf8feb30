#include <stdlib.h>

#include "analysis/steps.h"

/*
 * Whether the profile's time comes with its callers.  That of a classic mon.out
 * or a gmon.out does not, nor that of a run in which no sample has a caller.
 */
static bool
has_stacks(const struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	bool has_samples = false;

	for (size_t i = 0; i < mon->context_count; i++) {
		if (mon->contexts[i].kind == MON_RETURN ||
		    mon->contexts[i].kind == MON_ENTRY)
			return true;
		has_samples |= mon->contexts[i].count > 0;
	}
	return report->profile->origin == FROM_NOTES &&
	    (is_elapsed(report) || !has_samples);
}

void
analyse(const struct frames *frames, const struct options *options,
    struct report *report, struct advice *advice)
{
	const struct symbols *symbols = frames->symbols;
	const struct image *program = &symbols->images[PROGRAM_IMAGE];

	*report = (struct report){.frames = frames,
	    .symbols = symbols,
	    .profile = &frames->profile,
	    .images = symbols->images,
	    .functions = frames->functions,
	    .function_count = frames->function_count,
	    .program = program->path != NULL ? program->path : program->name};
	choose_functions(report, options);
	attribute_calls(report, options, advice);
	if (needs_callers(options)) {
		report->graph.is_estimate = !has_stacks(report);
		detach_stacks(report);
		if (!report->graph.is_estimate)
			measure_stacks(report);
	}
	if (options->hide.count > 0)
		hide_functions(report);
	attribute_time(report);
	if (frames->shows_waits)
		list_waits(report);
	if (needs(options, NEEDS_GRAPH))
		build_graph(report);
	list_rows(report, options);
	if (has_limits(options) && needs(options, NEEDS_GRAPH)) {
		cut_graph(report, options);
		if (needs(options, NEEDS_STACKS))
			cut_stacks(report);
	}
	if (needs(options, NEEDS_LINES))
		list_lines(report, options);
}

void
free_report(struct report *report)
{
	free(report->lines.rows);
	free_stacks(&report->stacks);
	free(report->graph.arcs);
	table_free(&report->graph.keys);
	free(report->graph.thread_calls);
	free(report->graph.cycles);
	free(report->diff.changes);
	for (struct sheets *sheets = report->parts;
	     sheets < report->parts + DIVISIONS; sheets++) {
		for (size_t i = 0; i < sheets->diff_count; i++)
			free(sheets->diffs[i].diff.changes);
		free(sheets->diffs);
	}
	free_stacks(&report->waits.blocked);
	free_stacks(&report->waits.idle);
	arena_free(&report->memory);
}
