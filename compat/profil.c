/*
 * profil(2) for musl.  Its timer, unlike an interval timer, ends at exec, so
 * SIGPROF cannot kill the next program.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for the names of the registers */
#endif

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <time.h>

#include "machine.h"

enum {
	TICK_NS = 10000000,
	SCALE_SHIFT = 16 /* a scale of 1 << 16 gives each halfword a bucket */
};

int profil(unsigned short *buffer, size_t size, size_t offset, unsigned scale);

static unsigned short *volatile buckets; /* NULL while off */
static volatile size_t bucket_count, first_pc;
static volatile unsigned pc_scale;
static timer_t timer;

static void
tick(int number, siginfo_t *info, void *context)
{
	unsigned short *histogram = buckets;
	uintptr_t pc = mon_machine_registers(context).pc;
	uint64_t index;

	(void)number;
	if (histogram == NULL || info->si_code != SI_TIMER || pc < first_pc ||
	    __builtin_mul_overflow((pc - first_pc) / 2, pc_scale, &index))
		return;
	index >>= SCALE_SHIFT;
	if (index < bucket_count) {
		unsigned sum =
		    histogram[index] + 1U + (unsigned)info->si_overrun;

		histogram[index] =
		    (unsigned short)(sum < USHRT_MAX ? sum : USHRT_MAX);
	}
}

static int
start_timer(void)
{
	struct sigevent event = {
	    .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
	const struct itimerspec period = {{0, TICK_NS}, {0, TICK_NS}};

	if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) != 0) {
		buckets = NULL;
		return -1;
	}
	return timer_settime(timer, 0, &period, NULL);
}

/* A child inherits profiling, but no timer. */
static void
restart_in_child(void)
{
	if (buckets != NULL)
		start_timer();
}

static void
watch_forks(void)
{
	pthread_atfork(NULL, NULL, restart_in_child);
}

/* The handler stays after a stop, as a last signal may still be pending. */
__attribute__((weak)) int
profil(unsigned short *buffer, size_t size, size_t offset, unsigned scale)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const struct sigaction action = {
	    .sa_sigaction = tick, .sa_flags = SA_SIGINFO | SA_RESTART};

	if (buckets != NULL) {
		buckets = NULL;
		timer_delete(timer);
	}
	if (buffer == NULL || size < sizeof(*buffer) || scale <= 1)
		return 0;
	if (sigaction(SIGPROF, &action, NULL) != 0)
		return -1;
	pthread_once(&once, watch_forks);
	bucket_count = size / sizeof(*buffer);
	first_pc = offset;
	pc_scale = scale;
	buckets = buffer;
	return start_timer();
}
