#include "unwind/frames.h"
#include "format/live.h"
#include "hook.h"

/* The outer half is a ring, which holds the last frames that were added. */
enum {
	INNER = MON_MOST_FRAMES / 2,
	OUTER = MON_MOST_FRAMES - INNER,
	SEEN_SIZE = 2 * MON_MOST_FRAMES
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

static bool
seen_before(uintptr_t address, uint64_t sample)
{
	static struct {
		uintptr_t address;
		uint64_t sample;
	} seen[SEEN_SIZE];
	size_t i = (size_t)(address * MON_HASH_FACTOR >> 16) % SEEN_SIZE;

	for (; seen[i].sample == sample; i = (i + 1) % SEEN_SIZE)
		if (seen[i].address == address)
			return true;
	seen[i].address = address;
	seen[i].sample = sample;
	return false;
}

void
mon_fold_recursion(struct mon_stack *stack, size_t leaf)
{
	static uint64_t sample;
	struct mon_stack_frame *repeat = NULL;

	sample++;
	for (size_t i = stack->depth; i-- > leaf + 1;) {
		struct mon_stack_frame *frame = &stack->frames[i];

		if (frame->kind == MON_GAP)
			continue;
		if (!seen_before(frame->address, sample)) {
			repeat = NULL;
			continue;
		}
		if (repeat != NULL) {
			for (; repeat > frame; repeat--)
				repeat->kind = 0;
			frame->kind |= MON_LIVE_ELIDED;
		}
		repeat = frame;
	}
}
