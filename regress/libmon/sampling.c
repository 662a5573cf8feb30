/* Ways to spend time. */
#include "scenario.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static void
leaf(void)
{
}

static void
heavy(long ms)
{
	spin(ms);
}

static void
light(long ms)
{
	spin(ms);
}

/* split MS: three parts to one.  Prints heavy's share of the elapsed time. */
static void
split(void)
{
	const long part = number(arguments[0]) / 4;
	double start, middle;

	start = seconds(CLOCK_MONOTONIC);
	heavy(3 * part);
	middle = seconds(CLOCK_MONOTONIC);
	light(part);
	printf("%f\n",
	    100 * (middle - start) / (seconds(CLOCK_MONOTONIC) - start));
}

static void
in_hook(void)
{
	SPEND_WHOLE (150)
		REPEAT (100000)
			leaf();
}

static void
in_kernel(long ms)
{
	static char block[1 << 20];
	const int zero = open("/dev/zero", O_RDONLY);

	SPEND_WHOLE (ms)
		CHECK(read(zero, block, sizeof(block)) > 0);
}

/* Prints the CPU time that it took. */
static void
mixture(void)
{
	const double start = seconds(CLOCK_PROCESS_CPUTIME_ID);

	heavy(200);
	in_hook();
	in_kernel(200);
	printf("%f\n", seconds(CLOCK_PROCESS_CPUTIME_ID) - start);
}

static void
waiting(void)
{
	light(20);
	nap(1200);
}

static void
cheap(void)
{
	heavy(30);
	REPEAT (29)
		heavy(0);
}

static void
costly(void)
{
	heavy(270);
}

static void
two_callers(void)
{
	cheap();
	costly();
}

static void
kernel_then_user(void)
{
	in_kernel(150);
	heavy(50);
}

HELPER void
spin_until(double end)
{
	while (seconds(CLOCK_MONOTONIC) < end)
		for (volatile int i = 0; i < 2000; i++)
			continue;
}

static void
first(double end)
{
	spin_until(end);
}

static void
second(double end)
{
	spin_until(end);
}

static void
third(double end)
{
	spin_until(end);
}

/* Returns the moment of a recent tick.  Any one may be seen late. */
HELPER double
await_tick(void)
{
	double coarse = seconds(CLOCK_MONOTONIC_COARSE), least_lag = 1;

	REPEAT (5) {
		const double before = coarse;
		double lag;

		while ((coarse = seconds(CLOCK_MONOTONIC_COARSE)) == before)
			continue;
		if ((lag = seconds(CLOCK_MONOTONIC) - coarse) < least_lag)
			least_lag = lag;
	}
	return coarse + least_lag;
}

HELPER double
tick_length(void)
{
	struct timespec tick;

	CHECK(clock_getres(CLOCK_MONOTONIC_COARSE, &tick) == 0);
	return (double)tick.tv_nsec / 1e9;
}

/* So that it wakes on time.  This takes privilege. */
HELPER void
ask_for_priority(void)
{
	const struct sched_param priority = {.sched_priority = 1};

	syscall(SYS_sched_setscheduler, 0, SCHED_FIFO, &priority);
}

HELPER void
sleep_until(double moment)
{
	struct timespec when = {.tv_sec = (time_t)moment};

	when.tv_nsec = (long)((moment - (double)when.tv_sec) * 1e9);
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &when, NULL);
}

/*
 * Three equal parts of a loop, which begins so many parts before a tick.  With
 * an argument, it is skipped unless the wake-ups were on time.
 */
static void
keep_step(double lead)
{
	const double part = 0.0008, tick = tick_length();
	const long rounds = 120;
	double start;
	long late = 0;

	ask_for_priority();
	start = await_tick() - lead * part;
	REPEAT (rounds) {
		start += 2 * tick * (tick < 0.004 ? 4 : 1);
		sleep_until(start);
		late += seconds(CLOCK_MONOTONIC) > start + part;
		first(seconds(CLOCK_MONOTONIC) + part);
		second(seconds(CLOCK_MONOTONIC) + part);
		third(seconds(CLOCK_MONOTONIC) + part);
	}
	if (arguments[0] != NULL && late > rounds / 10)
		skip("the machine is too busy to keep step with its tick");
}

static void
in_step(void)
{
	keep_step(1.5);
}

/* The last sample stands for all of the loop. */
static void
between_ticks(void)
{
	keep_step(4);
	heavy(20);
}

HELPER int
count_events(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[1024];
	int events = 0;

	CHECK(maps != NULL);
	while (fgets(line, sizeof(line), maps) != NULL)
		events += strstr(line, "[perf_event]") != NULL;
	fclose(maps);
	return events;
}

/*
 * Plays ping-pong with a child, which makes two switches a round.  The runtime
 * decides at a sample, which on a busy machine may take a while to come.
 */
static void
restless(void)
{
	int there[2], back[2];
	char ball = 0;

	printf("%d\n", count_events());
	CHECK(pipe(there) == 0 && pipe(back) == 0);
	if (fork() == 0) {
		close(there[1]);
		while (read(there[0], &ball, 1) == 1)
			CHECK(write(back[1], &ball, 1) == 1);
		_exit(0);
	}
	while (count_events() > 0)
		SPEND (50)
			CHECK(write(there[1], &ball, 1) == 1 &&
			    read(back[0], &ball, 1) == 1);
	printf("%d\n", count_events());
	CHECK(close(there[1]) == 0 && wait(NULL) > 0);
	while (count_events() == 0)
		heavy(50);
	printf("%d\n", count_events());
}

HELPER void
keep_to_one_cpu(void)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET((size_t)sched_getcpu(), &one);
	CHECK(sched_setaffinity(0, sizeof(one), &one) == 0);
}

/* Holds the CPU at each tick, for a third of the time. */
HELPER void
cover_ticks(void)
{
	const double tick = tick_length();
	double next;

	ask_for_priority();
	next = await_tick();
	REPEAT (2000) {
		next += tick;
		sleep_until(next - tick / 4);
		spin_until(next + tick / 12);
	}
}

static void
seen(void)
{
	in_kernel(20);
}

/* System time that no tick finds, and then some that the ticks do find. */
static void
hidden_then_seen(void)
{
	pid_t rival;

	keep_to_one_cpu();
	if ((rival = fork()) == 0) {
		cover_ticks();
		_exit(0);
	}
	in_kernel(120);
	CHECK(rival > 0 && kill(rival, SIGKILL) == 0 &&
	    waitpid(rival, NULL, 0) == rival);
	seen();
}

/* Never sleeps, but has three rivals for one CPU. */
static void
beside_rivals(void (*work)(void))
{
	pid_t rivals[3];

	keep_to_one_cpu();
	for (size_t i = 0; i < COUNT(rivals); i++)
		if ((rivals[i] = fork()) == 0) {
			spin(1000);
			_exit(0);
		}
	work();
	for (size_t i = 0; i < COUNT(rivals); i++)
		CHECK(rivals[i] > 0 && kill(rivals[i], SIGKILL) == 0 &&
		    waitpid(rivals[i], NULL, 0) == rivals[i]);
}

static void
compute(void)
{
	heavy(100);
}

static void
share_a_cpu(void)
{
	beside_rivals(compute);
}

/* Each look at the clock lets the kernel end its turn before the next tick. */
static void
watch_the_clock(void)
{
	const double end = seconds(CLOCK_THREAD_CPUTIME_ID) + 0.05;

	while (seconds(CLOCK_THREAD_CPUTIME_ID) < end)
		continue;
}

static void
watch_then_compute(void)
{
	REPEAT (3) {
		watch_the_clock();
		heavy(25);
	}
}

static void
dodge_the_tick(void)
{
	beside_rivals(watch_then_compute);
}

static void
descend(long depth, long ms, long steps) /* NOLINT(misc-no-recursion) */
{
	if (depth > 0) {
		descend(depth - 1, ms, steps);
		return;
	}
	heavy(ms);
	for (volatile long step = 0; step < steps; step++)
		continue;
}

/* Its work is fixed, so the sampler's time cannot stand in for it. */
static void
very_deep(void)
{
	descend(100000, 0, 50000000);
}

/* deep DEPTH MS */
static void
deep(void)
{
	descend(number(arguments[0]), number(arguments[1]), 0);
}

/* Asks for a user-mode task clock, to learn whether the system allows one. */
static void
perf_events(void)
{
	struct {
		unsigned type, size;
		unsigned long long config, period, sample_type, read_format;
		unsigned long long disabled : 1, : 4, no_kernel : 1, no_hv : 1;
		unsigned long long spare[2];
	} event = {
	    .type = 1, .size = 64, .config = 1, .no_kernel = 1, .no_hv = 1};

	if (syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) < 0)
		skip("the system refuses perf events");
}

MAIN(SCENARIO(split), SCENARIO(in_hook), SCENARIO(mixture), SCENARIO(waiting),
    SCENARIO(two_callers), SCENARIO(perf_events), SCENARIO(kernel_then_user),
    SCENARIO(in_step), SCENARIO(share_a_cpu), SCENARIO(deep),
    SCENARIO(restless), SCENARIO(dodge_the_tick), SCENARIO(between_ticks),
    SCENARIO(very_deep), SCENARIO(hidden_then_seen))
