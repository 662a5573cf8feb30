/*
 * Estimates stacks with inlined frames, for a profile that has no stacks.
 *
 * The estimate divides time among callers by their numbers of calls, and
 * inlined functions have no counts.  So it goes by a graph of the real
 * functions alone, with an arc for each call site.
 */
#include <stdlib.h>

#include "analysis/steps.h"

void
estimate_with_inlining(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	struct arena memory = {0};
	struct graph real = {.nodes = arena_allocate(&memory,
				 report->function_count, sizeof(struct node)),
	    .arcs =
		arena_allocate(&memory, mon->arc_count, sizeof(struct arc))};
	struct frame *sites =
	    arena_allocate(&memory, mon->arc_count, sizeof(*sites));
	struct stack *leaves =
	    arena_allocate(&memory, mon->context_count, sizeof(*leaves));
	size_t leaf_count = 0;

	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct frame site = report->arc_callers[i];

		if (report->arc_callees[i] == NO_FUNCTION ||
		    mon->arcs[i].calls == 0)
			continue;
		sites[real.arc_count] = site;
		real.arcs[real.arc_count++] = (struct arc){
		    .caller = outermost_frame(report->frames, site).function,
		    .callee = report->arc_callees[i],
		    .calls = mon->arcs[i].calls};
	}
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct frame frame = report->context_frames[i];

		if (frame.function != NO_FUNCTION && report->inside_contexts[i])
			leaves[leaf_count++] =
			    (struct stack){.function = frame.function,
				.position = frame.position,
				.outer = frame.outer,
				.self_ns = mon->contexts[i].self_ns,
				.samples = mon->contexts[i].count};
	}
	/* Of the estimate, only the cycles that it finds are needed. */
	estimate_times(&real, report->function_count, &memory);
	share_among_callers(report, &real, sites, leaves, leaf_count);
	free(real.cycles);
	arena_free(&memory);
}
