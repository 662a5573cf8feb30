/*
 * Makes up stacks for a profile that has none.  Each function's time is divided
 * among its callers in proportion to their calls, and so on up to main, so the
 * stacks agree with the estimated graph.  A cycle appears as two frames: the
 * member that was called from outside, and the member that ran.
 */
#include <stdlib.h>

#include "analysis/steps.h"

enum {
	DEEPEST = 256,
	FINEST_PART = 10000 /* no share is under 1/10000 of the time */
};

/* The arcs into a function or its cycle, by decreasing number of calls. */
struct incoming {
	struct mon_pair *arcs; /* ~calls, and the arc's index */
	size_t count;
	uint64_t calls;
};

struct climb {
	struct report *report;
	const struct graph *graph;
	const struct frame *sites;
	struct incoming *incoming;  /* of the functions, then of the cycles */
	struct frame path[DEEPEST]; /* innermost first */
	uint64_t finest_ns;
};

static struct incoming *
incoming_of(const struct climb *climb, uint32_t function)
{
	const uint32_t cycle = climb->graph->nodes[function].cycle;

	return &climb->incoming[cycle == 0 ?
		function :
		climb->report->function_count + cycle - 1];
}

static void
list_incoming(struct climb *climb)
{
	const struct graph *graph = climb->graph;
	struct mon_pair *order = allocate(graph->arc_count, 2 * sizeof(*order));

	for (size_t i = 0; i < graph->arc_count; i++)
		order[i] = (struct mon_pair){~graph->arcs[i].calls, i};
	mon_sort(order, order + graph->arc_count, graph->arc_count);
	for (size_t i = 0; i < graph->arc_count; i++) {
		const struct arc *arc = &graph->arcs[order[i].value];
		struct incoming *ways = incoming_of(climb, arc->callee);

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
	uint32_t stack = EMPTY_STACK;

	while (depth-- > 0)
		if (climb->path[depth].function !=
		    climb->report->frames->spontaneous)
			stack = push_frames(
			    climb->report, stack, climb->path[depth]);
	add_to_stack(&climb->report->stacks, stack, ns, samples);
}

/*
 * Shares time among a function's callers, and so on up to the root.  No share
 * is smaller than finest_ns, so the rarest callers may get none.
 */
static void
climb_from(struct climb *climb, size_t depth, uint64_t ns, uint64_t samples)
{
	const struct graph *graph = climb->graph;
	const uint32_t function =
	    outermost_frame(climb->report->frames, climb->path[depth - 1])
		.function;
	const struct incoming *ways = incoming_of(climb, function);
	uint64_t calls_left = ways->calls;

	if (ways->count == 0 || depth + 3 > DEEPEST) {
		if (ways->count > 0)
			climb->path[depth++] =
			    bare_frame(climb->report->frames->unknown);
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
			climb->path[top++] = bare_frame(arc->callee);
		climb->path[top++] = climb->sites[ways->arcs[i].value];
		climb_from(climb, top, part_ns, part);
		ns -= part_ns;
		samples -= part;
		calls_left -= arc->calls;
	}
}

void
share_among_callers(struct report *report, const struct graph *graph,
    const struct frame *sites, const struct stack *leaves, size_t leaf_count)
{
	const size_t count = report->function_count + graph->cycle_count;
	struct climb climb = {report, graph, sites,
	    allocate(count, sizeof(*climb.incoming)),
	    .finest_ns = report->inside_ns / FINEST_PART + 1};

	list_incoming(&climb);
	for (size_t i = 0; i < leaf_count; i++) {
		climb.path[0] = frame_of_stack(&leaves[i]);
		climb_from(&climb, 1, leaves[i].self_ns, leaves[i].samples);
	}
	for (size_t i = 0; i < count; i++)
		free(climb.incoming[i].arcs);
	free(climb.incoming);
}

void
estimate_stacks(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	const struct graph *graph = &report->graph;
	struct frame *sites = allocate(graph->arc_count, sizeof(*sites));
	struct stacks leaves = {0};

	for (size_t i = 0; i < graph->arc_count; i++)
		sites[i] = (struct frame){
		    graph->arcs[i].caller, graph->arcs[i].position, 0};
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct frame frame = report->context_frames[i];

		if (frame.function != NO_FUNCTION && report->inside_contexts[i])
			add_to_stack(&leaves,
			    stack_for(&leaves, EMPTY_STACK, frame),
			    mon->contexts[i].self_ns, mon->contexts[i].count);
	}
	share_among_callers(report, graph, sites, leaves.items, leaves.count);
	free_stacks(&leaves);
	free(sites);
}
