/* Samples. */
#ifndef MON_ENTRIES_SAMPLE_H
#define MON_ENTRIES_SAMPLE_H

#include "recorders/track.h"
#include "unwind/frames.h"

/* sample_signals.c, where a thread is signalled and samples itself. */

/* For the handler, which is aside and lacks the lock, with its ucontext_t. */
void mon_take_sample(const void *context, struct mon_signal signal);
/* The caller has blocked or unblocked the signal.  Needs the lock. */
void mon_follow_mask(bool is_blocked);

/* sample.c.  These need the lock. */

bool mon_wants_stacks(void);
/* Whether it is time to read the thread's name again. */
bool mon_is_name_due(const struct mon_track *track);
/*
 * Records that a thread spent ns of CPU time in that stack, which it changes.
 * A timed run has no stack, and the thread is the caller or is suspended.
 */
void mon_record_sample(struct mon_track *track, struct mon_stack *stack,
    uintptr_t stack_pointer, uint64_t ns);

#endif
