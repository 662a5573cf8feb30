#include "output/frames.h"

#include <inttypes.h>

const char **
label_frames(const struct report *report, struct arena *arena)
{
	const struct stacks *stacks = &report->stacks;
	const char **labels =
	    arena_allocate(arena, stacks->count, sizeof(*labels));
	const char **known =
	    arena_allocate(arena, report->function_count, sizeof(*known));

	for (size_t i = 0; i < stacks->count; i++) {
		const struct frame *frame = &stacks->frames[i];
		const char **label = &known[frame->function];

		if (frame->total_ns == 0)
			continue;
		if (*label == NULL)
			*label = label_of(report, frame->function, arena);
		labels[i] = frame->position == NO_POSITION ?
		    *label :
		    arena_printf(arena, "%s at %s:%" PRIu32, *label,
			short_file_at(&report->lines, frame->position),
			line_at(&report->lines, frame->position));
	}
	return labels;
}
