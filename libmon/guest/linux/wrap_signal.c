/*
 * The older ways to set a disposition or a mask.  libc's own reach the kernel
 * without passing through the wrappers of sigaction and sigprocmask.
 */
#include <errno.h>

#include "guest/linux/linux.h"

MON_PUBLIC sighandler_t bsd_signal(int number, sighandler_t handler);

/* The signals for which siginterrupt() has turned restarting off. */
static mon_mask interrupting;

static bool
is_valid(int number)
{
	if (number > 0 && number < NSIG &&
	    (MON_BIT(number) & MON_LIBC_SIGNALS) == 0)
		return true;
	errno = EINVAL;
	return false;
}

static sighandler_t
set_handler(int number, sighandler_t handler, unsigned flags)
{
	struct sigaction action = {
	    .sa_handler = handler, .sa_flags = (int)flags};
	struct sigaction old;

	if (!is_valid(handler == SIG_ERR ? 0 : number))
		return SIG_ERR;
	if ((interrupting & MON_BIT(number)) != 0)
		action.sa_flags &= ~(int)SA_RESTART;
#ifdef __GLIBC__
	if ((flags & SA_RESTART) != 0) /* as its signal() does */
		mon_put_mask(&action.sa_mask, MON_BIT(number));
#endif
	return mon_linux_set_action(number, &action, &old) == 0 ?
	    old.sa_handler :
	    SIG_ERR;
}

MON_PUBLIC sighandler_t
signal(int number, sighandler_t handler)
{
	MON_COUNT_WRAPPED();
	return set_handler(number, handler, SA_RESTART);
}

MON_PUBLIC sighandler_t
bsd_signal(int number, sighandler_t handler)
{
	MON_COUNT_WRAPPED();
	return set_handler(number, handler, SA_RESTART);
}

MON_PUBLIC int
siginterrupt(int number, int interrupts)
{
	struct sigaction action;

	MON_COUNT_WRAPPED();
	if (!is_valid(number) ||
	    mon_linux_set_action(number, NULL, &action) != 0)
		return -1;
	action.sa_flags &= ~(int)SA_RESTART;
	interrupting &= ~MON_BIT(number);
	if (interrupts)
		interrupting |= MON_BIT(number);
	else
		action.sa_flags |= (int)SA_RESTART;
	return mon_linux_set_action(number, &action, NULL);
}

MON_PUBLIC int
sigignore(int number)
{
	MON_COUNT_WRAPPED();
	return set_handler(number, SIG_IGN, 0) == SIG_ERR ? -1 : 0;
}

MON_PUBLIC sighandler_t
sigset(int number, sighandler_t handler)
{
	const bool holds = handler == SIG_HOLD;
	struct sigaction old;
	mon_mask mask;

	MON_COUNT_WRAPPED();
	if (!is_valid(number))
		return SIG_ERR;
	if (!holds)
		old.sa_handler = set_handler(number, handler, 0);
	else if (mon_linux_set_action(number, NULL, &old) != 0)
		return SIG_ERR;
	if (old.sa_handler == SIG_ERR)
		return SIG_ERR;
	mask = mon_linux_change_mask(
	    holds ? SIG_BLOCK : SIG_UNBLOCK, MON_BIT(number));
	return (mask & MON_BIT(number)) != 0 ? SIG_HOLD : old.sa_handler;
}

static int
change_one(int how, int number)
{
	if (!is_valid(number))
		return -1;
	mon_linux_change_mask(how, MON_BIT(number));
	return 0;
}

MON_PUBLIC int
sighold(int number)
{
	MON_COUNT_WRAPPED();
	return change_one(SIG_BLOCK, number);
}

MON_PUBLIC int
sigrelse(int number)
{
	MON_COUNT_WRAPPED();
	return change_one(SIG_UNBLOCK, number);
}

#ifdef __GLIBC__
MON_PUBLIC sighandler_t
ssignal(int number, sighandler_t handler)
{
	MON_COUNT_WRAPPED();
	return set_handler(number, handler, SA_RESTART);
}

MON_PUBLIC sighandler_t
sysv_signal(int number, sighandler_t handler)
{
	MON_COUNT_WRAPPED();
	return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

/* What signal is called in a program that asks for strict ISO C. */
MON_PUBLIC sighandler_t
__sysv_signal(int number, sighandler_t handler)
{
	MON_COUNT_WRAPPED();
	return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

MON_PUBLIC int
sigblock(int mask)
{
	MON_COUNT_WRAPPED();
	return (int)mon_linux_change_mask(SIG_BLOCK, (unsigned)mask);
}

MON_PUBLIC int
sigsetmask(int mask)
{
	MON_COUNT_WRAPPED();
	return (int)mon_linux_change_mask(SIG_SETMASK, (unsigned)mask);
}
#endif
