/*
 * Stacks for a profile that has none.  Each function's time goes up through its
 * callers in proportion to their calls, so the stacks agree with the estimated
 * graph.  A cycle shows as the member that was called and the one that ran.
 */
#include <stdlib.h>

#include "report.h"

enum {
	DEEPEST = 256,
	FINEST_PART = 10000 /* of all the time: less is not divided further */
};

struct step {
	uint32_t function, position;
};

/* The ways into a function or its cycle, from the most used. */
struct entrances {
	struct mon_pair *arcs; /* the complement of the calls, and the arc */
	size_t count;
	uint64_t calls;
};

struct climb {
	struct report *report;
	struct entrances *entrances; /* of the functions, then of the cycles */
	struct step path[DEEPEST];   /* innermost first */
	uint64_t finest_ns;
};

static struct entrances *
entrances_of(const struct climb *climb, uint32_t function)
{
	const uint32_t cycle = climb->report->graph.nodes[function].cycle;

	return &climb->entrances[cycle == 0 ?
		function :
		climb->report->function_count + cycle - 1];
}

static void
list_entrances(struct climb *climb)
{
	const struct graph *graph = &climb->report->graph;
	struct mon_pair *order = allocate(graph->arc_count, 2 * sizeof(*order));

	for (size_t i = 0; i < graph->arc_count; i++)
		order[i] = (struct mon_pair){~graph->arcs[i].calls, i};
	mon_sort(order, order + graph->arc_count, graph->arc_count);
	for (size_t i = 0; i < graph->arc_count; i++) {
		const struct arc *arc = &graph->arcs[order[i].value];
		struct entrances *ways = entrances_of(climb, arc->callee);

		if (is_recursive(graph, arc))
			continue;
		ways->arcs =
		    make_room(ways->arcs, ways->count, sizeof(*ways->arcs));
		ways->arcs[ways->count++] = order[i];
		increase(&ways->calls, arc->calls);
	}
	free(order);
}

static void
add_stack(struct climb *climb, size_t depth, uint64_t ns, uint64_t samples)
{
	struct stacks *stacks = &climb->report->stacks;
	uint32_t frame = ROOT_FRAME;

	while (depth-- > 0)
		if (climb->path[depth].function !=
		    climb->report->graph.spontaneous)
			frame = frame_for(stacks, frame,
			    climb->path[depth].function,
			    climb->path[depth].position);
	increase(&stacks->frames[frame].self_ns, ns);
	increase(&stacks->frames[frame].samples, samples);
}

/* No part is finer than finest_ns, so the rarest callers may get none. */
static void
climb_from(struct climb *climb, size_t depth, uint64_t ns, uint64_t samples)
{
	const struct graph *graph = &climb->report->graph;
	const uint32_t function = climb->path[depth - 1].function;
	const struct entrances *ways = entrances_of(climb, function);
	uint64_t calls_left = ways->calls;

	if (ways->count > 0 && depth + 3 > DEEPEST)
		climb->path[depth++] =
		    (struct step){graph->unknown, NO_POSITION};
	if (ways->count == 0 || climb->path[depth - 1].function != function) {
		add_stack(climb, depth, ns, samples);
		return;
	}
	for (size_t i = 0; ns > 0; i++) {
		const struct arc *arc = &graph->arcs[ways->arcs[i].value];
		uint64_t part_ns = mon_scale(ns, arc->calls, calls_left), part;
		size_t top = depth;

		if (part_ns < climb->finest_ns)
			part_ns = climb->finest_ns;
		if (i + 1 == ways->count || arc->calls >= calls_left ||
		    part_ns > ns || ns - part_ns < climb->finest_ns)
			part_ns = ns;
		part = mon_scale(samples, part_ns, ns);
		if (arc->callee != function)
			climb->path[top++] =
			    (struct step){arc->callee, NO_POSITION};
		climb->path[top++] = (struct step){arc->caller, arc->position};
		climb_from(climb, top, part_ns, part);
		ns -= part_ns;
		samples -= part;
		calls_left -= arc->calls;
	}
}

void
estimate_stacks(struct report *report)
{
	const struct mon_profile *mon = &report->profile.mon;
	const size_t count = report->function_count + report->graph.cycle_count;
	struct climb climb = {.report = report,
	    .entrances = allocate(count, sizeof(*climb.entrances)),
	    .finest_ns = report->inside_ns / FINEST_PART + 1};
	struct stacks leaves = {0};

	list_entrances(&climb);
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		uint32_t leaf;

		if (report->context_functions[i] == NO_FUNCTION ||
		    !is_inside(report, context))
			continue;
		leaf =
		    frame_for(&leaves, ROOT_FRAME, report->context_functions[i],
			position_of_context(report, context));
		increase(&leaves.frames[leaf].self_ns, context->self_ns);
		increase(&leaves.frames[leaf].samples, context->count);
	}
	for (size_t i = 0; i < leaves.count; i++) {
		const struct frame *leaf = &leaves.frames[i];

		climb.path[0] = (struct step){leaf->function, leaf->position};
		climb_from(&climb, 1, leaf->self_ns, leaf->samples);
	}
	for (size_t i = 0; i < count; i++)
		free(climb.entrances[i].arcs);
	free(climb.entrances);
	free(leaves.frames);
	table_free(&leaves.keys);
}
