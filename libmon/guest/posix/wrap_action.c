/*
 * SIGPROF kills by default, and daemons reset every signal or catch them all.
 * So the sampler keeps the signal, shows the program the disposition that it
 * chose, and applies that to each SIGPROF that is not the sampler's.
 */
#include <errno.h>
#include <pthread.h>

#include "entries/sample.h"
#include "guest/posix/posix.h"
#include "guest/unix/launch.h"

/* The names under which libc has it, for dlsym and in a static program. */
#if defined(__NetBSD__)
#define SIGACTION_SYMBOL "__sigaction_siginfo"
#define SIGACTION_TWIN __libc_sigaction14
#elif defined(__FreeBSD__) /* its _sigaction would pass libthr by */
#define SIGACTION_SYMBOL "sigaction"
#define SIGACTION_TWIN __libc_sigaction
#elif defined(__linux__)
#define SIGACTION_SYMBOL "sigaction"
#define SIGACTION_TWIN __sigaction
#else
#define SIGACTION_SYMBOL "sigaction"
#define SIGACTION_TWIN _sigaction
#endif

typedef int action_function(int, const struct sigaction *, struct sigaction *);
typedef void handler_function(int);

extern mon_function SIGACTION_TWIN __attribute__((weak));

static mon_function *real_signal; /* NULL in a static program */
static struct sigaction programs;
static bool is_claimed;

static action_function *
real_sigaction(void)
{
	static mon_function *cache;

	return (action_function *)mon_unix_wrapped(
	    &cache, SIGACTION_SYMBOL, SIGACTION_TWIN);
}

void
mon_posix_prepare_signals(void)
{
	real_sigaction();
	mon_unix_wrapped(&real_signal, "signal", NULL);
}

static void
pass_to_program(siginfo_t *info, void *context)
{
	const struct sigaction action = programs;
	sigset_t mask = ((ucontext_t *)context)->uc_sigmask;

	if (action.sa_handler == SIG_IGN)
		return;
	if (action.sa_handler == SIG_DFL) {
		real_sigaction()(SIGPROF, &action, NULL);
		raise(SIGPROF);
		return;
	}
	if ((action.sa_flags & (int)SA_RESETHAND) != 0)
		programs = (struct sigaction){.sa_handler = SIG_DFL};
	if ((action.sa_flags & SA_NODEFER) == 0)
		sigaddset(&mask, SIGPROF);
	for (int number = 1; number < NSIG; number++)
		if (sigismember(&action.sa_mask, number) == 1)
			sigaddset(&mask, number);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	if ((action.sa_flags & SA_SIGINFO) != 0)
		action.sa_sigaction(SIGPROF, info, context);
	else
		action.sa_handler(SIGPROF);
}

/*
 * Only kill() and its kin name a sender.  illumos gives a tick no info, and
 * OpenBSD gives it SI_USER with no pid.
 */
static bool
is_tick(const siginfo_t *info)
{
	if (info == NULL)
		return true;
#if defined(SI_TKILL)
	if (info->si_code == SI_TKILL)
		return false;
#elif defined(SI_LWP)
	if (info->si_code == SI_LWP)
		return false;
#endif
	if (info->si_code == SI_USER)
		return info->si_pid == 0;
	return info->si_code != SI_QUEUE;
}

static void
on_signal(int number, siginfo_t *info, void *context)
{
	const int saved_errno = errno;
	/* A last tick may come after the sampler has stopped its timer. */
	const bool is_programs = !is_tick(info) ||
	    (programs.sa_handler != SIG_DFL && mon_posix_program_has_timer());

	(void)number;
	/* NetBSD may give the tick to any thread, not to the one that ran. */
	if (is_tick(info) && !mon_posix_was_asleep(context))
		mon_take_sample(
		    context, (struct mon_signal){false, MON_ON_TIME});
	errno = saved_errno;
	if (is_programs)
		pass_to_program(info, context);
}

static bool
install(struct sigaction *old)
{
	struct sigaction action = {.sa_sigaction = on_signal,
	    .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};

	sigfillset(&action.sa_mask);
	return real_sigaction()(SIGPROF, &action, old) == 0;
}

void
mon_claim_signal(void)
{
	if (!is_claimed)
		is_claimed = install(&programs);
}

enum {
	STOPPED_TIMER = 1,
	IGNORED_SIGNAL = 2
};

/*
 * ITIMER_PROF survives exec, but its handler does not, so the first tick would
 * kill the new program.  Ignoring the signal discards one that is pending.
 */
unsigned
mon_unix_yield_signal(bool is_exec)
{
	const struct sigaction ignore = {.sa_handler = SIG_IGN};
	const bool stops = is_exec && mon_posix_owns_timer();
	const bool discards =
	    is_exec && is_claimed && !mon_posix_program_has_timer();
	const bool ignores = is_claimed && programs.sa_handler == SIG_IGN;

	if (stops)
		mon_posix_stop_timer();
	if (discards || ignores)
		real_sigaction()(SIGPROF, &ignore, NULL);
	if (discards && !ignores)
		install(NULL);
	return (stops ? STOPPED_TIMER : 0U) | (ignores ? IGNORED_SIGNAL : 0U);
}

void
mon_unix_retake_signal(unsigned changes)
{
	if ((changes & IGNORED_SIGNAL) != 0)
		install(NULL);
	if ((changes & STOPPED_TIMER) != 0)
		mon_posix_start_timer();
}

static int
change_action(int number, const struct sigaction *action, struct sigaction *old)
{
	struct mon_os_guard guard;
	struct sigaction wanted, before;

	if (number != SIGPROF || !is_claimed)
		return real_sigaction()(number, action, old);
	if (action != NULL)
		wanted = *action;
	if (!mon_enter(&guard)) {
		errno = EINVAL;
		return -1;
	}
	before = programs;
	if (action != NULL)
		programs = wanted;
	mon_leave(&guard);
	if (old != NULL)
		*old = before;
	return 0;
}

MON_PUBLIC int
sigaction(int number, const struct sigaction *restrict action,
    struct sigaction *restrict old)
{
	return change_action(number, action, old);
}

MON_PUBLIC handler_function *
signal(int number, handler_function *handler)
{
	struct sigaction action = {.sa_handler = handler,
			     .sa_flags = SA_RESTART},
			 old;

	if (number != SIGPROF && real_signal != NULL)
		return ((handler_function * (*)(int, handler_function *))
			real_signal)(number, handler);
#ifdef __sun /* where a handler serves only once, as in System V */
	action.sa_flags = SA_RESETHAND | SA_NODEFER;
#endif
	return change_action(number, &action, &old) == 0 ? old.sa_handler :
							   SIG_ERR;
}

#ifdef SIG_HOLD
/* libc's own would reach the kernel without passing through here. */
MON_PUBLIC handler_function *
sigset(int number, handler_function *handler)
{
	const struct sigaction action = {.sa_handler = handler};
	const bool holds = handler == SIG_HOLD;
	struct sigaction old;
	sigset_t one, mask;

	sigemptyset(&one);
	if (sigaddset(&one, number) != 0 ||
	    change_action(number, holds ? NULL : &action, &old) != 0)
		return SIG_ERR;
	pthread_sigmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &one, &mask);
	return sigismember(&mask, number) == 1 ? SIG_HOLD : old.sa_handler;
}
#endif
