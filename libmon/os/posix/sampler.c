/*
 * One timer on the CPU clock of the process.  Whichever thread gets its signal
 * is charged what its own clock has gained, so a sleeper is charged nothing.
 */
#include <errno.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"
#include "recording.h"
#include "sample.h"

static struct sigaction programs; /* as it was when we took the signal */
static int taken_signal;
static uint64_t period_ns;
static size_t armed_count;
static pid_t armed_in;

static void
take_sample(const ucontext_t *context)
{
	static struct mon_stack stack;
	const struct mon_registers registers = mon_machine_registers(context);
	const uint64_t now = mon_unix_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	const struct mon_module *module = mon_module_at(registers.pc);
	struct mon_track *track = mon_track_self();
	uint64_t ns;

	if (track == NULL || track->state != MON_TRACK_RUNNING)
		return;
	ns = now - track->timer.last_cpu_ns;
	if (track->timer.last_cpu_ns == 0 && ns > period_ns)
		ns = period_ns;
	track->timer.last_cpu_ns = now;
	stack.depth = 2;
	stack.frames[0] = (struct mon_stack_frame){
	    registers.pc, module ? module->number : 0, MON_PC};
	stack.frames[1] = (struct mon_stack_frame){.kind = MON_GAP};
	mon_sample(track, &stack, registers.sp + MON_MACHINE_CFA_BIAS, ns);
}

static void
on_signal(int number, siginfo_t *info, void *context)
{
	struct mon_os_guard guard;

	if (number == SIGPROF || info->si_code == SI_TIMER) {
		if (!mon_enter(&guard))
			return;
		if (mon_has_started())
			take_sample(context);
		mon_leave(&guard);
	} else if ((programs.sa_flags & SA_SIGINFO) != 0) {
		programs.sa_sigaction(number, info, context);
	} else if (programs.sa_handler != SIG_DFL &&
	    programs.sa_handler != SIG_IGN) {
		programs.sa_handler(number);
	}
}

static void
take_signal(int number)
{
	struct sigaction action = {.sa_sigaction = on_signal,
	    .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};

	sigfillset(&action.sa_mask);
	if (taken_signal != number)
		sigaction(number, &action, &programs);
	taken_signal = number;
}

/* The last resort: its signal is fatal to a program that resets it or execs. */
static bool
set_interval_timer(uint64_t ns)
{
	const struct timeval period = {(time_t)(ns / MON_SECOND_NS),
	    (suseconds_t)(ns % MON_SECOND_NS / 1000)};

	take_signal(SIGPROF);
	return setitimer(
		   ITIMER_PROF, &(struct itimerval){period, period}, NULL) == 0;
}

#if _POSIX_TIMERS > 0
static timer_t process_timer;

static bool
start_timer(void)
{
	struct sigevent event = {
	    .sigev_notify = SIGEV_SIGNAL, .sigev_signo = MON_SAMPLE_SIGNAL};
	const struct timespec period = {(time_t)(period_ns / MON_SECOND_NS),
	    (long)(period_ns % MON_SECOND_NS)};

	if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &process_timer) != 0)
		return (errno == EINVAL || errno == ENOTSUP) &&
		    set_interval_timer(period_ns);
	take_signal(MON_SAMPLE_SIGNAL);
	return timer_settime(process_timer, 0,
		   &(struct itimerspec){period, period}, NULL) == 0;
}

static void
stop_timer(void)
{
	if (taken_signal == SIGPROF)
		set_interval_timer(0);
	else
		timer_delete(process_timer);
}
#else
static bool
start_timer(void)
{
	return set_interval_timer(period_ns);
}

static void
stop_timer(void)
{
	set_interval_timer(0);
}
#endif

enum mon_os_rate
mon_os_arm(struct mon_os_timer *timer, uint64_t thread_id, uint32_t hz)
{
	(void)thread_id;
	if (armed_in != getpid())
		armed_count = 0;
	armed_in = getpid();
	period_ns = MON_SECOND_NS / (hz != 0 ? hz : MON_DEFAULT_HZ);
	if (armed_count == 0 && !start_timer())
		return MON_OS_NO_TIMER;
	*timer = (struct mon_os_timer){.is_armed = true};
	armed_count++;
	return hz > MON_DEFAULT_HZ ? MON_OS_SLOWER : MON_OS_AS_ASKED;
}

void
mon_os_disarm(struct mon_os_timer *timer)
{
	if (timer->is_armed && --armed_count == 0)
		stop_timer();
	timer->is_armed = false;
}
