/* The steps of analyse(), in their order, and what they share. */
#ifndef PROF_ANALYSIS_STEPS_H
#define PROF_ANALYSIS_STEPS_H

#include "analysis/report.h"

/* Applies the patterns of --only, --image and --hide. */
void choose_functions(struct report *report, const struct options *options);

/* Finds each arc's and context's frame, and adds up each function's calls. */
void attribute_calls(struct report *report, const struct options *options,
    struct advice *advice);

/* A timed context's longest call, if that is one of its row's function. */
uint64_t longest_in(
    const struct report *report, const struct mon_context *context);

/* Gives each context its stack, without times. */
void measure_stacks(struct report *report);

void hide_functions(struct report *report);

/* Gives each function its own time, and adds up the totals. */
void attribute_time(struct report *report);

void list_waits(struct report *report);
void list_lines(struct report *report, const struct options *options);

/* Fills in report->graph, and the times of report->stacks. */
void build_graph(struct report *report);

/* Fills in the sheets. */
void list_rows(struct report *report, const struct options *options);

/* These apply --top and --min.  Stacks end in <other> where they are cut. */
void cut_sheet(
    struct report *report, struct sheet *sheet, const struct options *options);
void cut_graph(struct report *report, const struct options *options);
void cut_stacks(struct report *report);

/* For build_graph(), where the profile has no stacks.  It finds the cycles. */
void estimate_stacks(struct report *report);

/*
 * Given a graph's arcs and its nodes' own times, finds cycles and totals. order
 * gets the nodes, each after its callers from outside its cycle.
 */
void estimate_times(struct graph *graph, size_t node_count, uint32_t *order,
    struct arena *memory);

/* Finds or adds an arc.  This may reallocate graph->arcs. */
uint32_t arc_for(
    struct graph *graph, uint32_t caller, uint32_t callee, uint32_t position);

/* Fills in graph->callers and graph->callees. */
void list_arcs(struct graph *graph, size_t node_count, struct arena *memory);

/* Whether the caller is start-up code, as that of main() or a thread is. */
bool is_start_up_call(
    const struct report *report, uint32_t caller, uint32_t callee);

/*
 * Finds or adds the stack that is parent plus one frame; frame.outer is not
 * compared.  This may reallocate stacks->items.
 */
uint32_t stack_for(struct stacks *stacks, uint32_t parent, struct frame frame);

/*
 * Pushes a frame on a stack, after the frames that it was inlined into.  In an
 * estimate, hidden frames are skipped.
 */
uint32_t push_frames(
    struct report *report, uint32_t parent, struct frame frame);

void add_to_stack(
    struct stacks *stacks, uint32_t stack, uint64_t ns, uint64_t samples);

/* Adds up the totals, and gives each stack its children that have time. */
void link_stacks(struct stacks *stacks);

/* Walks the linked stacks depth first, and reports entering and leaving each.
 */
typedef void stack_visitor(void *state, uint32_t stack, bool is_entered);
void visit_stacks(
    const struct stacks *stacks, stack_visitor *visit, void *state);

/*
 * To rebuild the stacks, call detach_stacks(), which returns the old tree and
 * gives the report an empty one.  Copy what is wanted with stack_for(), and
 * then give renumber_contexts() the new number of each old stack.
 */
struct stacks detach_stacks(struct report *report);
void renumber_contexts(struct report *report, const uint32_t *numbers);
void free_stacks(struct stacks *stacks);

static inline struct frame
frame_of_stack(const struct stack *stack)
{
	return (struct frame){stack->function, stack->position, stack->outer};
}

/* A frame of which only the function is known. */
static inline struct frame
bare_frame(uint32_t function)
{
	return (struct frame){.function = function};
}

/* Whether --top allows one more row. */
static inline bool
is_within_top(size_t rows, const struct options *options)
{
	return options->top == 0 || rows < options->top;
}

#endif
