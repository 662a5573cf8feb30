/* Ways to spend time. */
#include "scenario.h"

#include <fcntl.h>
#include <sys/syscall.h>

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
	SPEND (300)
		REPEAT (100000)
			leaf();
}

static void
in_kernel(void)
{
	static char block[1 << 20];
	const int zero = open("/dev/zero", O_RDONLY);

	SPEND (300)
		CHECK(read(zero, block, sizeof(block)) > 0);
}

/* Prints the CPU time that it took. */
static void
mixture(void)
{
	const double start = seconds(CLOCK_PROCESS_CPUTIME_ID);

	heavy(200);
	in_hook();
	in_kernel();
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
	REPEAT (30)
		heavy(1);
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
    SCENARIO(two_callers), SCENARIO(perf_events))
