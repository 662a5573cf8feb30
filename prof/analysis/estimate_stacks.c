/*
 * Makes up stacks for a profile that has none.  estimate_times() says how much
 * time flows along each call.  From main down, the time that flows into a
 * function is then dealt out to its own code and to its calls, so that each
 * function and each call gets just the estimated total.
 *
 * The counts cannot tell how time went round a cycle.  A <cycle> frame stands
 * between its outside caller and the member that ran.
 */
#include <stdlib.h>

#include "analysis/steps.h"

enum {
	FINEST_PART = 10000, /* under 1/10000 of the time is not split */
	SPARE_SHARES = 1 << 20,
	SHARES_PER_USE = 16
};

/* Time that came into a function under one stack. */
struct share {
	uint32_t stack;
	uint64_t ns;
};

/* What a function spends time on: its own code, or a call. */
struct use {
	struct frame frame;
	uint32_t callee; /* or NO_FUNCTION */
	uint64_t ns, samples;
};

/* A function, or a whole cycle. */
struct component {
	struct share *shares;
	struct use *uses;
	size_t share_count, use_count;
	uint64_t ns; /* not yet dealt out */
};

struct estimate {
	struct report *report;

	/* Inlined functions have no counts, so this is of the others alone. */
	struct graph graph;
	struct frame *sites; /* of its arcs */

	/* By function.  A cycle's is that of its first member. */
	struct component *components;

	uint64_t finest_ns;
	size_t shares_allowed;
};

static uint32_t
holder_of(const struct estimate *estimate, struct frame frame)
{
	return outermost_frame(estimate->report->frames, frame).function;
}

static struct component *
component_of(const struct estimate *estimate, uint32_t function)
{
	const uint32_t cycle = estimate->graph.nodes[function].cycle;

	return &estimate->components[cycle == 0 ?
		function :
		estimate->graph.cycles[cycle - 1].members[0]];
}

static void
add_share(struct component *component, uint32_t stack, uint64_t ns)
{
	component->shares = make_room(component->shares, component->share_count,
	    sizeof(*component->shares));
	component->shares[component->share_count++] = (struct share){stack, ns};
}

static void
add_use(struct estimate *estimate, struct use use)
{
	struct component *component =
	    component_of(estimate, holder_of(estimate, use.frame));

	if (use.ns == 0)
		return;
	component->uses =
	    make_room(component->uses, component->use_count, sizeof(use));
	component->uses[component->use_count++] = use;
	increase(&component->ns, use.ns);
	estimate->shares_allowed += SHARES_PER_USE;
}

/* Numbers a pair of a frame and a callee, and returns true if it is new. */
static bool
add_pair(
    struct table *pairs, struct frame frame, uint32_t callee, uint32_t *number)
{
	return table_add(pairs,
	    (uint64_t[]){(uint64_t)frame.function << 32 | frame.position,
		(uint64_t)frame.outer << 32 | callee},
	    number);
}

static void
list_calls(struct estimate *estimate)
{
	const struct report *report = estimate->report;
	const struct mon_profile *mon = &report->profile->mon;
	struct graph *graph = &estimate->graph;
	struct table pairs = {.width = 2};

	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct frame site = report->arc_callers[i];
		const uint32_t callee = report->arc_callees[i];
		uint32_t number;

		if (callee == NO_FUNCTION || mon->arcs[i].calls == 0)
			continue;
		if (add_pair(&pairs, site, callee, &number)) {
			estimate->sites[number] = site;
			graph->arcs[graph->arc_count++] =
			    (struct arc){.caller = holder_of(estimate, site),
				.callee = callee};
		}
		increase(&graph->arcs[number].calls, mon->arcs[i].calls);
	}
	table_free(&pairs);
}

/* Adds up the time of each frame, and returns their number. */
static size_t
list_own_times(struct estimate *estimate, struct use *times)
{
	const struct report *report = estimate->report;
	const struct mon_profile *mon = &report->profile->mon;
	struct table pairs = {.width = 2};
	size_t count = 0;

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct frame frame = report->context_frames[i];
		const uint64_t ns = mon->contexts[i].self_ns;
		uint32_t number;

		if (frame.function == NO_FUNCTION ||
		    !report->inside_contexts[i])
			continue;
		if (add_pair(&pairs, frame, NO_FUNCTION, &number))
			times[count++] =
			    (struct use){frame, .callee = NO_FUNCTION};
		increase(&times[number].ns, ns);
		increase(&times[number].samples, mon->contexts[i].count);
		increase(
		    &estimate->graph.nodes[holder_of(estimate, frame)].self_ns,
		    ns);
	}
	table_free(&pairs);
	return count;
}

/* Moves up to ns from a share to a use. */
static void
move_time(struct estimate *estimate, struct share *share, struct use *use,
    uint64_t ns)
{
	struct report *report = estimate->report;
	uint32_t stack = share->stack;
	uint64_t samples;

	ns = ns < share->ns ? ns : share->ns;
	if (ns == 0)
		return;
	samples = mon_scale(use->samples, ns, use->ns);
	share->ns -= ns;
	use->ns -= ns;
	use->samples -= samples;
	estimate->shares_allowed -= estimate->shares_allowed > 0;
	if (use->frame.function != report->frames->spontaneous)
		stack = push_frames(report, stack, use->frame);
	if (use->callee == NO_FUNCTION)
		add_to_stack(&report->stacks, stack, ns, samples);
	else
		add_share(component_of(estimate, use->callee), stack, ns);
}

/*
 * Each share gives in proportion, but one whose part would be too fine leaves
 * it to the next.  Whatever then remains is taken from the last.
 */
static void
give_time(
    struct estimate *estimate, struct component *component, struct use *use)
{
	const uint64_t ns = use->ns;
	uint64_t passed = 0;

	for (size_t i = 0;
	     ns >= estimate->finest_ns && i < component->share_count; i++) {
		uint64_t due;

		increase(&passed, component->shares[i].ns);
		due = mon_scale(ns,
		    passed < component->ns ? passed : component->ns,
		    component->ns);
		if (due >= ns - use->ns + estimate->finest_ns)
			move_time(estimate, &component->shares[i], use,
			    due - (ns - use->ns));
	}
	while (use->ns > 0 && component->share_count > 0) {
		struct share *last =
		    &component->shares[component->share_count - 1];

		move_time(estimate, last, use, use->ns);
		component->share_count -= last->ns == 0;
	}
	component->ns -= ns < component->ns ? ns : component->ns;
}

static void
deal_out(struct estimate *estimate, uint32_t function)
{
	struct report *report = estimate->report;
	struct component *component = &estimate->components[function];

	/* Many paths into a long chain would take quadratic time and memory. */
	if (component->share_count > 1 && estimate->shares_allowed == 0) {
		component->share_count = 1;
		component->shares[0] =
		    (struct share){stack_for(&report->stacks, EMPTY_STACK,
				       bare_frame(report->frames->unknown)),
			component->ns};
	}
	if (component->share_count == 0 && component->ns > 0)
		add_share(component, EMPTY_STACK, component->ns);
	if (estimate->graph.nodes[function].cycle != 0)
		for (size_t i = 0; i < component->share_count; i++)
			component->shares[i].stack = stack_for(&report->stacks,
			    component->shares[i].stack,
			    bare_frame(report->frames->cycle));
	for (size_t i = 0; i < component->use_count; i++)
		give_time(estimate, component, &component->uses[i]);
	free(component->shares);
	free(component->uses);
}

/* The stacks lead into <cycle>, and so cannot time the calls of its members. */
static void
keep_cycles(struct estimate *estimate)
{
	struct graph *graph = &estimate->report->graph;

	graph->cycles = estimate->graph.cycles;
	graph->cycle_count = estimate->graph.cycle_count;
	for (size_t i = 0; i < estimate->report->function_count; i++)
		graph->nodes[i].cycle = estimate->graph.nodes[i].cycle;
	for (size_t i = 0; i < estimate->graph.arc_count; i++) {
		const struct arc *call = &estimate->graph.arcs[i];
		const struct frame site = estimate->sites[i];
		uint32_t number;

		if (graph->nodes[call->callee].cycle == 0)
			continue;
		number =
		    arc_for(graph, site.function, call->callee, site.position);
		increase(&graph->arcs[number].self_ns, call->self_ns);
		increase(&graph->arcs[number].total_ns, call->total_ns);
		increase(&graph->arcs[number].first_ns, call->total_ns);
	}
}

void
estimate_stacks(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	const size_t count = report->function_count;
	struct arena memory = {0};
	struct estimate estimate = {report,
	    {.nodes = arena_allocate(&memory, count, sizeof(struct node)),
		.arcs = arena_allocate(
		    &memory, mon->arc_count, sizeof(struct arc))},
	    arena_allocate(&memory, mon->arc_count, sizeof(struct frame)),
	    arena_allocate(&memory, count, sizeof(struct component)),
	    report->inside_ns / FINEST_PART + 1, SPARE_SHARES};
	const struct graph *graph = &estimate.graph;
	struct use *times =
	    arena_allocate(&memory, mon->context_count, sizeof(*times));
	uint32_t *order = arena_allocate(&memory, count, sizeof(*order));
	const size_t time_count = list_own_times(&estimate, times);

	list_calls(&estimate);
	estimate_times(&estimate.graph, count, order, &report->memory);
	for (size_t i = 0; i < time_count; i++)
		add_use(&estimate, times[i]);
	for (size_t i = 0; i < graph->arc_count; i++)
		add_use(&estimate,
		    (struct use){estimate.sites[i], graph->arcs[i].callee,
			.ns = graph->arcs[i].total_ns});
	for (size_t i = 0; i < count; i++)
		deal_out(&estimate, order[i]);
	keep_cycles(&estimate);
	arena_free(&memory);
}
