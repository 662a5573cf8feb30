#include "unwind/frames.h"

/* The outer half is a ring, which holds the last frames that were added. */
enum {
	INNER = MON_MOST_FRAMES / 2,
	OUTER = MON_MOST_FRAMES - INNER
};

static size_t
place_of(size_t index)
{
	return index < INNER ? index : INNER + (index - INNER) % OUTER;
}

void
mon_frames_add(struct mon_frames *frames, struct mon_stack_frame frame)
{
	frames->stack->frames[place_of(frames->count++)] = frame;
}

static void
reverse(struct mon_stack_frame *first, struct mon_stack_frame *end)
{
	for (; first < end && first < --end; first++) {
		const struct mon_stack_frame frame = *first;

		*first = *end;
		*end = frame;
	}
}

void
mon_frames_finish(struct mon_frames *frames)
{
	struct mon_stack *stack = frames->stack;
	struct mon_stack_frame *ring = &stack->frames[INNER];
	struct mon_stack_frame *oldest =
	    &stack->frames[place_of(frames->count)];

	stack->is_cut = frames->count > MON_MOST_FRAMES;
	if (!stack->is_cut) {
		stack->depth = frames->count;
		return;
	}
	/* Three reversals turn the ring until its oldest frame comes first. */
	reverse(ring, oldest);
	reverse(oldest, ring + OUTER);
	reverse(ring, ring + OUTER);
	*ring = (struct mon_stack_frame){.kind = MON_GAP};
	stack->depth = MON_MOST_FRAMES;
}
