/* Who called whom, and what it cost: the call stacks and the call graph. */
#ifndef PROF_ANALYSIS_GRAPH_H
#define PROF_ANALYSIS_GRAPH_H

#include "base/table.h"

enum {
	EMPTY_STACK = 0 /* the root; in a link, it means none */
};

/*
 * A stack is one frame on top of a shorter stack, its parent, which comes
 * earlier.  One whose total_ns is 0 is not to be shown.
 */
struct stack {
	uint32_t parent, first_child, next_sibling;
	uint32_t function;
	uint32_t position; /* of the call that it makes, or of its own time */
	uint32_t outer;	   /* as in a struct frame */
	uint64_t self_ns, total_ns, samples;
};

struct stacks {
	struct stack *items;
	size_t count;
	struct table keys;
	uint32_t *of_contexts; /* each context's stack; NULL if estimated */
};

/*
 * Calls from one function to another.  The times are the callee's while this
 * arc was on the stack, counted once even if it was there several times.
 *
 * first_ns leaves out the time when the callee was already further down the
 * stack, in a recursion.  So the first_ns of all a function's callers add up to
 * its total. <no-symbol> stands for many functions, so a call of it never
 * counts as recursion.
 */
struct arc {
	uint32_t caller, callee;
	uint32_t position; /* of the call */
	bool is_minor;	   /* under --min */
	uint64_t calls;
	uint64_t self_ns, total_ns, first_ns;
};

struct node {
	uint64_t self_ns, total_ns;	 /* a total goes outside the ranges */
	uint64_t calls, recursive_calls; /* from others, and from itself */
	uint32_t cycle;			 /* index + 1, or 0 */
	uint32_t first_seen; /* lower for a caller, to break ties in time */
	bool is_reported;    /* in the ranges, and not filtered out */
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

/* Some of an arc's calls.  One thread and arc may have several of these. */
struct thread_calls {
	uint32_t thread, arc;
	uint64_t calls;
};

struct graph {
	struct node *nodes; /* one for each function; NULL without a graph */
	struct arc *arcs;
	size_t arc_count;
	struct table keys;
	struct arc_lists callers, callees; /* each by decreasing time */
	struct thread_calls *thread_calls;
	size_t thread_call_count;
	struct cycle *cycles;
	size_t cycle_count;
	bool is_estimate;
};

/* Whether an arc is large enough, and touches a function that is reported. */
static inline bool
is_reported_arc(const struct graph *graph, const struct arc *arc)
{
	return !arc->is_minor &&
	    (graph->nodes[arc->caller].is_reported ||
		graph->nodes[arc->callee].is_reported);
}

/* Whether an arc is from a function to itself, or stays inside a cycle. */
static inline bool
is_recursive(const struct graph *graph, const struct arc *arc)
{
	const uint32_t cycle = graph->nodes[arc->caller].cycle;

	return arc->caller == arc->callee ||
	    (cycle != 0 && cycle == graph->nodes[arc->callee].cycle);
}

#endif
