/*
 * The loads of waits.sh.
 *
 *	waiting timed		times its own sleeps, locks and reads, and
 *prints them waiting busy		eight threads that only compute waiting
 *idle SECONDS	1,000 threads that never wake, and one that does; prints its
 *parent's share of a CPU, and peak KB
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))

enum {
	ROUNDS = 60,
	BUSY_THREADS = 8,
	IDLE_THREADS = 1000,
	SMALL_STACK = 128 * 1024
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int requests[2], replies[2];
static double slept, locked, listened;

static double
seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void
compute(long steps)
{
	for (volatile long i = 0; i < steps; i++)
		continue;
}

static void
put_byte(int descriptor)
{
	if (write(descriptor, "", 1) != 1)
		err(1, "write");
}

static void
take_byte(int descriptor)
{
	char byte;

	if (read(descriptor, &byte, 1) != 1)
		err(1, "read");
}

static void *
serve(void *unused)
{
	for (int i = 0; i < ROUNDS; i++) {
		take_byte(requests[0]);
		pthread_mutex_lock(&mutex);
		put_byte(replies[1]);
		usleep(15000);
		pthread_mutex_unlock(&mutex);
		usleep(8000);
		put_byte(replies[1]);
	}
	return unused;
}

KEPT void
do_sleep(void)
{
	slept -= seconds(CLOCK_MONOTONIC);
	usleep(20000);
	slept += seconds(CLOCK_MONOTONIC);
}

KEPT void
do_lock(void)
{
	locked -= seconds(CLOCK_MONOTONIC);
	pthread_mutex_lock(&mutex);
	locked += seconds(CLOCK_MONOTONIC);
	pthread_mutex_unlock(&mutex);
}

KEPT void
do_read(void)
{
	listened -= seconds(CLOCK_MONOTONIC);
	take_byte(replies[0]);
	listened += seconds(CLOCK_MONOTONIC);
}

static void
time_waits(void)
{
	pthread_t server;

	if (pipe(requests) != 0 || pipe(replies) != 0)
		err(1, "pipe");
	pthread_create(&server, NULL, serve, NULL);
	for (int i = 0; i < ROUNDS; i++) {
		put_byte(requests[1]);
		take_byte(replies[0]);
		do_lock();
		do_read();
		compute(3000000);
		do_sleep();
	}
	pthread_join(server, NULL);
	printf(
	    "do_sleep %f\ndo_lock %f\ndo_read %f\n", slept, locked, listened);
}

static void *
work(void *unused)
{
	compute(1000000000);
	return unused;
}

static void
keep_busy(void)
{
	pthread_t threads[BUSY_THREADS];

	for (int i = 0; i < BUSY_THREADS; i++)
		pthread_create(&threads[i], NULL, work, NULL);
	for (int i = 0; i < BUSY_THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void *
rest(void *unused)
{
	pause();
	return unused;
}

static long
parents_peak_kb(void)
{
	char line[256];
	long kb = 0;
	FILE *status;

	snprintf(line, sizeof(line), "/proc/%ld/status", (long)getppid());
	if ((status = fopen(line, "r")) == NULL)
		err(1, "%s", line);
	while (fgets(line, sizeof(line), status) != NULL)
		if (strncmp(line, "VmHWM:", 6) == 0)
			kb = strtol(line + 6, NULL, 10);
	fclose(status);
	return kb;
}

static void
stay_idle(double length)
{
	const double began = seconds(CLOCK_MONOTONIC);
	pthread_attr_t small;
	pthread_t thread;
	clockid_t parent;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, SMALL_STACK);
	for (int i = 0; i < IDLE_THREADS; i++)
		if (pthread_create(&thread, &small, rest, NULL) != 0)
			errx(1, "cannot make a thread");
	while (seconds(CLOCK_MONOTONIC) < began + length)
		do_sleep();
	if (clock_getcpuclockid(getppid(), &parent) != 0)
		errx(1, "cannot read the parent's clock");
	printf("%f %ld\n", seconds(parent) / length, parents_peak_kb());
}

int
main(int argc, char **argv)
{
	if (argc == 3 && strcmp(argv[1], "idle") == 0)
		stay_idle(strtod(argv[2], NULL));
	else if (argc == 2 && strcmp(argv[1], "busy") == 0)
		keep_busy();
	else
		time_waits();
	return 0;
}
