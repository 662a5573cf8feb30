/*
 * Shares SIGBUS with the program.  The live file raises it if it is truncated,
 * or if a disk that copies on write is full, and that must not end the program.
 */
#include "guest/linux/linux.h"
#include "storage/arena.h"

enum {
	MEMORY_WENT_BAD = 5 /* BUS_MCEERR_AO, which no instruction repeats */
};

static struct sigaction programs;
static bool is_claimed;

static void on_fault(int number, siginfo_t *info, void *context);

/* An ignored one stays so, for exec to pass on. */
static void
install(void)
{
	struct sigaction action = programs;

	if (programs.sa_handler == SIG_DFL)
		action.sa_flags = SA_RESTART;
	if (programs.sa_handler != SIG_IGN) {
		action.sa_sigaction = on_fault;
		action.sa_flags |= (int)SA_SIGINFO;
		action.sa_flags &= ~(int)SA_RESETHAND;
	}
	mon_linux_real_sigaction(SIGBUS, &action, NULL);
}

struct fault {
	const siginfo_t *info;
	bool is_ours;
};

static void
rescue(void *argument)
{
	struct fault *fault = argument;
	const int saved_errno = errno;

	fault->is_ours = fault->info->si_code == BUS_ADRERR &&
	    mon_arena_rescue((uintptr_t)fault->info->si_addr);
	errno = saved_errno;
}

/* For the default, the signal comes again as this returns, and kills. */
static void
on_fault(int number, siginfo_t *info, void *context)
{
	mon_handler *const handler = programs.sa_sigaction;
	struct fault fault = {info, false};

	mon_os_aside(rescue, &fault);
	if (fault.is_ours || programs.sa_handler == SIG_IGN)
		return;
	if (programs.sa_handler == SIG_DFL) {
		mon_linux_real_sigaction(SIGBUS, &programs, NULL);
		if (info->si_code <= 0 || info->si_code == MEMORY_WENT_BAD)
			MON_CALL(rt_tgsigqueueinfo, mon_sys_getpid(),
			    mon_os_thread_id(), SIGBUS, info);
		return;
	}
	if ((programs.sa_flags & (int)SA_RESETHAND) != 0)
		programs.sa_handler = SIG_DFL;
	if ((programs.sa_flags & (int)SA_ONSTACK) != 0)
		mon_linux_call_handler(handler, true, number, info, context);
	else
		handler(number, info, context);
}

void
mon_linux_claim_faults(void)
{
	mon_linux_real_sigaction(SIGBUS, NULL, &programs);
	install();
	is_claimed = true;
}

struct change {
	const struct sigaction *action;
	struct sigaction *old;
};

/* A child of vfork shares its parent's memory, but not its dispositions. */
static void
change_action(void *argument)
{
	const struct change *change = argument;
	struct sigaction action, old;
	struct mon_os_guard guard;
	const bool is_locked = mon_enter(&guard);

	if (change->action != NULL)
		action = *change->action;
	mon_linux_real_sigaction(SIGBUS, NULL, &old);
	if (old.sa_sigaction == on_fault)
		old = programs;
	if (change->action != NULL && action.sa_sigaction != on_fault) {
		if (mon_linux_is_own_process()) {
			programs = action;
			install();
		} else {
			mon_linux_real_sigaction(SIGBUS, &action, NULL);
		}
	}
	if (change->old != NULL)
		*change->old = old;
	if (is_locked)
		mon_leave(&guard);
}

bool
mon_linux_set_fault_action(
    const struct sigaction *action, struct sigaction *old)
{
	if (is_claimed)
		mon_os_aside(change_action, &(struct change){action, old});
	return is_claimed;
}
