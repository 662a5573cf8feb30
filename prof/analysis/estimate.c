/*
 * Inclusive times without stacks, by gprof's assumption that all calls of a
 * function cost the same.  Functions that call each other count as one.
 */
#include <stdlib.h>

#include "analysis/steps.h"

#define FINISHED UINT32_MAX

/* Tarjan's search, which finishes a function's callees before the function. */
struct search {
	struct graph *graph;
	struct arena *memory;
	struct place {
		uint32_t number, lowest; /* 0 until it is reached */
		uint32_t next_arc, caller;
	} * places;
	uint32_t *pending, *order;
	uint32_t pending_count, reached, unfinished;
};

static void
make_cycle(struct search *search, const uint32_t *members, size_t count)
{
	struct graph *graph = search->graph;
	struct mon_pair *order = allocate(count, 2 * sizeof(*order));
	const struct cycle cycle = {.member_count = count,
	    .members = arena_allocate(search->memory, count, sizeof(*members))};

	for (size_t i = 0; i < count; i++) {
		struct node *node = &graph->nodes[members[i]];

		node->cycle = (uint32_t)graph->cycle_count + 1;
		order[i] = (struct mon_pair){~node->total_ns, members[i]};
	}
	mon_sort(order, order + count, count);
	for (size_t i = 0; i < count; i++)
		cycle.members[i] = (uint32_t)order[i].value;
	free(order);
	graph->cycles =
	    make_room(graph->cycles, graph->cycle_count, sizeof(cycle));
	graph->cycles[graph->cycle_count++] = cycle;
}

/*
 * Divides the total time of a function or cycle among its callers, by their
 * numbers of calls.  The totals of its callees must be final.  Each part is the
 * difference of two running sums, so that the parts add up exactly.
 */
static void
charge_callers(struct graph *graph, const uint32_t *members, size_t count)
{
	const struct arc_lists *callers = &graph->callers;
	const uint32_t number = graph->nodes[members[0]].cycle;
	struct cycle single = {0};
	struct cycle *whole =
	    number == 0 ? &single : &graph->cycles[number - 1];
	uint64_t calls = 0, self_ns = 0, total_ns = 0;

	for (const uint32_t *f = members; f < members + count; f++) {
		increase(&whole->self_ns, graph->nodes[*f].self_ns);
		increase(&whole->total_ns, graph->nodes[*f].total_ns);
		for (size_t i = callers->first[*f]; i < callers->first[*f + 1];
		     i++) {
			const struct arc *arc =
			    &graph->arcs[callers->indexes[i]];

			increase(is_recursive(graph, arc) ?
				&whole->inner_calls :
				&whole->calls,
			    arc->calls);
		}
	}
	for (const uint32_t *f = members; f < members + count; f++)
		for (size_t i = callers->first[*f]; i < callers->first[*f + 1];
		     i++) {
			struct arc *arc = &graph->arcs[callers->indexes[i]];

			if (is_recursive(graph, arc))
				continue;
			increase(&calls, arc->calls);
			arc->self_ns =
			    mon_scale(whole->self_ns, calls, whole->calls) -
			    self_ns;
			arc->total_ns =
			    mon_scale(whole->total_ns, calls, whole->calls) -
			    total_ns;
			self_ns += arc->self_ns;
			total_ns += arc->total_ns;
			increase(
			    &graph->nodes[arc->caller].total_ns, arc->total_ns);
		}
}

static void
finish_component(struct search *search, uint32_t head)
{
	const uint32_t *members;
	size_t count = 0;

	do {
		members = &search->pending[--search->pending_count];
		search->places[*members].number = FINISHED;
		search->order[--search->unfinished] = *members;
		count++;
	} while (*members != head);
	if (count > 1)
		make_cycle(search, members, count);
	charge_callers(search->graph, members, count);
}

static void
reach(struct search *search, uint32_t function, uint32_t caller)
{
	search->reached++;
	search->places[function] = (struct place){search->reached,
	    search->reached, search->graph->callees.first[function], caller};
	search->pending[search->pending_count++] = function;
}

static void
search_from(struct search *search, uint32_t at)
{
	const struct graph *graph = search->graph;

	reach(search, at, NO_FUNCTION);
	while (at != NO_FUNCTION) {
		struct place *place = &search->places[at];
		uint32_t callee;

		if (place->next_arc == graph->callees.first[at + 1]) {
			if (place->lowest == place->number)
				finish_component(search, at);
			else if (place->lowest <
			    search->places[place->caller].lowest)
				search->places[place->caller].lowest =
				    place->lowest;
			at = place->caller;
			continue;
		}
		callee = graph->arcs[graph->callees.indexes[place->next_arc++]]
			     .callee;
		if (search->places[callee].number == 0) {
			reach(search, callee, at);
			at = callee;
		} else if (search->places[callee].number < place->lowest) {
			place->lowest = search->places[callee].number;
		}
	}
}

void
estimate_times(struct graph *graph, size_t node_count, uint32_t *order,
    struct arena *memory)
{
	struct search search = {.graph = graph,
	    .memory = memory,
	    .order = order,
	    .unfinished = (uint32_t)node_count,
	    .places = allocate(node_count, sizeof(*search.places)),
	    .pending = allocate(node_count, sizeof(*search.pending))};

	list_arcs(graph, node_count, memory);
	for (size_t i = 0; i < node_count; i++)
		graph->nodes[i].total_ns = graph->nodes[i].self_ns;
	for (uint32_t i = 0; i < node_count; i++)
		if (search.places[i].number == 0)
			search_from(&search, i);
	free(search.places);
	free(search.pending);
}
