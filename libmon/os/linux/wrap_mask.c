/*
 * Worker threads commonly block every signal.  That would hide their time, and
 * leave the sampler's signal for sigwait or pselect to find.  So a blanket mask
 * lets that one through, unless the program has a handler for it.
 */
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/linux/linux.h"

MON_THREAD_LOCAL bool mon_linux_lets_through;
static MON_THREAD_LOCAL volatile bool is_unblocking;

/* Among the wrappers, so that the program's calls are not the hook's time. */
void
mon_unix_set_mask(int how, const sigset_t *mask, sigset_t *old)
{
	syscall(SYS_rt_sigprocmask, how, mask, old, MON_KERNEL_MASK_SIZE);
}

/* Nobody names these two together. */
static bool
is_blanket(const sigset_t *mask)
{
	return sigismember(mask, SIGVTALRM) && sigismember(mask, SIGXFSZ);
}

/* siglongjmp changes the mask unseen, so the flag alone is not enough. */
void
mon_linux_show_mask(sigset_t *mask)
{
	if (mon_linux_lets_through && is_blanket(mask))
		sigaddset(mask, MON_SAMPLE_SIGNAL);
}

bool
mon_linux_is_unblocking(void)
{
	bool was = is_unblocking;

	is_unblocking = false;
	return was;
}

static int
change_mask(int how, const sigset_t *asked, sigset_t *old)
{
	bool lets_through = mon_linux_lets_through;
	sigset_t mask;

	if (asked != NULL) {
		if (how != SIG_BLOCK && how != SIG_UNBLOCK &&
		    how != SIG_SETMASK)
			return EINVAL;
		/* A full set lacks the signals that libc keeps for itself. */
		sigfillset(&mask);
		sigandset(&mask, &mask, asked);
		if (sigismember(&mask, MON_SAMPLE_SIGNAL))
			lets_through = how != SIG_UNBLOCK &&
			    is_blanket(&mask) && mon_linux_has_signal_alone();
		else if (how == SIG_SETMASK)
			lets_through = false;
		if (lets_through && how != SIG_UNBLOCK)
			sigdelset(&mask, MON_SAMPLE_SIGNAL);
	}
	is_unblocking = true;
	mon_unix_set_mask(how, asked ? &mask : NULL, old);
	is_unblocking = false;
	if (old != NULL)
		mon_linux_show_mask(old);
	mon_linux_lets_through = lets_through;
	return 0;
}

MON_PUBLIC int
pthread_sigmask(int how, const sigset_t *restrict mask, sigset_t *restrict old)
{
	return change_mask(how, mask, old);
}

MON_PUBLIC int
sigprocmask(int how, const sigset_t *restrict mask, sigset_t *restrict old)
{
	int error = change_mask(how, mask, old);

	if (error != 0)
		errno = error;
	return error != 0 ? -1 : 0;
}
