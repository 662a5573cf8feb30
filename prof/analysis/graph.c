/* Makes the call graph: counts from the arcs, and times from the stacks. */
#include <stdlib.h>

#include "output/output.h"
#include "symbols/symbols.h"

#define NO_ARC UINT32_MAX

/* What is on the stack that is being walked. */
struct walk {
	struct report *report;
	uint32_t *frame_arcs;
	uint32_t *function_depths, *arc_depths;
};

uint32_t
add_label(struct report *report, const char *name)
{
	return add_function(report,
	    (struct function){
		.name = name, .image = PROGRAM_IMAGE, .kind = NO_CODE});
}

static uint32_t
arc_for(
    struct graph *graph, uint32_t caller, uint32_t callee, uint32_t position)
{
	const uint64_t key[] = {(uint64_t)caller << 32 | callee, position};
	uint32_t number;

	graph->keys.width = COUNT_OF(key);
	if (table_add(&graph->keys, key, &number)) {
		graph->arcs =
		    make_room(graph->arcs, number, sizeof(*graph->arcs));
		graph->arcs[graph->arc_count++] = (struct arc){
		    .caller = caller, .callee = callee, .position = position};
	}
	return number;
}

static uint32_t
arc_into(struct report *report, const struct frame *frame)
{
	struct graph *graph = &report->graph;
	const struct frame *outer = &report->stacks.frames[frame->parent];
	uint32_t caller = outer->function;

	if (caller == graph->recursion)
		caller = graph->unknown;
	else if (caller != graph->unknown &&
	    report->functions[caller].kind == NO_CODE)
		caller = graph->spontaneous;
	return arc_for(graph, caller, frame->function, outer->position);
}

static void
count_calls(struct graph *graph, uint32_t number, uint64_t calls)
{
	struct arc *arc = &graph->arcs[number];
	struct node *callee = &graph->nodes[arc->callee];

	increase(&arc->calls, calls);
	increase(arc->caller == arc->callee ? &callee->recursive_calls :
					      &callee->calls,
	    calls);
}

static uint32_t
counted_arc(struct report *report, const struct mon_arc *arc, uint32_t callee)
{
	struct graph *graph = &report->graph;
	const struct mon_place site = return_address_of(report, arc);
	uint32_t caller;

	if (site.image == 0)
		return arc_for(graph, graph->unknown, callee, NO_POSITION);
	caller = function_before(report, site);
	if (merely_starts(report, caller, callee))
		return arc_for(graph, graph->spontaneous, callee, NO_POSITION);
	return arc_for(graph, caller, callee, position_before(report, site));
}

static void
count_all_calls(struct report *report)
{
	const struct mon_profile *mon = &report->profile.mon;
	const struct stacks *stacks = &report->stacks;

	for (size_t i = 0; i < mon->arc_count; i++)
		if (report->arc_callees[i] != NO_FUNCTION &&
		    mon->arcs[i].calls > 0)
			count_calls(&report->graph,
			    counted_arc(
				report, &mon->arcs[i], report->arc_callees[i]),
			    mon->arcs[i].calls);
	for (size_t i = 0; !report->graph.is_estimate && i < mon->context_count;
	     i++) {
		const struct mon_context *context = &mon->contexts[i];
		const uint64_t calls = calls_in(report, context);

		if (calls > 0 && is_inside(report, context))
			count_calls(&report->graph,
			    arc_into(report,
				&stacks->frames[stacks->context_frames[i]]),
			    calls);
	}
}

static void
mark_reported(struct report *report, const struct options *options)
{
	const struct mon_profile *mon = &report->profile.mon;
	struct node *nodes = report->graph.nodes;

	for (size_t i = 0; i < mon->context_count; i++)
		if (report->context_functions[i] != NO_FUNCTION &&
		    is_inside(report, &mon->contexts[i]))
			nodes[report->context_functions[i]].is_reported = true;
	for (size_t i = 0; report->graph.is_estimate && i < mon->arc_count;
	     i++) {
		const struct mon_place site =
		    return_address_of(report, &mon->arcs[i]);

		if (site.image != 0 && mon_in_range(mon, site))
			nodes[function_before(report, site)].is_reported = true;
	}
	for (size_t i = 0; i < report->function_count; i++)
		nodes[i].is_reported =
		    (nodes[i].is_reported || report->functions[i].calls > 0) &&
		    is_selected(&report->functions[i], options);
}

/* Keeps the time of the stacks that pass through a reported function. */
static void
add_up_stacks(struct report *report)
{
	struct frame *frames = report->stacks.frames;
	bool *is_kept = allocate(report->stacks.count, sizeof(*is_kept));

	for (size_t i = 1; i < report->stacks.count; i++) {
		is_kept[i] = is_kept[frames[i].parent] ||
		    report->graph.nodes[frames[i].function].is_reported;
		if (!is_kept[i])
			frames[i].self_ns = frames[i].samples = 0;
	}
	for (uint32_t i = (uint32_t)report->stacks.count - 1; i > 0; i--) {
		struct frame *parent = &frames[frames[i].parent];

		increase(&frames[i].total_ns, frames[i].self_ns);
		if (frames[i].total_ns == 0)
			continue;
		increase(&parent->total_ns, frames[i].total_ns);
		frames[i].next_sibling = parent->first_child;
		parent->first_child = i;
	}
	free(is_kept);
}

static void
find_frame_arcs(struct walk *walk)
{
	struct report *report = walk->report;
	const struct graph *graph = &report->graph;
	const struct frame *frames = report->stacks.frames;

	for (size_t i = 1; i < report->stacks.count; i++) {
		const uint32_t function = frames[i].function;
		const bool is_call = frames[i].total_ns > 0 &&
		    frames[frames[i].parent].function != graph->recursion &&
		    (report->functions[function].kind != NO_CODE ||
			function == graph->unknown);

		walk->frame_arcs[i] =
		    is_call ? arc_into(report, &frames[i]) : NO_ARC;
	}
}

/* An arc's self time is what its callee's gains until the frame is left. */
static void
enter_frame(struct walk *walk, uint32_t index)
{
	struct graph *graph = &walk->report->graph;
	const struct frame *frame = &walk->report->stacks.frames[index];
	const uint32_t number = walk->frame_arcs[index];
	const bool is_first = walk->function_depths[frame->function]++ == 0;
	struct node *node = &graph->nodes[frame->function];

	if (is_first)
		increase(&node->total_ns, frame->total_ns);
	if (node->first_seen == 0)
		node->first_seen = index;
	if (number != NO_ARC && walk->arc_depths[number]++ == 0) {
		struct arc *arc = &graph->arcs[number];

		increase(&arc->total_ns, frame->total_ns);
		increase(&arc->first_ns, is_first ? frame->total_ns : 0);
		arc->self_ns -= node->self_ns;
	}
	increase(&node->self_ns, frame->self_ns);
}

static void
leave_frame(struct walk *walk, uint32_t index)
{
	struct graph *graph = &walk->report->graph;
	const uint32_t function = walk->report->stacks.frames[index].function;
	const uint32_t number = walk->frame_arcs[index];

	walk->function_depths[function]--;
	if (number != NO_ARC && --walk->arc_depths[number] == 0)
		graph->arcs[number].self_ns += graph->nodes[function].self_ns;
}

/* Depth first, without recursion: a damaged file may be of any depth. */
static void
walk_stacks(struct report *report)
{
	const struct frame *frames = report->stacks.frames;
	struct walk walk = {report,
	    allocate(report->stacks.count, sizeof(uint32_t)),
	    allocate(report->function_count, sizeof(uint32_t)), NULL};

	find_frame_arcs(&walk);
	walk.arc_depths = allocate(report->graph.arc_count, sizeof(uint32_t));
	for (uint32_t at = frames[ROOT_FRAME].first_child; at != ROOT_FRAME;) {
		uint32_t next = frames[at].first_child;

		enter_frame(&walk, at);
		for (; next == ROOT_FRAME && at != ROOT_FRAME;
		     at = frames[at].parent) {
			leave_frame(&walk, at);
			next = frames[at].next_sibling;
		}
		at = next;
	}
	free(walk.frame_arcs);
	free(walk.function_depths);
	free(walk.arc_depths);
}

static void
sort_arcs(const struct graph *graph, struct mon_pair *order)
{
	const size_t count = graph->arc_count;

	for (size_t i = 0; i < count; i++)
		order[i] = (struct mon_pair){~graph->arcs[i].calls, i};
	mon_sort(order, order + count, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = ~graph->arcs[order[i].value].total_ns;
	mon_sort(order, order + count, count);
}

static struct arc_lists
group_arcs(struct report *report, const struct mon_pair *order, bool by_caller)
{
	const struct graph *graph = &report->graph;
	const struct arc_lists lists = {
	    arena_allocate(
		&report->memory, report->function_count + 1, sizeof(uint32_t)),
	    arena_allocate(
		&report->memory, graph->arc_count, sizeof(uint32_t))};

	for (size_t i = 0; i < graph->arc_count; i++)
		lists.first[by_caller ? graph->arcs[i].caller :
					graph->arcs[i].callee]++;
	for (size_t i = 0; i < report->function_count; i++)
		lists.first[i + 1] += lists.first[i];
	for (size_t i = graph->arc_count; i-- > 0;) {
		const struct arc *arc = &graph->arcs[order[i].value];

		lists.indexes[--lists.first[by_caller ? arc->caller :
							arc->callee]] =
		    (uint32_t)order[i].value;
	}
	return lists;
}

static void
list_arcs(struct report *report)
{
	struct graph *graph = &report->graph;
	struct mon_pair *order = allocate(graph->arc_count, 2 * sizeof(*order));

	sort_arcs(graph, order);
	graph->callers = group_arcs(report, order, false);
	graph->callees = group_arcs(report, order, true);
	free(order);
}

/* The plain POSIX back end samples no callers, and nor did any other system. */
static bool
has_stacks(const struct report *report)
{
	const struct mon_profile *mon = &report->profile.mon;

	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_RETURN ||
		    mon->contexts[i].kind == MON_ENTRY)
			return true;
	return report->profile.origin == FROM_NOTES &&
	    (has_flag(report, MON_TIMED) || report->samples == 0);
}

void
build_graph(struct report *report, const struct options *options)
{
	struct graph *graph = &report->graph;

	graph->is_estimate = !has_stacks(report);
	graph->ns = mon_saturating_add(report->inside_ns, report->outside_ns);
	graph->spontaneous = add_label(report, "<spontaneous>");
	graph->unknown = add_label(report, "<unknown>");
	graph->recursion = add_label(report, "<recursion>");
	frame_for(&report->stacks, ROOT_FRAME, graph->spontaneous, NO_POSITION);
	if (!graph->is_estimate)
		measure_stacks(report, options);
	graph->nodes = arena_allocate(
	    &report->memory, report->function_count, sizeof(*graph->nodes));
	mark_reported(report, options);
	count_all_calls(report);
	if (graph->is_estimate) {
		list_arcs(report);
		estimate_times(report);
		if ((options->format->needs & NEEDS_STACKS) != 0)
			estimate_stacks(report);
	}
	add_up_stacks(report);
	if (!graph->is_estimate)
		walk_stacks(report);
	list_arcs(report);
}

void
free_graph(struct report *report)
{
	free(report->stacks.frames);
	table_free(&report->stacks.keys);
	free(report->graph.arcs);
	table_free(&report->graph.keys);
	free(report->graph.cycles);
}
