/*
 * Collects the frames of a stack of any depth.  Of one that is too deep, the
 * inner and the outer frames are kept, with a gap between them.
 */
#ifndef MON_UNWIND_FRAMES_H
#define MON_UNWIND_FRAMES_H

#include "format/profile.h"

enum {
	MON_MOST_FRAMES = 2048, /* on any path from the root */
	/* An unwinder gives up here, in case a damaged stack is a circle. */
	MON_MOST_WALKED = 1024 * 1024
};

/* From the interrupted instruction outwards. */
struct mon_stack {
	size_t depth;
	bool is_cut;
	struct mon_stack_frame {
		uintptr_t address;
		uint32_t module; /* its number, or 0 */
		uint32_t kind;	 /* MON_PC, MON_RETURN or MON_GAP */
	} frames[MON_MOST_FRAMES];
};

struct mon_frames {
	struct mon_stack *stack;
	size_t count; /* starts at 0 */
};

/* From the innermost outwards. */
void mon_frames_add(struct mon_frames *frames, struct mon_stack_frame frame);
void mon_frames_finish(struct mon_frames *frames);

/*
 * Without folding, nearly every sample of a recursive program would have a
 * stack of its own.  Of each run of frames that are on the stack already, only
 * the innermost is kept, since it is the true caller of what follows:
 *
 *	main a b a b a c	becomes		main a b (a) c
 *
 * Frames that are dropped get the kind 0, and those up to leaf are left
 * alone.  Only one thread may be in this at a time.
 */
void mon_fold_recursion(struct mon_stack *stack, size_t leaf);

#endif
