/*
 * A timer on each thread's CPU clock.  The kernel looks at such timers only on
 * its tick, and signals a thread as it returns to user mode: system time is
 * seen, and no sleeper is woken.  Faster rates need a perf event.
 */
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"
#include "os/linux/linux.h"
#include "recording.h"

/* The system calls, because libc's timer_create may call malloc. */
struct kernel_event {
	union sigval value;
	int signal, how, thread;
	char padding[64];
};

struct kernel_time {
	long seconds, nanoseconds;
};

enum {
	/* What a signal may cost in a virtual machine, blind all the while. */
	DELIVERY_NS = 100000
};

static uint64_t tick_ns;
static bool uses_events;

/* The kernel's encoding, which pthread_getcpuclockid would give. */
static clockid_t
cpu_clock_of(pid_t thread)
{
	return (clockid_t)(~(uint32_t)thread << 3 | 6);
}

/* It first expires at once, or threads that live less than a period hide. */
static bool
start_timer(struct mon_os_timer *timer, pid_t thread)
{
	const struct kernel_event event = {.value.sival_ptr = &tick_ns,
	    .signal = MON_SAMPLE_SIGNAL,
	    .how = SIGEV_THREAD_ID,
	    .thread = thread};
	const struct kernel_time times[] = {
	    {(long)(timer->period_ns / MON_SECOND_NS),
		(long)(timer->period_ns % MON_SECOND_NS)},
	    {0, 1}};

	timer->has_timer = syscall(SYS_timer_create, cpu_clock_of(thread),
			       &event, &timer->timer) == 0;
	return timer->has_timer &&
	    syscall(SYS_timer_settime, timer->timer, 0, times, NULL) == 0;
}

enum mon_os_rate
mon_os_arm(struct mon_os_timer *timer, uint64_t thread_id, uint32_t hz)
{
	bool is_fast;

	if (tick_ns == 0) {
		struct timespec tick = {0, MON_SECOND_NS / MON_DEFAULT_HZ};

		clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
		tick_ns = (uint64_t)tick.tv_nsec;
	}
	mon_linux_claim_signal();
	*timer = (struct mon_os_timer){
	    .period_ns = MON_SECOND_NS / (hz != 0 ? hz : MON_DEFAULT_HZ)};
	is_fast = hz != 0 && timer->period_ns < tick_ns;
	if (is_fast) {
		uses_events = true;
		timer->event =
		    mon_linux_open_event((pid_t)thread_id, timer->period_ns);
		if (timer->event != NULL)
			return MON_OS_USER_ONLY;
	}
	if (!start_timer(timer, (pid_t)thread_id))
		return MON_OS_NO_TIMER;
	return is_fast ? MON_OS_SLOWER : MON_OS_AS_ASKED;
}

void
mon_os_disarm(struct mon_os_timer *timer)
{
	if (timer->has_timer)
		syscall(SYS_timer_delete, timer->timer);
	if (timer->event != NULL)
		mon_os_unmap(timer->event, mon_os_page_size());
	timer->has_timer = false;
	timer->event = NULL;
}

/*
 * The CPU time that a sample stands for.  A long gap belongs here if it was
 * one system call; but not if the signal was blocked, nor if the sampler is
 * blind to system calls.  The rest of such a gap stays unsampled.
 */
static uint64_t
weigh(struct mon_os_timer *timer, bool was_held_back)
{
	const uint64_t now = mon_unix_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	const uint64_t before = timer->last_cpu_ns, gap = now - before;
	const uint64_t least = timer->event ? timer->period_ns : tick_ns;
	const uint64_t usual =
	    timer->period_ns > least ? timer->period_ns : least;

	timer->last_cpu_ns = now;
	if (before == 0)
		return least;
	if (gap > 2 * usual + DELIVERY_NS &&
	    (timer->event != NULL || was_held_back))
		return usual;
	return gap;
}

/* A sample that takes longer than the period must not starve the thread. */
static bool
is_too_soon(const struct mon_os_timer *timer)
{
	return timer->event != NULL &&
	    mon_os_monotonic_ns() - timer->last_end_ns < timer->period_ns / 4;
}

bool
mon_linux_take_sample(
    const siginfo_t *info, const ucontext_t *context, bool was_held_back)
{
	static struct mon_stack stack;
	struct mon_os_guard guard;
	struct mon_track *track;

	if (info->si_code == SI_TIMER ?
		info->si_value.sival_ptr != &tick_ns :
		info->si_code != POLL_IN || !uses_events)
		return false;
	if (!mon_enter(&guard))
		return true;
	if (mon_has_started() && (track = mon_track_self()) != NULL &&
	    track->state == MON_TRACK_RUNNING && !is_too_soon(&track->timer)) {
		uint64_t ns = weigh(&track->timer, was_held_back);

		if (mon_wants_stack())
			mon_linux_unwind(context, &stack);
		mon_sample(track, &stack,
		    mon_machine_registers(context).sp + MON_MACHINE_CFA_BIAS,
		    ns);
		track->timer.last_end_ns = mon_os_monotonic_ns();
	}
	mon_leave(&guard);
	return true;
}
