/*
 * Shares the sample signal with the program.  Whatever disposition it sets is
 * kept here, read back from here, and applied to the signals that are not ours.
 */
#include <errno.h>
#include <unistd.h>

#include "os/linux/linux.h"

typedef int action_function(int, const struct sigaction *, struct sigaction *);

/* Every libc but a shared musl has this second name. */
extern mon_function __sigaction __attribute__((weak));

static struct sigaction programs;
static pid_t claimed_by;

static int
real_sigaction(
    int number, const struct sigaction *action, struct sigaction *old)
{
	static mon_function *cache;

	return ((action_function *)mon_unix_wrapped(
	    &cache, "sigaction", __sigaction))(number, action, old);
}

static bool
is_handler(const struct sigaction *action)
{
	return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void
pass_on(int number, siginfo_t *info, ucontext_t *context)
{
	struct mon_os_guard guard;
	struct sigaction action;
	sigset_t mask;

	if (!mon_enter(&guard))
		return;
	action = programs;
	if (((unsigned)action.sa_flags & SA_RESETHAND) != 0)
		programs.sa_handler = SIG_DFL;
	mon_leave(&guard);
	if (!is_handler(&action))
		return;
	mask = action.sa_mask;
	if ((action.sa_flags & SA_NODEFER) == 0)
		sigaddset(&mask, number);
	sigorset(&mask, &mask, &context->uc_sigmask);
	mon_unix_set_mask(SIG_SETMASK, &mask, NULL);
	if ((action.sa_flags & SA_SIGINFO) != 0)
		action.sa_sigaction(number, info, context);
	else
		action.sa_handler(number);
}

static void
on_signal(int number, siginfo_t *info, void *context)
{
	if (!mon_linux_take_sample(info, context, mon_linux_is_unblocking()))
		pass_on(number, info, context);
}

/* A handler of the program's may want its signals to interrupt system calls. */
static void
install(void)
{
	struct sigaction action = {
	    .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};

	if (!is_handler(&programs) || (programs.sa_flags & SA_RESTART) != 0)
		action.sa_flags |= SA_RESTART;
	sigfillset(&action.sa_mask);
	real_sigaction(MON_SAMPLE_SIGNAL, &action, NULL);
}

void
mon_linux_claim_signal(void)
{
	if (claimed_by == 0) {
		real_sigaction(MON_SAMPLE_SIGNAL, NULL, &programs);
		install();
	}
	claimed_by = getpid();
}

bool
mon_linux_has_signal_alone(void)
{
	return claimed_by != 0 && !is_handler(&programs);
}

/* Looks the real function up now, while dlsym is safe. */
void
mon_linux_prepare_signals(void)
{
	real_sigaction(MON_SAMPLE_SIGNAL, NULL, NULL);
}

MON_PUBLIC int
sigaction(int number, const struct sigaction *restrict action,
    struct sigaction *restrict old)
{
	struct sigaction before, after;
	struct mon_os_guard guard;

	/* The child of a vfork has dispositions of its own, but no memory. */
	if (number != MON_SAMPLE_SIGNAL || claimed_by != getpid())
		return real_sigaction(number, action, old);
	if (action != NULL)
		after = *action;
	if (!mon_enter(&guard))
		return real_sigaction(number, action, old);
	before = programs;
	if (action != NULL) {
		programs = after;
		install();
		if (is_handler(&programs))
			mon_linux_show_mask(&guard.mask);
	}
	mon_leave(&guard);
	if (old != NULL)
		*old = before;
	return 0;
}

static sighandler_t
set_handler(int number, sighandler_t handler, unsigned flags)
{
	struct sigaction old,
	    action = {.sa_handler = handler, .sa_flags = (int)flags};

	if (handler == SIG_ERR) {
		errno = EINVAL;
		return SIG_ERR;
	}
	return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

/* libc's own signal does not call sigaction by that name. */
MON_PUBLIC sighandler_t
signal(int number, sighandler_t handler)
{
#ifdef __GLIBC__
	/* Its second name; only it knows what siginterrupt has been told. */
	if (number != MON_SAMPLE_SIGNAL)
		return ssignal(number, handler);
#endif
	return set_handler(number, handler, SA_RESTART);
}

#ifdef __GLIBC__
/* What signal is called in a program that asks for strict ISO C. */
MON_PUBLIC sighandler_t
__sysv_signal(int number, sighandler_t handler)
{
	return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}
#else
/* In a static link, only this brings in __sigaction. */
extern mon_function posix_spawn;
__attribute__((used)) static mon_function *const anchor = posix_spawn;
#endif
