/*
 * Keeps samples from waiting behind the program's signal mask, where sigwait,
 * a signalfd or sigsuspend would find them.
 *
 * Worker threads commonly block every signal, which would also hide their time.
 * So a blanket mask, one that has more than half of the standard signals, lets
 * the sample signal through, unless the program has a handler for it; if a real
 * one then arrives, it is made pending again.  Any other mask that names the
 * signal does block it, and stops the samples.
 *
 * A blanket that a thread begins with lets it through even if there is a
 * handler, since Go's threads and their like lift it by a system call, unseen.
 */
#include <errno.h>

#include "guest/linux/linux.h"

/* The mask may change unseen, so this counts only under a blanket. */
static MON_THREAD_LOCAL bool lets_through;
/* The runtime has blocked the signal, for a handler on the program's stack. */
static MON_THREAD_LOCAL bool blocks_for_handler;
static MON_THREAD_LOCAL volatile bool is_unblocking;

enum {
	STANDARD_SIGNALS = 31
};

/* Such a mask is made with sigfillset, perhaps with a few signals taken out. */
static bool
is_blanket(mon_mask mask)
{
	int blocked = 0;

	for (int number = 1; number <= STANDARD_SIGNALS; number++)
		blocked += (mask & MON_BIT(number)) != 0;
	return 2 * blocked > STANDARD_SIGNALS;
}

static void
follow_mask(void)
{
	mon_follow_mask(mon_linux_blocks_samples());
}

/* A child of vfork has a mask of its own, but shares these variables. */
static bool
is_borrower(void)
{
	return mon_fork_page.is_known && !mon_linux_is_own_process();
}

static void
set_blocking(bool blocks)
{
	if (mon_linux_blocks_samples() == blocks || is_borrower())
		return;
	mon_linux_note_blocking(blocks);
	mon_unix_call_locked(follow_mask);
}

bool
mon_linux_lets_through(void)
{
	return lets_through;
}

enum mon_delay
mon_linux_delay(void)
{
	if (!is_unblocking)
		return MON_ON_TIME;
	is_unblocking = false;
	return blocks_for_handler ? MON_HELD_FOR_HANDLER : MON_HELD_BY_PROGRAM;
}

MON_INLINE mon_mask
change_real_mask(int how, mon_mask mask)
{
	mon_mask old;

	is_unblocking = true;
	mon_change_mask(how, mask, &old);
	is_unblocking = false;
	return old;
}

/*
 * The signal is sent again as it came.  The kernel allows that only if it is
 * addressed by the sender's own id; rt_sigqueueinfo still picks any thread.
 */
static void
send_again(const siginfo_t *info)
{
	const long thread = (long)mon_os_thread_id();

	if (info->si_code == SI_TKILL)
		MON_CALL(rt_tgsigqueueinfo, mon_sys_getpid(), thread,
		    MON_SAMPLE_SIGNAL, info);
	else
		MON_CALL(rt_sigqueueinfo, thread, MON_SAMPLE_SIGNAL, info);
}

/*
 * The kernel drops a signal if one of its number is pending.  So a sample that
 * fell due just now must be taken out of the way of the program's signal.
 */
static void
drop_pending_samples(void)
{
	const mon_mask mask = MON_SAMPLE_BIT;
	const struct mon_kernel_time no_wait = {0, 0};
	siginfo_t info = {0};

	while (MON_CALL(rt_sigtimedwait, &mask, &info, &no_wait,
		   sizeof(mask)) == MON_SAMPLE_SIGNAL)
		if (!mon_linux_is_sample(&info)) {
			send_again(&info);
			return;
		}
}

bool
mon_linux_block_in_earnest(void)
{
	const mon_mask mask = lets_through ? mon_current_mask() : 0;

	if (!is_blanket(mask) || (mask & MON_SAMPLE_BIT) != 0)
		return false;
	set_blocking(true);
	mon_change_mask(SIG_BLOCK, MON_SAMPLE_BIT, NULL);
	return true;
}

void
mon_linux_let_samples_through(void)
{
	lets_through = true;
	set_blocking(false);
	change_real_mask(SIG_UNBLOCK, MON_SAMPLE_BIT);
}

void
mon_linux_begin_mask(bool creator_lets_through)
{
	const mon_mask mask = mon_current_mask();

	lets_through = creator_lets_through;
	if ((mask & MON_SAMPLE_BIT) == 0)
		return;
	if (is_blanket(mask) && mon_linux_has_signal())
		mon_linux_let_samples_through();
	else
		set_blocking(true);
}

/* The recording may be yet to begin, or have left a sample behind the mask. */
void
mon_unix_adopt_mask(void)
{
	if (mon_linux_hides_samples(mon_current_mask()))
		mon_unix_call_locked(mon_claim_signal);
	mon_linux_begin_mask(lets_through);
	if (mon_linux_blocks_samples() && mon_linux_has_signal())
		drop_pending_samples();
}

void
mon_linux_sample_handler(void)
{
	if (blocks_for_handler || mon_linux_blocks_samples() ||
	    !mon_linux_has_signal_alone())
		return;
	lets_through = true;
	mon_change_mask(SIG_UNBLOCK, MON_SAMPLE_BIT, NULL);
}

bool
mon_linux_hides_samples(mon_mask mask)
{
	return (mask & MON_SAMPLE_BIT) != 0 && is_blanket(mask);
}

/*
 * sigsuspend and its kin put another mask in force, while the context shows the
 * one that they will restore.  It is known by the signals that we never block.
 */
static bool
was_lifted(mon_mask mask)
{
	return (mask & ~MON_HELD_SIGNALS & ~mon_current_mask()) != 0;
}

bool
mon_linux_hold_back(const siginfo_t *info, ucontext_t *context)
{
	const mon_mask mask = mon_mask_of(&context->uc_sigmask);

	if (!lets_through || !is_blanket(mask) || was_lifted(mask)) {
		/* A handler's return may have unblocked it unseen. */
		if ((mask & MON_SAMPLE_BIT) == 0)
			set_blocking(false);
		return false;
	}
	lets_through = false;
	mon_put_mask(&context->uc_sigmask, mask | MON_SAMPLE_BIT);
	set_blocking(true);
	drop_pending_samples();
	send_again(info);
	return true;
}

void
mon_linux_mask_for_handler(mon_mask mask)
{
	blocks_for_handler |= (mask & MON_SAMPLE_BIT) == 0;
	mon_change_mask(SIG_SETMASK, mask | MON_SAMPLE_BIT, NULL);
}

void
mon_linux_mask_after_handler(mon_mask mask)
{
	change_real_mask(SIG_SETMASK, mask);
	blocks_for_handler = false;
}

/* Ends the runtime's own blocking, if the handler has left by longjmp. */
static void
check_handler(void)
{
	if (!blocks_for_handler || !mon_linux_reclaim_stack())
		return;
	if (!mon_linux_blocks_samples())
		change_real_mask(SIG_UNBLOCK, MON_SAMPLE_BIT);
	blocks_for_handler = false;
}

/*
 * Samples stop only if this call is what blocks the signal.  In a handler that
 * has it blocked already, they would never be restarted.  It is inline so that
 * its time is reported under the name that the program called.
 */
MON_INLINE mon_mask
change_mask(int how, mon_mask asked)
{
	const bool is_named = (asked & MON_SAMPLE_BIT) != 0;
	const bool adds = is_named && how != SIG_UNBLOCK;
	const bool pretends =
	    adds && is_blanket(asked) && mon_linux_has_signal_alone();
	const bool unblocks =
	    how == SIG_SETMASK ? !adds || pretends : is_named && !adds;
	const bool pretended = lets_through;
	mon_mask mask = asked & ~MON_LIBC_SIGNALS, old;

	check_handler();
	if (pretends)
		mask &= ~MON_SAMPLE_BIT;
	else if (adds && (mon_current_mask() & MON_SAMPLE_BIT) == 0)
		set_blocking(true);
	if (is_named || how == SIG_SETMASK)
		lets_through = pretends;
	old = change_real_mask(how, mask);
	if (!is_blanket(old))
		lets_through = pretends;
	if (unblocks)
		set_blocking(false);
	return pretended && is_blanket(old) ? old | MON_SAMPLE_BIT : old;
}

mon_mask
mon_linux_change_mask(int how, mon_mask asked)
{
	return change_mask(how, asked);
}

MON_INLINE int
change_set(int how, const sigset_t *set, sigset_t *old)
{
	mon_mask before;

	if (set == NULL)
		how = SIG_BLOCK;
	if (how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
		return EINVAL;
	before = change_mask(how, set ? mon_mask_of(set) : 0);
	if (old != NULL)
		mon_put_mask(old, before);
	return 0;
}

MON_PUBLIC int
pthread_sigmask(int how, const sigset_t *restrict set, sigset_t *restrict old)
{
	MON_COUNT_WRAPPED();
	return change_set(how, set, old);
}

#if MON_HAS_LIBPTHREAD
/* A static libpthread's own beats a weak one, so moncc redirects the name. */
MON_PUBLIC int __wrap_pthread_sigmask(int, const sigset_t *, sigset_t *);

MON_PUBLIC int
__wrap_pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
	return change_set(how, set, old);
}
#endif

MON_PUBLIC int
sigprocmask(int how, const sigset_t *restrict set, sigset_t *restrict old)
{
	MON_COUNT_WRAPPED();
	return (int)mon_linux_checked(-change_set(how, set, old));
}
