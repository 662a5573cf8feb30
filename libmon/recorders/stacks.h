/* Adds sampled stacks to the tree of contexts. */
#ifndef MON_RECORDERS_STACKS_H
#define MON_RECORDERS_STACKS_H

#include "recorders/track.h"
#include "unwind/frames.h"

/* Changes the stack.  NULL stands for one that there was no memory to walk. */
void mon_stacks_add(
    struct mon_track *track, struct mon_stack *stack, uint64_t ns);

#endif
