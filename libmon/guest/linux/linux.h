/* What the wrappers for Linux share.  All of it is about signals. */
#ifndef MON_GUEST_LINUX_H
#define MON_GUEST_LINUX_H

#include "entries/sample.h"
#include "guest/unix/unix.h"
#include "os/linux/linux.h"

/* False in a child of vfork, which shares its parent's variables. */
static inline bool
mon_linux_is_own_process(void)
{
	return mon_fork_page.pid == mon_sys_getpid();
}

/* sample.c.  For the signal's handler. */
void mon_linux_take_sample(const siginfo_t *info, const ucontext_t *context);

/* wrap_action.c */
void mon_linux_prepare_signals(void);
int mon_linux_real_sigaction(
    int number, const struct sigaction *action, struct sigaction *old);
/* Whether the sampler has the signal, and the program no handler for it. */
bool mon_linux_has_signal_alone(void);
bool mon_linux_has_signal(void);
/* If the program ignores the signal, has the kernel do so and returns true. */
bool mon_linux_ignore_in_earnest(void);
void mon_linux_stop_ignoring(void);
/* sigaction(), by a name that the program cannot have taken. */
int mon_linux_set_action(
    int number, const struct sigaction *action, struct sigaction *old);

/* wrap_fault.c */
void mon_linux_claim_faults(void);
/* sigaction() for SIGBUS.  False, with nothing done, until that is claimed. */
bool mon_linux_set_fault_action(
    const struct sigaction *action, struct sigaction *old);

/* wrap_mask.c */
/* As the program sees the masks.  Returns the old one. */
mon_mask mon_linux_change_mask(int how, mon_mask asked);
/* What a new thread takes over from its creator. */
bool mon_linux_lets_through(void);
void mon_linux_begin_mask(bool lets_through);
/* If the mask only seems to block the signal, makes it so and returns true. */
bool mon_linux_block_in_earnest(void);
void mon_linux_let_samples_through(void);
/* Whether a handler with this mask needs the next, to be sampled. */
bool mon_linux_hides_samples(mon_mask mask);
void mon_linux_sample_handler(void);
/* Whether the sample that has just come was waiting behind a mask. */
enum mon_delay mon_linux_delay(void);
/* Makes a signal pending again, if the program believes that it is blocked. */
bool mon_linux_hold_back(const siginfo_t *info, ucontext_t *context);
/* Around a handler during which there must be no sample. */
void mon_linux_mask_for_handler(mon_mask mask);
void mon_linux_mask_after_handler(mon_mask mask);

/* wrap_stack.c */
typedef void mon_handler(int, siginfo_t *, void *);

/*
 * Calls a handler of the program's from the runtime's signal stack: on the
 * program's own, if it has one and wants it, and otherwise on a roomy one.
 */
void mon_linux_call_handler(mon_handler *handler, bool wants_signal_stack,
    int number, siginfo_t *info, void *context);

#endif
