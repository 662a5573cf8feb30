/* A timer on each thread's CPU clock, which signals that thread alone. */
#include <sys/resource.h>

#include "entries.h"
#include "os/linux/linux.h"

struct kernel_event {
	union sigval value;
	int signal, how, thread;
	char padding[64];
};

/* The kernel's struct rusage, which libc's no longer is on every CPU. */
struct kernel_usage {
	unsigned long unused[16], sleeps, preemptions;
};

/* A thread's three CPU clocks.  The first two may move only on the tick. */
enum thread_clock {
	TICKED_CLOCK,
	TICKED_USER_CLOCK,
	EXACT_CLOCK
};

/* Its address also marks the signals of our timers. */
static uint64_t tick_ns;

/* The kernel's encoding, which pthread_getcpuclockid would give. */
static clockid_t
clock_of(const struct mon_os_timer *timer, enum thread_clock which)
{
	return (clockid_t)(~(uint32_t)timer->thread << 3 | 4 | which);
}

struct mon_clocks
mon_os_read_clocks(const struct mon_os_timer *timer, unsigned readings)
{
	struct mon_clocks clocks = {.wall_ns = mon_os_monotonic_ns(),
	    .cpu_ns = mon_unix_clock_ns(clock_of(timer, EXACT_CLOCK))};
	struct kernel_usage usage = {.sleeps = 0};

	if ((readings & MON_READ_TICKED) != 0) {
		clocks.ticked_ns =
		    mon_unix_clock_ns(clock_of(timer, TICKED_CLOCK));
		clocks.ticked_user_ns =
		    mon_unix_clock_ns(clock_of(timer, TICKED_USER_CLOCK));
	}
	if ((readings & MON_READ_SWITCHES) != 0) {
		MON_CALL(getrusage, RUSAGE_THREAD, &usage);
		clocks.sleeps = usage.sleeps;
		clocks.preemptions = usage.preemptions;
	}
	return clocks;
}

uint64_t
mon_os_tick_ns(void)
{
	struct mon_kernel_time tick = {0, MON_SECOND_NS / MON_DEFAULT_HZ};

	if (tick_ns == 0) {
		MON_CALL(clock_getres, CLOCK_MONOTONIC_COARSE, &tick);
		tick_ns = (uint64_t)tick.nanoseconds;
	}
	return tick_ns;
}

/* The system call, because libc's timer_create may call malloc. */
bool
mon_os_open_timer(struct mon_os_timer *timer, uint64_t thread_id,
    uint64_t period_ns, struct mon_clocks *clocks)
{
	const struct kernel_event event = {.value.sival_ptr = &tick_ns,
	    .signal = MON_SAMPLE_SIGNAL,
	    .how = SIGEV_THREAD_ID,
	    .thread = (pid_t)thread_id};

	(void)period_ns;
	mon_claim_signal();
	*timer = (struct mon_os_timer){.thread = event.thread};
	if (MON_CALL(timer_create, clock_of(timer, EXACT_CLOCK), &event,
		&timer->timer) != 0)
		return false;
	*clocks = mon_os_read_clocks(timer,
	    thread_id == mon_os_thread_id() ? MON_READ_ALL : MON_READ_TICKED);
	return true;
}

void
mon_os_close_timer(struct mon_os_timer *timer)
{
	MON_CALL(timer_delete, timer->timer);
}

static struct mon_kernel_time
kernel_time(uint64_t ns)
{
	return (struct mon_kernel_time){
	    (long)(ns / MON_SECOND_NS), (long)(ns % MON_SECOND_NS)};
}

uint64_t
mon_os_set_timer(
    const struct mon_os_timer *timer, uint64_t first_ns, uint64_t interval_ns)
{
	const struct mon_kernel_time times[] = {
	    kernel_time(interval_ns), kernel_time(first_ns)};
	struct mon_kernel_time old[] = {{0, 0}, {0, 0}};

	MON_CALL(timer_settime, timer->timer, 0, times, old);
	return (uint64_t)old[1].seconds * MON_SECOND_NS +
	    (uint64_t)old[1].nanoseconds;
}

bool
mon_os_is_first_thread(const struct mon_os_timer *timer)
{
	return timer->thread == mon_fork_page.pid &&
	    mon_linux_is_first_process();
}

bool
mon_linux_is_sample(const siginfo_t *info)
{
	if (info->si_code == SI_TIMER)
		return info->si_value.sival_ptr == &tick_ns;
	return info->si_code == POLL_IN && mon_linux_has_used_events();
}
