/* The tree in which the stacks are kept. */
#include <stdlib.h>

#include "analysis/steps.h"

uint32_t
stack_for(struct stacks *stacks, uint32_t parent, struct frame frame)
{
	const uint64_t key[] = {
	    (uint64_t)parent << 32 | frame.function, frame.position};
	uint32_t number;

	stacks->keys.width = COUNT_OF(key);
	if (table_add(&stacks->keys, key, &number)) {
		stacks->items = make_room(
		    stacks->items, stacks->count, sizeof(*stacks->items));
		stacks->items[stacks->count++] =
		    (struct stack){.parent = parent,
			.function = frame.function,
			.position = frame.position,
			.outer = frame.outer};
	}
	return number;
}

uint32_t
push_frames(struct report *report, uint32_t parent, struct frame frame)
{
	struct frame *list = NULL;
	size_t count = 0;

	if (frame.outer == 0)
		return stack_for(&report->stacks, parent, frame);
	do {
		list = make_room(list, count, sizeof(*list));
		list[count++] = frame;
	} while (step_outward(report->frames, &frame));
	/* Measured stacks lose their hidden frames in hide_in_stacks(). */
	while (count-- > 0)
		if (!report->graph.is_estimate ||
		    report->choices[list[count].function] != HIDDEN)
			parent =
			    stack_for(&report->stacks, parent, list[count]);
	free(list);
	return parent;
}

void
add_to_stack(
    struct stacks *stacks, uint32_t stack, uint64_t ns, uint64_t samples)
{
	increase(&stacks->items[stack].self_ns, ns);
	increase(&stacks->items[stack].samples, samples);
}

void
link_stacks(struct stacks *stacks)
{
	for (uint32_t i = (uint32_t)stacks->count - 1; i > 0; i--) {
		struct stack *stack = &stacks->items[i];
		struct stack *parent = &stacks->items[stack->parent];

		increase(&stack->total_ns, stack->self_ns);
		if (stack->total_ns == 0)
			continue;
		increase(&parent->total_ns, stack->total_ns);
		stack->next_sibling = parent->first_child;
		parent->first_child = i;
	}
}

/* Without recursion: a damaged file may be of any depth. */
void
visit_stacks(const struct stacks *stacks, stack_visitor *visit, void *state)
{
	const struct stack *items = stacks->items;

	for (uint32_t at = items[EMPTY_STACK].first_child; at != EMPTY_STACK;) {
		uint32_t next = items[at].first_child;

		visit(state, at, true);
		for (; next == EMPTY_STACK && at != EMPTY_STACK;
		     at = items[at].parent) {
			visit(state, at, false);
			next = items[at].next_sibling;
		}
		at = next;
	}
}

struct stacks
detach_stacks(struct report *report)
{
	const struct stacks old = report->stacks;

	report->stacks = (struct stacks){.of_contexts = old.of_contexts};
	stack_for(&report->stacks, EMPTY_STACK,
	    bare_frame(report->frames->spontaneous));
	return old;
}

void
renumber_contexts(struct report *report, const uint32_t *numbers)
{
	uint32_t *stacks = report->stacks.of_contexts;

	for (size_t i = 0;
	     stacks != NULL && i < report->profile->mon.context_count; i++)
		stacks[i] = numbers[stacks[i]];
}

void
free_stacks(struct stacks *stacks)
{
	free(stacks->items);
	table_free(&stacks->keys);
}
