/* Turns the contexts, which are of addresses, into stacks of functions. */
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "report.h"

#define SEVERAL (UINT32_MAX - 1)

enum {
	DEEPEST_TIMED_STACK = 2048
};

/* What the counted calls say of each call site. */
struct sites {
	struct table places, pairs;
	uint32_t *callees; /* for each place; NULL until they are needed */
};

struct builder {
	struct report *report;
	struct stacks *stacks;
	struct sites sites;
	uint32_t *roots; /* for each thread */

	/* For each timed context: its child that recursed, + 1, or SEVERAL. */
	uint32_t *recursions;
};

bool
merely_starts(const struct report *report, uint32_t caller, uint32_t callee)
{
	static const char *const starters[] = {"_start", "_start_c",
	    "__libc_start_main", "__libc_start_main_impl",
	    "__libc_start_call_main", "libc_start_main_stage2", "clone",
	    "clone3", "__clone", "__clone3", "start_thread", "thread_start",
	    "begin_thread", "RtlUserThreadStart", "BaseThreadInitThunk",
	    "mainCRTStartup", "__tmainCRTStartup"};
	const struct function *function = &report->functions[caller];

	if (function->calls > 0)
		return false;
	if (function->kind == UNNAMED_CODE)
		return strcmp(report->functions[callee].name, "main") == 0;
	for (size_t i = 0; i < COUNT_OF(starters); i++)
		if (strcmp(function->name, starters[i]) == 0)
			return true;
	return false;
}

uint32_t
frame_for(struct stacks *stacks, uint32_t parent, uint32_t function,
    uint32_t position)
{
	const uint64_t key[] = {(uint64_t)parent << 32 | function, position};
	uint32_t number;

	stacks->keys.width = COUNT_OF(key);
	if (table_add(&stacks->keys, key, &number)) {
		stacks->frames = make_room(
		    stacks->frames, stacks->count, sizeof(*stacks->frames));
		stacks->frames[stacks->count++] =
		    (struct frame){.parent = parent,
			.function = function,
			.position = position};
	}
	return number;
}

static void
fill_sites(const struct report *report, struct sites *sites)
{
	const struct mon_profile *mon = &report->profile.mon;

	sites->callees = allocate(mon->arc_count, sizeof(*sites->callees));
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_arc *arc = &mon->arcs[i];
		const uint32_t callee = function_before(report, arc->callee);
		const uint64_t key[] = {
		    arc->site.image, arc->site.address, callee};
		uint32_t number;

		if (!table_add(&sites->pairs, key, &number))
			continue;
		if (table_add(&sites->places, key, &number))
			sites->callees[number] = callee;
		else
			sites->callees[number] = SEVERAL;
	}
}

/*
 * Where frames are missing below a sampled context, the calls that were counted
 * at its site tell what it called: the function that follows, if that is one of
 * them, or else their only one.  NO_FUNCTION if they do not tell.
 */
static uint32_t
callee_of(struct builder *builder, uint32_t outer, uint32_t following)
{
	const struct mon_context *contexts =
	    builder->report->profile.mon.contexts;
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

/* A frame pointer skips the caller of a function that has no frame. */
static uint32_t
bridge_gap(struct builder *builder, const struct mon_context *gap,
    uint32_t parent, uint32_t function)
{
	const uint32_t callee = callee_of(builder, gap->parent, function);

	if (callee == function)
		return parent;
	return frame_for(builder->stacks, parent,
	    callee != NO_FUNCTION ? callee : builder->report->graph.unknown,
	    NO_POSITION);
}

/* A timed call of a function that is on the stack has its count but no time. */
static bool
is_timed_recursion(const struct report *report, size_t index)
{
	const struct mon_context *contexts = report->profile.mon.contexts;
	const struct mon_context *context = &contexts[index];

	if (context->kind != MON_ENTRY || context->elided ||
	    context->self_ns > 0)
		return false;
	for (int depth = 0; context->parent != 0 && depth < DEEPEST_TIMED_STACK;
	     depth++) {
		if (report->context_functions[context->parent - 1] ==
		    report->context_functions[index])
			return true;
		context = &contexts[context->parent - 1];
	}
	return false;
}

static void
find_recursions(struct builder *builder)
{
	const struct mon_profile *mon = &builder->report->profile.mon;

	builder->recursions =
	    allocate(mon->context_count + 1, sizeof(*builder->recursions));
	for (uint32_t i = 0; i < mon->context_count; i++) {
		uint32_t *child = &builder->recursions[mon->contexts[i].parent];

		if (is_timed_recursion(builder->report, i))
			*child = *child == 0 ? i + 1 : SEVERAL;
	}
}

/* Puts back the call with which folded recursion began, if it can be told. */
static uint32_t
unfold(struct builder *builder, const struct mon_context *context,
    uint32_t parent, uint32_t function)
{
	const struct report *report = builder->report;
	struct stacks *stacks = builder->stacks;
	const uint32_t timed = builder->recursions[context->parent];
	uint32_t callee = callee_of(builder, context->parent, function);

	if (timed != 0 &&
	    timed <= (size_t)(context - report->profile.mon.contexts)) {
		callee = report->context_functions[timed - 1];
		parent =
		    stacks->frames[stacks->context_frames[timed - 1]].parent;
	}
	if (callee == function || stacks->frames[parent].function == function)
		return parent;
	if (callee != NO_FUNCTION)
		parent = frame_for(stacks, parent, callee, NO_POSITION);
	return frame_for(stacks, parent, report->graph.recursion, NO_POSITION);
}

/*
 * A timed context holds its call site itself, where a sampled one leaves it to
 * its parent.  The site is of no use if the compiler inlined either function.
 */
static uint32_t
move_to_site(
    struct builder *builder, const struct mon_context *context, uint32_t parent)
{
	const struct report *report = builder->report;
	const struct frame outer = builder->stacks->frames[parent];
	uint32_t caller, position;

	if (context->site.image == 0)
		return parent;
	caller = function_before(report, context->site);
	position = position_before(report, context->site);
	if (context->parent == 0)
		return frame_for(builder->stacks, parent, caller, position);
	return frame_for(builder->stacks, outer.parent, outer.function,
	    caller == outer.function ? position : NO_POSITION);
}

/* The frame of a gap is that of the context outside it. */
static uint32_t
frame_outside(const struct builder *builder, const struct mon_context *context)
{
	return context->parent == 0 ?
	    builder->roots[context->thread] :
	    builder->stacks->context_frames[context->parent - 1];
}

static uint32_t
frame_of(struct builder *builder, const struct mon_context *context,
    uint32_t function)
{
	const struct report *report = builder->report;
	const struct mon_context *contexts = report->profile.mon.contexts;
	struct stacks *stacks = builder->stacks;
	uint32_t parent = frame_outside(builder, context);

	if (context->parent != 0 &&
	    contexts[context->parent - 1].kind == MON_GAP)
		parent = bridge_gap(
		    builder, &contexts[context->parent - 1], parent, function);
	else if (context->elided)
		parent = unfold(builder, context, parent, function);
	else if (context->kind == MON_ENTRY)
		parent = move_to_site(builder, context, parent);
	if (merely_starts(report, stacks->frames[parent].function, function))
		parent = builder->roots[context->thread];
	/* Its depth was not kept, so direct recursion is one frame. */
	if (stacks->frames[parent].function == function &&
	    calls_in(report, context) == 0)
		parent = stacks->frames[parent].parent;
	return frame_for(
	    stacks, parent, function, position_of_context(report, context));
}

static void
plant_threads(struct builder *builder)
{
	struct report *report = builder->report;
	const struct mon_profile *mon = &report->profile.mon;

	for (size_t i = 0; i < mon->thread_count; i++)
		builder->roots[i] = frame_for(builder->stacks, ROOT_FRAME,
		    add_label(report,
			thread_title(&mon->threads[i], &report->memory)),
		    NO_POSITION);
}

void
measure_stacks(struct report *report, const struct options *options)
{
	const struct mon_profile *mon = &report->profile.mon;
	struct stacks *stacks = &report->stacks;
	struct builder builder = {.report = report,
	    .stacks = stacks,
	    .sites = {.places.width = 2, .pairs.width = 3},
	    .roots = allocate(mon->thread_count, sizeof(*builder.roots))};

	find_recursions(&builder);
	if (options->threads)
		plant_threads(&builder);
	stacks->context_frames = arena_allocate(&report->memory,
	    mon->context_count, sizeof(*stacks->context_frames));
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const uint32_t function = report->context_functions[i];
		struct frame *frame;

		if (function == NO_FUNCTION) {
			stacks->context_frames[i] =
			    frame_outside(&builder, context);
			continue;
		}
		stacks->context_frames[i] =
		    frame_of(&builder, context, function);
		frame = &stacks->frames[stacks->context_frames[i]];
		increase(&frame->self_ns, context->self_ns);
		increase(&frame->samples, samples_in(report, context));
	}
	table_free(&builder.sites.places);
	table_free(&builder.sites.pairs);
	free(builder.sites.callees);
	free(builder.roots);
	free(builder.recursions);
}
