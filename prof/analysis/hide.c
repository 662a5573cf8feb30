/* --hide: takes functions out of the stacks, so their callers get the time. */
#include <stdlib.h>

#include "analysis/steps.h"

#define NOT_YET (UINT32_MAX - 1)
#define IN_PROGRESS (UINT32_MAX - 2)

static bool
is_hidden(const struct report *report, uint32_t function)
{
	return function != NO_FUNCTION && report->choices[function] == HIDDEN;
}

/* Steps out of hidden inlined frames, perhaps into a hidden real function. */
static struct frame
leave_hidden_inlining(const struct report *report, struct frame frame)
{
	while (is_hidden(report, frame.function) &&
	    step_outward(report->frames, &frame))
		continue;
	return frame;
}

/* Of each hidden function: the only frame that called it, or <hidden>. */
static struct frame *
find_sole_callers(const struct report *report)
{
	struct frame *callers =
	    allocate(report->function_count, sizeof(*callers));

	for (size_t i = 0; i < report->function_count; i++)
		callers[i].function = NOT_YET;
	for (size_t i = 0; i < report->profile->mon.arc_count; i++) {
		const uint32_t callee = report->arc_callees[i];
		const struct frame caller =
		    leave_hidden_inlining(report, report->arc_callers[i]);
		struct frame *known;

		if (!is_hidden(report, callee) || caller.function == callee)
			continue;
		known = &callers[callee];
		if (known->function == NOT_YET)
			*known = caller;
		else if (known->function != caller.function)
			*known = bare_frame(report->frames->hidden);
		else if (known->position != caller.position)
			known->position = NO_POSITION;
	}
	return callers;
}

/*
 * Finds each hidden function's heir: the nearest caller that is not hidden if
 * the counts show only one, and otherwise <hidden>.  The heir replaces the
 * function wherever there is no stack to consult: as the caller in counted
 * calls, and for all time in a profile without stacks.
 */
static struct frame *
find_heirs(const struct report *report)
{
	struct frame *heirs = find_sole_callers(report);
	uint32_t *path = allocate(report->function_count, sizeof(*path));

	for (uint32_t i = 0; i < report->function_count; i++) {
		struct frame heir = {.function = i};
		size_t depth = 0;

		while (heir.function < IN_PROGRESS &&
		    is_hidden(report, heir.function)) {
			const uint32_t function = heir.function;

			heir = heirs[function];
			if (heir.function != IN_PROGRESS)
				path[depth++] = function;
			heirs[function].function = IN_PROGRESS;
		}
		if (heir.function >= IN_PROGRESS ||
		    heir.function == report->frames->unknown)
			heir = bare_frame(report->frames->hidden);
		while (depth > 0)
			heirs[path[--depth]] = heir;
	}
	free(path);
	return heirs;
}

static struct frame
visible_frame(
    const struct report *report, const struct frame *heirs, struct frame frame)
{
	frame = leave_hidden_inlining(report, frame);
	return is_hidden(report, frame.function) ? heirs[frame.function] :
						   frame;
}

/* Calls may come from <spontaneous>, but it has no row that could take time. */
static struct frame
frame_for_time(
    const struct report *report, const struct frame *heirs, struct frame frame)
{
	frame = visible_frame(report, heirs, frame);
	return frame.function == report->frames->spontaneous ?
	    bare_frame(report->frames->hidden) :
	    frame;
}

static void
hide_in_stacks(struct report *report, const struct frame *heirs)
{
	const struct mon_profile *mon = &report->profile->mon;
	struct stacks old = detach_stacks(report), *stacks = &report->stacks;
	uint32_t *numbers = allocate(old.count, sizeof(*numbers));

	for (size_t i = 1; i < old.count; i++) {
		const struct stack *stack = &old.items[i];

		numbers[i] = numbers[stack->parent];
		if (!is_hidden(report, stack->function))
			numbers[i] = stack_for(
			    stacks, numbers[i], frame_of_stack(stack));
	}
	renumber_contexts(report, numbers);
	for (size_t i = 0; i < mon->context_count; i++) {
		struct frame *frame = &report->context_frames[i];
		uint32_t *top = &stacks->of_contexts[i];

		if (!is_hidden(report, frame->function))
			continue;
		if (report->functions[stacks->items[*top].function].kind ==
		    NO_CODE)
			*top = stack_for(stacks, *top,
			    frame_for_time(report, heirs, *frame));
		*frame = frame_of_stack(&stacks->items[*top]);
	}
	free(numbers);
	free_stacks(&old);
}

/*
 * For each function that is not inlined, whether it is inside the ranges.  It
 * is if it has counted calls, or if any of its addresses in the profile is
 * inside.
 */
static bool *
find_functions_in_range(const struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	bool *is_in_range =
	    allocate(report->function_count, sizeof(*is_in_range));

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct frame frame = report->context_frames[i];

		if (frame.function != NO_FUNCTION && report->inside_contexts[i])
			is_in_range[outermost_frame(report->frames, frame)
					.function] = true;
	}
	for (size_t i = 0; i < report->function_count; i++)
		is_in_range[i] |= report->costs[i].calls > 0 ||
		    !has_flag(report, MON_RESTRICTED);
	return is_in_range;
}

/*
 * Moves the time of hidden functions to their callers.  That time then counts
 * as inside the profiled ranges only if the caller is inside.
 */
static void
hide_contexts(struct report *report, const struct frame *heirs)
{
	const struct mon_profile *mon = &report->profile->mon;
	bool *is_in_range = find_functions_in_range(report);
	bool *was_hidden = allocate(mon->context_count, sizeof(*was_hidden));

	for (size_t i = 0; i < mon->context_count; i++)
		was_hidden[i] =
		    is_hidden(report, report->context_frames[i].function);
	if (!report->graph.is_estimate)
		hide_in_stacks(report, heirs);
	for (size_t i = 0; i < mon->context_count; i++) {
		struct frame *frame = &report->context_frames[i];

		if (!was_hidden[i])
			continue;
		*frame = frame_for_time(report, heirs, *frame);
		if (frame->function != report->frames->hidden)
			report->inside_contexts[i] =
			    is_in_range[outermost_frame(report->frames, *frame)
					    .function];
		if (report->inside_contexts[i])
			increase(&report->hidden_ns, mon->contexts[i].self_ns);
	}
	free(was_hidden);
	free(is_in_range);
}

void
hide_functions(struct report *report)
{
	struct frame *heirs = find_heirs(report);

	hide_contexts(report, heirs);
	for (size_t i = 0; i < report->profile->mon.arc_count; i++) {
		report->arc_callers[i] =
		    visible_frame(report, heirs, report->arc_callers[i]);
		if (is_hidden(report, report->arc_callees[i]))
			report->arc_callees[i] = NO_FUNCTION;
	}
	for (uint32_t i = 0; i < report->function_count; i++)
		if (is_hidden(report, i))
			report->costs[i].calls = 0;
	free(heirs);
}
