/* Turns the contexts, which are of addresses, into stacks of functions. */
#include <stdlib.h>

#include "analysis/steps.h"
#include "format/support.h"

#define SEVERAL (UINT32_MAX - 1)

enum {
	DEEPEST_TIMED_STACK = 2048
};

/* Which functions were called from each call site, according to the counts. */
struct sites {
	struct table places, pairs;
	struct table calls; /* of one function by another */
	uint32_t *callees;  /* for each place; NULL until they are needed */
};

struct builder {
	struct report *report;
	struct stacks *stacks;
	struct sites sites;
	uint32_t *roots; /* for each thread */

	/* Each timed context's recursive child (index + 1), or SEVERAL. */
	uint32_t *recursions;
};

static void
fill_sites(const struct report *report, struct sites *sites)
{
	const struct mon_profile *mon = &report->profile->mon;

	sites->callees = allocate(mon->arc_count, sizeof(*sites->callees));
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_arc *arc = &mon->arcs[i];
		const uint32_t callee =
		    function_before(report->symbols, arc->callee);
		const uint64_t key[] = {
		    arc->site.image, arc->site.address, callee};
		uint32_t number;

		if (!table_add(&sites->pairs, key, &number))
			continue;
		table_add(&sites->calls,
		    (uint64_t[]){
			function_before(report->symbols, arc->site), callee},
		    &number);
		if (table_add(&sites->places, key, &number))
			sites->callees[number] = callee;
		else
			sites->callees[number] = SEVERAL;
	}
}

/*
 * Where frames are missing after the context outer, guesses the first of them
 * from the calls that were counted at outer's call site.  If that site ever
 * called following, the next function that is known, none need be missing, and
 * following is returned.  Otherwise it is the site's only callee, or
 * NO_FUNCTION if it has none or several.
 */
static uint32_t
callee_of(struct builder *builder, uint32_t outer, uint32_t following)
{
	const struct mon_context *contexts =
	    builder->report->profile->mon.contexts;
	struct sites *sites = &builder->sites;
	uint64_t key[] = {0, 0, following};
	uint32_t number;

	if (outer == 0 || contexts[outer - 1].kind != MON_RETURN)
		return NO_FUNCTION;
	if (sites->callees == NULL)
		fill_sites(builder->report, sites);
	key[0] = contexts[outer - 1].place.image;
	key[1] = contexts[outer - 1].place.address;
	if (table_find(&sites->pairs, key, &number))
		return following;
	return table_find(&sites->places, key, &number) &&
		sites->callees[number] != SEVERAL ?
	    sites->callees[number] :
	    NO_FUNCTION;
}

/* The function that a gap's parent called, if the runtime could read that. */
static uint32_t
direct_callee(const struct report *report, const struct mon_context *gap)
{
	const uint32_t code = code_at(report->symbols, gap->place);
	const struct function *callee = &report->functions[code];

	return callee->kind == NAMED_CODE && !callee->is_stub ? callee->owner :
								NO_FUNCTION;
}

/*
 * A walk by frame pointers misses the caller of a function that has no frame
 * pointer.  This puts back the first function that is missing, if it is known.
 * <unknown> follows, unless the counts show that it called the next one.
 */
static uint32_t
bridge_gap(struct builder *builder, const struct mon_context *gap,
    uint32_t parent, uint32_t function)
{
	const uint32_t direct = direct_callee(builder->report, gap);
	const uint32_t callee = callee_of(builder, gap->parent, function);
	const uint32_t first = callee != NO_FUNCTION ? callee : direct;
	uint32_t number;

	if (direct == function || callee == function)
		return parent;
	if (first != NO_FUNCTION)
		parent = stack_for(builder->stacks, parent, bare_frame(first));
	if (table_find(
		&builder->sites.calls, (uint64_t[]){first, function}, &number))
		return parent;
	return stack_for(builder->stacks, parent,
	    bare_frame(builder->report->frames->unknown));
}

/* All of <no-symbol> has one number, so for it compare the addresses too. */
static bool
is_same_function(const struct report *report, size_t one, size_t other)
{
	const struct mon_context *contexts = report->profile->mon.contexts;
	const uint32_t function = report->context_frames[one].function;

	return function == report->context_frames[other].function &&
	    (report->functions[function].kind != UNNAMED_CODE ||
		contexts[one].place.address == contexts[other].place.address);
}

/*
 * Whether a timed context is a recursive call.  The runtime gives such a
 * context a count but no time, and its function is also in an outer context.
 */
static bool
is_timed_recursion(const struct report *report, size_t index)
{
	const struct mon_context *contexts = report->profile->mon.contexts;
	const struct mon_context *context = &contexts[index];

	if (context->kind != MON_ENTRY || context->elided ||
	    context->self_ns > 0)
		return false;
	for (int depth = 0; context->parent != 0 && depth < DEEPEST_TIMED_STACK;
	     depth++) {
		if (is_same_function(report, index, context->parent - 1))
			return true;
		context = &contexts[context->parent - 1];
	}
	return false;
}

static void
find_recursions(struct builder *builder)
{
	const struct mon_profile *mon = &builder->report->profile->mon;

	builder->recursions =
	    allocate(mon->context_count + 1, sizeof(*builder->recursions));
	for (uint32_t i = 0; i < mon->context_count; i++) {
		uint32_t *child = &builder->recursions[mon->contexts[i].parent];

		if (is_timed_recursion(builder->report, i))
			*child = *child == 0 ? i + 1 : SEVERAL;
	}
}

/* The stack without the inlined frames at its top. */
static uint32_t
holder_of(const struct builder *builder, uint32_t stack)
{
	const struct stack *stacks = builder->stacks->items;

	while (stacks[stack].outer != 0)
		stack = stacks[stack].parent;
	return stack;
}

/*
 * The runtime drops the repeated frames of a recursion and marks the next
 * context as elided.  This adds the first dropped call, if the counts identify
 * it, and a <recursion> frame for the rest.  Returns the new parent stack.
 */
static uint32_t
restore_recursion(struct builder *builder, const struct mon_context *context,
    uint32_t parent, uint32_t function)
{
	const struct report *report = builder->report;
	struct stacks *stacks = builder->stacks;
	const uint32_t timed = builder->recursions[context->parent];
	uint32_t callee = callee_of(builder, context->parent, function);

	if (timed != 0 &&
	    timed <= (size_t)(context - report->profile->mon.contexts)) {
		callee = report->context_frames[timed - 1].function;
		parent = stacks->items[stacks->of_contexts[timed - 1]].parent;
	}
	if (callee == function ||
	    stacks->items[holder_of(builder, parent)].function == function)
		return parent;
	if (callee != NO_FUNCTION)
		parent = stack_for(stacks, parent, bare_frame(callee));
	return stack_for(stacks, parent, bare_frame(report->frames->recursion));
}

/*
 * Gives the caller's frame the line of a timed call.  A sampled stack has that
 * address in the caller's context, but a timed one has it in the callee's.  If
 * the compiler inlined either function, the address lies in some other
 * function, and the caller gets no line.
 */
static uint32_t
move_to_site(
    struct builder *builder, const struct mon_context *context, uint32_t parent)
{
	const struct stack outer = builder->stacks->items[parent];
	struct frame site;

	if (context->site.image == 0)
		return parent;
	site = outermost_frame(builder->report->frames,
	    frame_before(builder->report->frames, context->site));
	if (context->parent == 0)
		return stack_for(builder->stacks, parent, site);
	return stack_for(builder->stacks, outer.parent,
	    site.function == outer.function ? site :
					      bare_frame(outer.function));
}

/* The stack of a context's parent, or its thread's root if it has no parent. */
static uint32_t
stack_outside(const struct builder *builder, const struct mon_context *context)
{
	return context->parent == 0 ?
	    builder->roots[context->thread] :
	    builder->stacks->of_contexts[context->parent - 1];
}

/* Whether a stack is only the C library's start-up code for this function. */
static bool
is_start_up(const struct builder *builder, uint32_t stack, uint32_t function)
{
	const struct report *report = builder->report;
	const struct stack *stacks = builder->stacks->items;
	const struct stack *top = &stacks[holder_of(builder, stack)];
	const uint8_t below =
	    report->functions[stacks[top->parent].function].kind;

	return (below == NO_CODE || below == UNNAMED_CODE) &&
	    is_start_up_call(report, top->function, function);
}

static uint32_t
stack_of(struct builder *builder, const struct mon_context *context,
    struct frame frame)
{
	const struct report *report = builder->report;
	const struct mon_context *contexts = report->profile->mon.contexts;
	const uint32_t function =
	    outermost_frame(report->frames, frame).function;
	struct stacks *stacks = builder->stacks;
	uint32_t parent = stack_outside(builder, context);

	if (context->parent != 0 &&
	    contexts[context->parent - 1].kind == MON_GAP)
		parent = bridge_gap(
		    builder, &contexts[context->parent - 1], parent, function);
	else if (context->elided)
		parent = restore_recursion(builder, context, parent, function);
	else if (context->kind == MON_ENTRY)
		parent = move_to_site(builder, context, parent);
	if (is_start_up(builder, parent, function))
		parent = builder->roots[context->thread];
	/* The runtime keeps no depth, so f calling f shows as one frame. */
	if (stacks->items[parent].function == function &&
	    calls_in(report, context) == 0)
		parent = stacks->items[parent].parent;
	return push_frames(builder->report, parent, frame);
}

/* A thread's stacks begin with its process and itself, if those are divided. */
static void
add_roots(struct builder *builder)
{
	const struct report *report = builder->report;

	for (size_t i = 0; i < report->profile->mon.thread_count; i++)
		for (size_t j = 0; j < DIVISIONS; j++) {
			const struct parts *parts = &report->frames->parts[j];

			if (parts->count > 0)
				builder->roots[i] = stack_for(builder->stacks,
				    builder->roots[i],
				    bare_frame(parts->first_label +
					parts->of_threads[i]));
		}
}

void
measure_stacks(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	struct stacks *stacks = &report->stacks;
	struct builder builder = {.report = report,
	    .stacks = stacks,
	    .sites = {.places.width = 2, .pairs.width = 3, .calls.width = 2},
	    .roots = allocate(mon->thread_count, sizeof(*builder.roots))};

	find_recursions(&builder);
	add_roots(&builder);
	stacks->of_contexts = arena_allocate(
	    &report->memory, mon->context_count, sizeof(*stacks->of_contexts));
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const struct frame frame = report->context_frames[i];

		stacks->of_contexts[i] = frame.function == NO_FUNCTION ?
		    stack_outside(&builder, context) :
		    stack_of(&builder, context, frame);
	}
	table_free(&builder.sites.places);
	table_free(&builder.sites.pairs);
	table_free(&builder.sites.calls);
	free(builder.sites.callees);
	free(builder.roots);
	free(builder.recursions);
}
