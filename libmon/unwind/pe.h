/* The unwinder for PE images. */
#ifndef MON_UNWIND_PE_H
#define MON_UNWIND_PE_H

#include "os/looks.h"
#include "unwind/frames.h"

/* Walks a suspended thread's stack, and leaves out the frames' modules. */
void mon_unwind_pe(struct mon_walk *walk, struct mon_stack *stack);

#endif
