/* Adds up blocked time by the call that blocked, and then by its callers. */
#include <stdlib.h>

#include "analysis/steps.h"

/* For each stack, whether the filters select a function in it.  For free(). */
static bool *
select_stacks(const struct report *report)
{
	const struct stacks *stacks = &report->stacks;
	bool *has_selected = allocate(stacks->count, sizeof(*has_selected));

	for (size_t i = 1; i < stacks->count; i++)
		has_selected[i] = has_selected[stacks->items[i].parent] ||
		    is_selected(report, stacks->items[i].function);
	return has_selected;
}

static const struct function *
function_of(const struct report *report, uint32_t stack)
{
	return &report->functions[report->stacks.items[stack].function];
}

/* How a library or the hook blocks is its own affair: finds where it was
 * entered. */
static uint32_t
blocking_call(const struct report *report, uint32_t stack)
{
	const struct stack *stacks = report->stacks.items;
	const uint32_t image = function_of(report, stack)->image;
	uint32_t entry = stack;

	for (uint32_t at = stack; at != EMPTY_STACK; at = stacks[at].parent)
		if (stacks[at].function == report->symbols->hook)
			entry = at;
	if (entry != stack)
		return entry;
	if (image == 0 ||
	    (report->profile->mon.images[image - 1].flags &
		MON_IMAGE_PROGRAM) != 0)
		return stack;
	while (function_of(report, stacks[entry].parent)->image == image &&
	    function_of(report, stacks[entry].parent)->kind != NO_CODE)
		entry = stacks[entry].parent;
	return function_of(report, stacks[entry].parent)->kind == NO_CODE ?
	    stack :
	    entry;
}

static void
add_wait(const struct report *report, struct stacks *tree, size_t index,
    uint64_t threads)
{
	const struct stack *stacks = report->stacks.items;
	uint32_t at = blocking_call(report, report->stacks.of_contexts[index]);
	uint32_t top =
	    stack_for(tree, EMPTY_STACK, bare_frame(stacks[at].function));

	add_to_stack(tree, top, 0, threads);
	while ((at = stacks[at].parent) != EMPTY_STACK &&
	    !is_part_label(report->frames, stacks[at].function)) {
		top = stack_for(tree, top, frame_of_stack(&stacks[at]));
		add_to_stack(tree, top, 0, threads);
	}
	add_to_stack(
	    tree, top, report->profile->mon.contexts[index].blocked_ns, 0);
}

void
list_waits(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	struct waits *waits = &report->waits;
	bool *has_selected = select_stacks(report);

	stack_for(&waits->blocked, EMPTY_STACK, bare_frame(NO_FUNCTION));
	stack_for(&waits->idle, EMPTY_STACK, bare_frame(NO_FUNCTION));
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const struct mon_thread *thread =
		    &mon->threads[context->thread];

		if (report->context_frames[i].function == NO_FUNCTION ||
		    !has_selected[report->stacks.of_contexts[i]])
			continue;
		add_times(&waits->times, times_in(report, context));
		if (context->blocked_ns > 0 && is_idle(thread))
			add_wait(report, &waits->idle, i, thread->merged);
		else if (context->blocked_ns > 0)
			add_wait(report, &waits->blocked, i, 0);
	}
	link_stacks(&waits->blocked);
	link_stacks(&waits->idle);
	free(has_selected);
}
