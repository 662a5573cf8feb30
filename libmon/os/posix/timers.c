/*
 * ITIMER_PROF, the only timer of CPU time that the BSDs and illumos all have.
 * Whichever thread gets its signal is charged what its own clock has gained, so
 * a sleeper is charged nothing.
 */
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "entries.h"
#include "os/posix/posix.h"

static uint64_t shared_period_ns;
static struct timeval interval; /* as the kernel reports it */
static size_t armed_count;
static pid_t armed_in;

static struct timeval
current_interval(void)
{
	struct itimerval timer = {{0, 0}, {0, 0}};

	getitimer(ITIMER_PROF, &timer);
	return timer.it_interval;
}

bool
mon_posix_owns_timer(void)
{
	const struct timeval current = current_interval();

	return timerisset(&current) && timercmp(&current, &interval, ==);
}

/* A timer that is not running, although the sampler started it, ran once. */
bool
mon_posix_program_has_timer(void)
{
	const struct timeval current = current_interval();

	return timerisset(&current) ? !mon_posix_owns_timer() : armed_count > 0;
}

/* One microsecond less makes an interval that no program would choose. */
bool
mon_posix_start_timer(void)
{
	const uint64_t microseconds = shared_period_ns / 1000 - 1;
	const struct timeval period = {(time_t)(microseconds / 1000000),
	    (suseconds_t)(microseconds % 1000000)};

	if (setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL) !=
	    0)
		return false;
	interval = current_interval();
	return true;
}

void
mon_posix_stop_timer(void)
{
	setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
}

static bool
is_running(void)
{
	struct itimerval timer;

	return getitimer(ITIMER_PROF, &timer) == 0 &&
	    timerisset(&timer.it_value);
}

/*
 * If the program runs the timer for itself, its ticks serve both.  On illumos
 * each thread has its own, so a new thread finds it stopped and starts it.
 */
bool
mon_os_open_timer(struct mon_os_timer *timer, uint64_t thread_id,
    uint64_t period_ns, struct mon_clocks *clocks)
{
	(void)timer, (void)thread_id, (void)clocks;
	if (armed_in != getpid())
		armed_count = 0;
	armed_in = getpid();
	shared_period_ns = period_ns;
	mon_claim_signal();
	if (!is_running() && !mon_posix_start_timer())
		return false;
	armed_count++;
	return true;
}

void
mon_os_close_timer(struct mon_os_timer *timer)
{
	(void)timer;
	if (--armed_count == 0 && mon_posix_owns_timer())
		mon_posix_stop_timer();
}

/* POSIX has no way to ask. */
uint64_t
mon_os_tick_ns(void)
{
	return MON_SECOND_NS / MON_DEFAULT_HZ;
}

/* These are always the caller's. */
struct mon_clocks
mon_os_read_clocks(const struct mon_os_timer *timer, unsigned readings)
{
	(void)timer, (void)readings;
	return (struct mon_clocks){.wall_ns = mon_os_monotonic_ns(),
	    .cpu_ns = mon_unix_clock_ns(CLOCK_THREAD_CPUTIME_ID)};
}
