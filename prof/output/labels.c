#include <inttypes.h>

#include "output/output.h"

const char **
label_stacks(const struct report *report, struct arena *arena)
{
	const struct stacks *stacks = &report->stacks;
	const char **labels =
	    arena_allocate(arena, stacks->count, sizeof(*labels));
	const char **known =
	    arena_allocate(arena, report->function_count, sizeof(*known));

	for (size_t i = 0; i < stacks->count; i++) {
		const struct stack *stack = &stacks->items[i];
		const char **label = &known[stack->function];

		if (stack->total_ns == 0)
			continue;
		if (*label == NULL)
			*label = printable(
			    label_of(report->frames, stack->function, arena),
			    arena);
		labels[i] = stack->position == NO_POSITION ?
		    *label :
		    arena_printf(arena, "%s at %s:%" PRIu32, *label,
			printable(
			    short_file_at(report->frames, stack->position),
			    arena),
			line_at(report->frames, stack->position));
	}
	return labels;
}
