/*
 * RtlLookupFunctionEntry takes a lock that the suspended thread may hold, so
 * the tables are found through the runtime's own list.
 */
#include "unwind/pe.h"

/* False if the walk stops short of the start of the thread. */
static bool
add_frames(struct mon_walk *walk, struct mon_frames *frames)
{
	while (frames->count < MON_MOST_WALKED) {
		const struct mon_code *code = mon_os_code_at(
		    walk->is_interrupted ? walk->pc : walk->pc - 1);
		const uintptr_t sp = walk->sp;

		if (code == NULL && frames->count > 0)
			break;
		mon_frames_add(frames,
		    (struct mon_stack_frame){.address = walk->pc,
			.kind = walk->is_interrupted ? MON_PC : MON_RETURN});
		if (code == NULL || walk->stack_high == 0 ||
		    !mon_machine_step(walk, code) || walk->sp <= sp)
			break;
		if (walk->pc == 0)
			return true;
	}
	return false;
}

void
mon_unwind_pe(struct mon_walk *walk, struct mon_stack *stack)
{
	struct mon_frames frames = {stack, 0};

	walk->is_interrupted = true;
	walk->stack_low = walk->sp;
	walk->stack_high = mon_os_readable_end(walk->sp);
	if (!add_frames(walk, &frames))
		mon_frames_add(
		    &frames, (struct mon_stack_frame){.kind = MON_GAP});
	mon_frames_finish(&frames);
}
