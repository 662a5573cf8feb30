/* Makes the call graph: counts from the arcs, and times from the stacks. */
#include <stdlib.h>

#include "analysis/steps.h"

#define NO_ARC UINT32_MAX

/*
 * The state of walk_stacks().  The depths say how many times each function and
 * each arc is on the current stack, so that recursion is counted once.
 */
struct walk {
	struct report *report;
	uint32_t *stack_arcs;
	uint32_t *function_depths, *arc_depths;
};

uint32_t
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
arc_into(struct report *report, const struct stack *stack)
{
	struct graph *graph = &report->graph;
	const struct stack *outer = &report->stacks.items[stack->parent];
	uint32_t caller = outer->function;

	if (caller == report->frames->recursion)
		caller = report->frames->unknown;
	else if (caller != report->frames->unknown &&
	    caller != report->frames->hidden &&
	    report->functions[caller].kind == NO_CODE)
		caller = report->frames->spontaneous;
	return arc_for(graph, caller, stack->function, outer->position);
}

static void
count_calls(
    struct report *report, uint32_t thread, uint32_t number, uint64_t calls)
{
	struct graph *graph = &report->graph;
	struct arc *arc = &graph->arcs[number];
	struct node *callee = &graph->nodes[arc->callee];
	const bool is_recursion = arc->caller == arc->callee &&
	    report->functions[arc->callee].kind != UNNAMED_CODE;

	graph->thread_calls = make_room(graph->thread_calls,
	    graph->thread_call_count, sizeof(*graph->thread_calls));
	graph->thread_calls[graph->thread_call_count++] =
	    (struct thread_calls){thread, number, calls};
	increase(&arc->calls, calls);
	increase(
	    is_recursion ? &callee->recursive_calls : &callee->calls, calls);
}

/*
 * Finds or adds the arc for a counted call.  If the caller is inlined, this
 * also adds the arcs that lead to it from the function that contains it, since
 * there may be no sample that would.
 */
static uint32_t
counted_arc(struct report *report, struct frame caller, uint32_t callee)
{
	struct graph *graph = &report->graph;
	const uint32_t number =
	    arc_for(graph, caller.function, callee, caller.position);

	for (callee = caller.function; step_outward(report->frames, &caller);) {
		if (report->choices[caller.function] == HIDDEN)
			continue;
		arc_for(graph, caller.function, callee, caller.position);
		callee = caller.function;
	}
	return number;
}

static void
count_all_calls(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	const struct stacks *stacks = &report->stacks;

	for (size_t i = 0; i < mon->arc_count; i++)
		if (report->arc_callees[i] != NO_FUNCTION &&
		    mon->arcs[i].calls > 0)
			count_calls(report, mon->arcs[i].thread,
			    counted_arc(report, report->arc_callers[i],
				report->arc_callees[i]),
			    mon->arcs[i].calls);
	for (size_t i = 0; !report->graph.is_estimate && i < mon->context_count;
	     i++) {
		const struct mon_context *context = &mon->contexts[i];
		const uint64_t calls = calls_in(report, context);

		if (calls > 0 && is_inside(report, context))
			count_calls(report, context->thread,
			    arc_into(
				report, &stacks->items[stacks->of_contexts[i]]),
			    calls);
	}
}

static void
mark_frames(struct report *report, struct frame frame)
{
	do
		report->graph.nodes[frame.function].is_reported = true;
	while (step_outward(report->frames, &frame));
}

static void
mark_reported(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	struct node *nodes = report->graph.nodes;

	for (size_t i = 0; i < mon->context_count; i++)
		if (report->context_frames[i].function != NO_FUNCTION &&
		    is_inside(report, &mon->contexts[i]))
			mark_frames(report, report->context_frames[i]);
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_place site =
		    return_address_of(report->profile, &mon->arcs[i]);
		const struct frame caller = report->arc_callers[i];

		if ((report->graph.is_estimate || caller.outer != 0) &&
		    report->functions[caller.function].kind != NO_CODE &&
		    mon_in_range(mon, site))
			mark_frames(report, caller);
	}
	for (uint32_t i = 0; i < report->function_count; i++)
		nodes[i].is_reported =
		    (nodes[i].is_reported || report->costs[i].calls > 0) &&
		    is_selected(report, i);
}

/* A wait is a frame of its own, so that every view can tell it from work. */
static void
charge_wait(struct report *report, uint32_t stack, uint32_t label, uint64_t ns)
{
	if (ns > 0)
		add_to_stack(&report->stacks,
		    stack_for(&report->stacks, stack, bare_frame(label)), ns,
		    0);
}

/*
 * Part of a function may be outside the ranges, as may some of its inlined
 * copies.  That time is not in its row, so it must not be its own here.
 */
static void
charge_stacks(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const uint32_t function = report->context_frames[i].function;
		const struct times times = times_in(report, context);
		uint32_t stack = report->stacks.of_contexts[i];

		if (function == NO_FUNCTION)
			continue;
		if (!is_inside(report, context) && context->self_ns > 0 &&
		    report->graph.nodes[function].is_reported)
			stack = stack_for(&report->stacks, stack,
			    bare_frame(report->frames->outside));
		add_to_stack(&report->stacks, stack, running_ns(times),
		    samples_in(report, context));
		charge_wait(
		    report, stack, report->frames->blocked, times.blocked_ns);
		charge_wait(
		    report, stack, report->frames->queued, times.queued_ns);
	}
}

/* Zeroes the stacks that contain no reported function, and totals the rest. */
static void
add_up_stacks(struct report *report)
{
	struct stack *stacks = report->stacks.items;
	bool *is_kept = allocate(report->stacks.count, sizeof(*is_kept));

	for (size_t i = 1; i < report->stacks.count; i++) {
		is_kept[i] = is_kept[stacks[i].parent] ||
		    report->graph.nodes[stacks[i].function].is_reported;
		if (!is_kept[i])
			stacks[i].self_ns = stacks[i].samples = 0;
	}
	link_stacks(&report->stacks);
	free(is_kept);
}

static void
find_stack_arcs(struct walk *walk)
{
	struct report *report = walk->report;
	const struct stack *stacks = report->stacks.items;

	for (size_t i = 1; i < report->stacks.count; i++) {
		const uint32_t function = stacks[i].function;
		const uint32_t caller = stacks[stacks[i].parent].function;
		const bool is_call = stacks[i].total_ns > 0 &&
		    caller != report->frames->recursion &&
		    caller != report->frames->cycle &&
		    (report->functions[function].kind != NO_CODE ||
			function == report->frames->unknown ||
			function == report->frames->hidden);

		walk->stack_arcs[i] =
		    is_call ? arc_into(report, &stacks[i]) : NO_ARC;
	}
}

/*
 * An arc's self time is the self time that its callee gains while the arc is on
 * the stack.  So subtract the callee's sum so far on the way in, and let
 * leave_stack() add the sum on the way out.
 */
static void
enter_stack(struct walk *walk, uint32_t index)
{
	struct graph *graph = &walk->report->graph;
	const struct stack *stack = &walk->report->stacks.items[index];
	const uint32_t number = walk->stack_arcs[index];
	const bool is_first = walk->function_depths[stack->function]++ == 0;
	const bool is_unnamed =
	    walk->report->functions[stack->function].kind == UNNAMED_CODE;
	struct node *node = &graph->nodes[stack->function];

	if (is_first)
		increase(&node->total_ns, stack->total_ns);
	if (node->first_seen == 0)
		node->first_seen = index;
	if (number != NO_ARC && walk->arc_depths[number]++ == 0) {
		struct arc *arc = &graph->arcs[number];

		increase(&arc->total_ns, stack->total_ns);
		increase(&arc->first_ns,
		    is_first || is_unnamed ? stack->total_ns : 0);
		arc->self_ns -= node->self_ns;
	}
	if (is_wait_label(walk->report->frames, stack->function))
		node = &graph->nodes[walk->report->stacks.items[stack->parent]
					 .function];
	increase(&node->self_ns, stack->self_ns);
}

static void
leave_stack(struct walk *walk, uint32_t index)
{
	struct graph *graph = &walk->report->graph;
	const uint32_t function = walk->report->stacks.items[index].function;
	const uint32_t number = walk->stack_arcs[index];

	walk->function_depths[function]--;
	if (number != NO_ARC && --walk->arc_depths[number] == 0)
		graph->arcs[number].self_ns += graph->nodes[function].self_ns;
}

static void
visit_stack(void *walk, uint32_t index, bool is_entered)
{
	(is_entered ? enter_stack : leave_stack)(walk, index);
}

static void
walk_stacks(struct report *report)
{
	struct walk walk = {report,
	    allocate(report->stacks.count, sizeof(uint32_t)),
	    allocate(report->function_count, sizeof(uint32_t)), NULL};

	find_stack_arcs(&walk);
	walk.arc_depths = allocate(report->graph.arc_count, sizeof(uint32_t));
	visit_stacks(&report->stacks, visit_stack, &walk);
	free(walk.stack_arcs);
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
group_arcs(const struct graph *graph, size_t node_count,
    const struct mon_pair *order, bool by_caller, struct arena *memory)
{
	const struct arc_lists lists = {
	    arena_allocate(memory, node_count + 1, sizeof(uint32_t)),
	    arena_allocate(memory, graph->arc_count, sizeof(uint32_t))};

	for (size_t i = 0; i < graph->arc_count; i++)
		lists.first[by_caller ? graph->arcs[i].caller :
					graph->arcs[i].callee]++;
	for (size_t i = 0; i < node_count; i++)
		lists.first[i + 1] += lists.first[i];
	for (size_t i = graph->arc_count; i-- > 0;) {
		const struct arc *arc = &graph->arcs[order[i].value];

		lists.indexes[--lists.first[by_caller ? arc->caller :
							arc->callee]] =
		    (uint32_t)order[i].value;
	}
	return lists;
}

void
list_arcs(struct graph *graph, size_t node_count, struct arena *memory)
{
	struct mon_pair *order = allocate(graph->arc_count, 2 * sizeof(*order));

	sort_arcs(graph, order);
	graph->callers = group_arcs(graph, node_count, order, false, memory);
	graph->callees = group_arcs(graph, node_count, order, true, memory);
	free(order);
}

void
build_graph(struct report *report)
{
	struct graph *graph = &report->graph;

	graph->nodes = arena_allocate(
	    &report->memory, report->function_count, sizeof(struct node));
	mark_reported(report);
	count_all_calls(report);
	if (graph->is_estimate)
		estimate_stacks(report);
	else
		charge_stacks(report);
	add_up_stacks(report);
	walk_stacks(report);
	list_arcs(graph, report->function_count, &report->memory);
}
