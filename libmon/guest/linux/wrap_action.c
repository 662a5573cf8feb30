/*
 * Shares the sample signal with the program.  Whatever disposition it sets is
 * kept here, read back from here, and applied to the signals that are not ours.
 *
 * Its handlers of other signals are installed as they are, except that those
 * with SA_ONSTACK or a blanket mask go through a relay; see wrap_stack.c and
 * wrap_mask.c.
 */
#include "guest/linux/linux.h"

typedef int action_function(int, const struct sigaction *, struct sigaction *);

/* Every libc but a shared musl has this second name. */
extern mon_function __sigaction __attribute__((weak));

static struct sigaction programs;
static bool is_claimed;
static int ignoring_threads; /* that are starting a program */
static mon_handler *volatile relayed[NSIG];

int
mon_linux_real_sigaction(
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

static bool
has_flag(const struct sigaction *action, unsigned flag)
{
	return ((unsigned)action->sa_flags & flag) != 0;
}

struct passing {
	mon_handler *handler;
	mon_mask mask;
	bool is_on_stack;
};

static void
take_disposition(void *argument)
{
	struct passing *passing = argument;
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	if (is_handler(&programs)) {
		*passing = (struct passing){programs.sa_sigaction,
		    mon_mask_of(&programs.sa_mask),
		    has_flag(&programs, SA_ONSTACK)};
		if (!has_flag(&programs, SA_NODEFER))
			passing->mask |= MON_SAMPLE_BIT;
		if (has_flag(&programs, SA_RESETHAND))
			programs.sa_handler = SIG_DFL;
	}
	mon_leave(&guard);
}

/* Like the kernel, this gives three arguments to a handler of either kind. */
static void
pass_on(int number, siginfo_t *info, ucontext_t *context)
{
	struct passing passing = {NULL, 0, false};

	mon_os_aside(take_disposition, &passing);
	if (passing.handler == NULL)
		return;
	mon_change_mask(SIG_SETMASK,
	    passing.mask | mon_mask_of(&context->uc_sigmask), NULL);
	mon_linux_call_handler(
	    passing.handler, passing.is_on_stack, number, info, context);
}

static void
on_signal(int number, siginfo_t *info, void *context)
{
	if (mon_linux_is_sample(info)) {
		mon_linux_take_sample(info, context);
		mon_linux_reclaim_stack_after(context);
	} else if (!mon_linux_hold_back(info, context)) {
		pass_on(number, info, context);
	}
}

/* A handler of the program's may want its signals to interrupt system calls. */
static void
install(void)
{
	struct sigaction action = {
	    .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};

	/*
	 * Under valgrind samples use the thread's own stack.  With this flag
	 * valgrind would kill the program instead of growing that stack.
	 */
	if (!mon_is_under_valgrind() ||
	    (is_handler(&programs) && has_flag(&programs, SA_ONSTACK)))
		action.sa_flags |= (int)SA_ONSTACK;
	if (!is_handler(&programs) || has_flag(&programs, SA_RESTART))
		action.sa_flags |= (int)SA_RESTART;
	mon_put_mask(&action.sa_mask, MON_HELD_SIGNALS);
	mon_linux_real_sigaction(MON_SAMPLE_SIGNAL, &action, NULL);
}

void
mon_claim_signal(void)
{
	static pid_t claimant;
	const bool is_new_process = claimant != mon_fork_page.pid;

	if (!is_claimed) {
		mon_linux_real_sigaction(MON_SAMPLE_SIGNAL, NULL, &programs);
		mon_linux_claim_faults();
	}
	/* A child has none of the threads that were having it ignored. */
	if (!is_claimed || (is_new_process && ignoring_threads > 0)) {
		ignoring_threads = 0;
		install();
	}
	claimant = mon_fork_page.pid;
	is_claimed = true;
}

bool
mon_linux_has_signal_alone(void)
{
	return is_claimed && !is_handler(&programs);
}

bool
mon_linux_has_signal(void)
{
	return is_claimed;
}

/* A child of vfork has its own dispositions, and may have changed this one. */
static void
begin_ignoring(void *result)
{
	struct mon_os_guard guard;
	struct sigaction current;

	if (!mon_enter(&guard))
		return;
	mon_linux_real_sigaction(MON_SAMPLE_SIGNAL, NULL, &current);
	if (programs.sa_handler == SIG_IGN &&
	    (mon_linux_is_own_process() || current.sa_sigaction == on_signal)) {
		mon_linux_real_sigaction(MON_SAMPLE_SIGNAL, &programs, NULL);
		ignoring_threads += mon_linux_is_own_process();
		*(bool *)result = true;
	}
	mon_leave(&guard);
}

bool
mon_linux_ignore_in_earnest(void)
{
	bool ignores = false;

	if (is_claimed && programs.sa_handler == SIG_IGN)
		mon_os_aside(begin_ignoring, &ignores);
	return ignores;
}

static void
end_ignoring(void)
{
	if (mon_linux_is_own_process() && --ignoring_threads == 0)
		install();
}

void
mon_linux_stop_ignoring(void)
{
	mon_unix_call_locked(end_ignoring);
}

void
mon_linux_prepare_signals(void)
{
	mon_linux_real_sigaction(MON_SAMPLE_SIGNAL, NULL, NULL);
}

struct change {
	const struct sigaction *action;
	struct sigaction *old;
	int result;
};

/*
 * A child of vfork shares its parent's memory but not its dispositions, so it
 * must not change the one that we keep for the program.
 */
static void
change_sample_action(void *argument)
{
	struct change *change = argument;
	struct sigaction action, old;
	struct mon_os_guard guard;
	bool is_shared = false;

	if (change->action != NULL)
		action = *change->action;
	if (mon_enter(&guard)) {
		is_shared = is_claimed && mon_linux_is_own_process();
		old = programs;
		if (is_shared && change->action != NULL) {
			programs = action;
			install();
		}
		mon_leave(&guard);
	}
	if (!is_shared)
		change->result = mon_linux_real_sigaction(
		    MON_SAMPLE_SIGNAL, change->action ? &action : NULL, &old);
	if (change->old != NULL)
		*change->old = old.sa_sigaction == on_signal ? programs : old;
}

static int
set_sample_action(const struct sigaction *action, struct sigaction *old)
{
	struct change change = {action, old, 0};

	mon_os_aside(change_sample_action, &change);
	/* With a handler, a blanket mask must block the signal in earnest. */
	if (mon_linux_lets_through() && !mon_linux_has_signal_alone())
		mon_linux_change_mask(
		    SIG_SETMASK, mon_linux_change_mask(SIG_BLOCK, 0));
	return change.result;
}

static void
relay_to_stack(int number, siginfo_t *info, void *context)
{
	mon_linux_call_handler(relayed[number], true, number, info, context);
}

/* This ends in a tail call, so the handler finds the frames that it expects. */
static void
relay_sampled(int number, siginfo_t *info, void *context)
{
	mon_linux_sample_handler();
	relayed[number](number, info, context);
}

static bool
is_relay(const struct sigaction *action)
{
	return action->sa_sigaction == relay_to_stack ||
	    action->sa_sigaction == relay_sampled;
}

/* NULL if it needs none. */
static mon_handler *
relay_for(const struct sigaction *action)
{
	if (action == NULL || !is_handler(action) || is_relay(action))
		return NULL;
	if (has_flag(action, SA_ONSTACK))
		return relay_to_stack;
	return mon_linux_hides_samples(mon_mask_of(&action->sa_mask)) ?
	    relay_sampled :
	    NULL;
}

static __attribute__((noinline)) int
set_relayed_action(
    int number, const struct sigaction *action, struct sigaction *old)
{
	struct sigaction through_relay = *action;

	relayed[number] = action->sa_sigaction;
	through_relay.sa_sigaction = relay_for(action);
	return mon_linux_real_sigaction(number, &through_relay, old);
}

int
mon_linux_set_action(
    int number, const struct sigaction *action, struct sigaction *old)
{
	mon_handler *earlier;
	int result;

	if (number == MON_SAMPLE_SIGNAL)
		return set_sample_action(action, old);
	if (number == SIGBUS && mon_linux_set_fault_action(action, old))
		return 0;
	if (number <= 0 || number >= NSIG || number == SIGBUS)
		return mon_linux_real_sigaction(number, action, old);
	earlier = relayed[number];
	if (relay_for(action) != NULL)
		result = set_relayed_action(number, action, old);
	else
		result = mon_linux_real_sigaction(number, action, old);
	if (result == 0 && old != NULL && is_relay(old))
		old->sa_sigaction = earlier;
	return result;
}

MON_PUBLIC int
sigaction(int number, const struct sigaction *restrict action,
    struct sigaction *restrict old)
{
	MON_COUNT_WRAPPED();
	return mon_linux_set_action(number, action, old);
}

#ifndef __GLIBC__
/* In a static link, only this brings in __sigaction. */
extern mon_function posix_spawn;
__attribute__((used)) static mon_function *const anchor = posix_spawn;
#endif
