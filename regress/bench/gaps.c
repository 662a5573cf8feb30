/*
 * gaps [event]
 *
 * Watches the clock for half a second, 30 frames deep, and prints the
 * percentage of that time which interruptions took.  This sees a sampler's cost
 * far more finely than the total time does.  Long gaps are other programs'
 * turns, and are left out.  With "event", a perf event signals a handler that
 * does nothing.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
	LEAST_GAP_NS = 600,
	MOST_GAP_NS = 200000,
	WATCH_NS = 500000000,
	PERIOD_NS = 4054794 /* as libmon's, which keeps off the tick */
};

static long
now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void
watch(void)
{
	long watched = 0, lost = 0;

	for (long before = now_ns(), gap; watched < WATCH_NS; before += gap) {
		gap = now_ns() - before;
		watched += gap < MOST_GAP_NS ? gap : 0;
		lost += gap < MOST_GAP_NS && gap > LEAST_GAP_NS ? gap : 0;
	}
	printf("%f\n", 100 * (double)lost / (double)watched);
}

static __attribute__((noinline)) void
descend(int depth) /* NOLINT(misc-no-recursion) */
{
	if (depth > 0)
		descend(depth - 1);
	else
		watch();
	__asm__ volatile("");
}

static void
do_nothing(int number)
{
	(void)number;
}

static void
open_event(void)
{
	struct perf_event_attr attributes = {.type = PERF_TYPE_SOFTWARE,
	    .size = sizeof(attributes),
	    .config = PERF_COUNT_SW_TASK_CLOCK,
	    .sample_period = PERIOD_NS,
	    .exclude_kernel = 1};
	const int event =
	    (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);

	signal(SIGIO, do_nothing);
	if (event < 0 || fcntl(event, F_SETOWN, getpid()) != 0 ||
	    fcntl(event, F_SETFL, O_ASYNC) != 0)
		err(1, "perf event");
}

int
main(int argc, char **argv)
{
	(void)argv;
	if (argc > 1)
		open_event();
	descend(30);
	return 0;
}
