/* Puts sampled stacks into the tree of contexts. */
#ifndef MON_SAMPLE_H
#define MON_SAMPLE_H

#include "context.h"

/* From the interrupted instruction outwards. */
struct mon_stack {
	size_t depth;
	struct mon_stack_frame {
		uintptr_t address;
		uint32_t module; /* its number, or 0 */
		uint32_t kind;	 /* MON_PC, MON_RETURN or MON_GAP */
	} frames[MON_MOST_FRAMES];
};

/* Whether the sampler need find more than the stack pointer. */
bool mon_wants_stack(void);

/*
 * Records that a thread spent ns of CPU time there.  Changes the stack.  If no
 * stack is wanted, the thread must be the caller or be suspended.
 */
void mon_sample(struct mon_track *track, struct mon_stack *stack,
    uintptr_t stack_pointer, uint64_t ns);

/*
 * The runtime's code lies between these two, except for the wrappers through
 * which the program's own code is called.
 */
void mon_code_begins(void);
void mon_code_ends(void);

#endif
