/* What the files of the Linux back end share. */
#ifndef MON_LINUX_H
#define MON_LINUX_H

#include "sample.h"

enum {
	MON_KERNEL_MASK_SIZE = 8
};

/* Takes over the sample signal; the program's disposition is kept aside. */
void mon_linux_claim_signal(void);
void mon_linux_prepare_signals(void);
/* Whether the sampler has the signal, and the program no handler for it. */
bool mon_linux_has_signal_alone(void);
/* The thread asked for a blanket mask; a new thread takes this over. */
extern MON_THREAD_LOCAL bool mon_linux_lets_through;
/* Adds the sample signal to a real mask, if the program thinks it blocked. */
void mon_linux_show_mask(sigset_t *mask);
/* Whether the thread was interrupted just as it unblocked signals. */
bool mon_linux_is_unblocking(void);

/* Takes a sample and returns true, if the signal is the sampler's. */
bool mon_linux_take_sample(
    const siginfo_t *info, const ucontext_t *context, bool was_held_back);

/* Returns the event's one mapped page, or NULL. */
void *mon_linux_open_event(pid_t thread, uint64_t period_ns);

/* Never faults, whatever the registers and the stack hold. */
void mon_linux_unwind(const ucontext_t *context, struct mon_stack *stack);

#endif
