/*
 * Walks the calling thread's stack.  A walker is the memory for that, and there
 * are only as many as have been needed at once.
 */
#ifndef MON_RECORDERS_WALKER_H
#define MON_RECORDERS_WALKER_H

#include "unwind/unwind.h"

struct mon_walker;

/* These two need the lock.  NULL if there is no memory. */
struct mon_walker *mon_walker_borrow(void);
void mon_walker_return(struct mon_walker *walker);

/*
 * Is called without the lock, and never faults, whatever the registers and the
 * stack hold.  The result lasts until the walker is returned.
 */
struct mon_stack *mon_walk_own_stack(
    struct mon_walker *walker, const ucontext_t *context);

#endif
