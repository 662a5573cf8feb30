/* Who called whom, and what it cost: the call stacks and the call graph. */
#ifndef PROF_ANALYSIS_GRAPH_H
#define PROF_ANALYSIS_GRAPH_H

#include "base/table.h"
#include "options.h"

struct report;

enum {
	ROOT_FRAME = 0 /* of <spontaneous>; as a link, it means none */
};

/*
 * One function on one path from the root.  Parents come before their children.
 * A frame whose total_ns is 0 is not to be shown.
 */
struct frame {
	uint32_t parent, first_child, next_sibling;
	uint32_t function;
	uint32_t position; /* of the call that it makes, or of its own time */
	uint64_t self_ns, total_ns, samples;
};

struct stacks {
	struct frame *frames;
	size_t count;
	struct table keys;
	uint32_t *context_frames; /* only if measured */
};

/*
 * The times are the callee's while the arc was on the stack, however often.
 * first_ns is the part for which the arc brought the callee onto the stack, and
 * so was no recursion; over a function's callers, that adds up to its total.
 */
struct arc {
	uint32_t caller, callee;
	uint32_t position; /* of the call */
	uint64_t calls;
	uint64_t self_ns, total_ns, first_ns;
};

struct node {
	uint64_t self_ns, total_ns;	 /* also outside the ranges */
	uint64_t calls, recursive_calls; /* from others, and from itself */
	uint32_t cycle;			 /* index + 1, or 0 */
	uint32_t first_seen; /* lower for a caller, to break ties in time */
	bool is_reported;    /* in the ranges, and selected */
};

/* Functions that call each other.  Only an estimate needs to know. */
struct cycle {
	uint64_t self_ns, total_ns;
	uint64_t calls, inner_calls;
	uint32_t *members; /* by decreasing time */
	size_t member_count;
};

/* Function f has arcs[indexes[i]] for first[f] <= i < first[f + 1]. */
struct arc_lists {
	uint32_t *first, *indexes;
};

struct graph {
	struct node *nodes; /* one for each function; NULL without a graph */
	struct arc *arcs;
	size_t arc_count;
	struct table keys;
	struct arc_lists callers, callees; /* each by decreasing time */
	struct cycle *cycles;
	size_t cycle_count;
	bool is_estimate;
	uint64_t ns; /* what percentages are of */

	/* Functions that stand for no code. */
	uint32_t spontaneous, unknown, recursion;
};

/* Fills in report->graph, and report->stacks if the format needs them. */
void build_graph(struct report *report, const struct options *options);
void free_graph(struct report *report);

/* Whether an arc touches a function that is reported. */
static inline bool
is_reported_arc(const struct graph *graph, const struct arc *arc)
{
	return graph->nodes[arc->caller].is_reported ||
	    graph->nodes[arc->callee].is_reported;
}

/* Whether an arc is from a function to itself, or stays inside a cycle. */
static inline bool
is_recursive(const struct graph *graph, const struct arc *arc)
{
	const uint32_t cycle = graph->nodes[arc->caller].cycle;

	return arc->caller == arc->callee ||
	    (cycle != 0 && cycle == graph->nodes[arc->callee].cycle);
}

/* The rest are steps of build_graph(). */

uint32_t add_label(struct report *report, const char *name);

/* Whether a caller is only the C library's way of starting the callee. */
bool merely_starts(
    const struct report *report, uint32_t caller, uint32_t callee);

/* Finds or adds a frame.  It may move them all. */
uint32_t frame_for(struct stacks *stacks, uint32_t parent, uint32_t function,
    uint32_t position);

void measure_stacks(struct report *report, const struct options *options);
void estimate_times(struct report *report);
void estimate_stacks(struct report *report);

#endif
