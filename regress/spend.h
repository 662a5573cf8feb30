/*
 * Keeps a test program busy until it is sure to have been sampled.  That is an
 * event: the kernel's tick has found the thread running so many times.  When
 * MEASURING is set, it is the amount of CPU time that the program names.
 *
 * This is C89, since the legacy programs use it too.
 */
#ifndef SPEND_H
#define SPEND_H

#include <time.h>

extern char *getenv(const char *); /* NOLINT(readability-redundant-*) */

#define SPEND_HELPER \
	static __inline__ __attribute__((always_inline, no_instrument_function))

enum {
	/* Three periods. */
	ENOUGH_MS = 12,
	ENOUGH_TICKS = 4
};

struct budget {
	double cpu_end, next_look, ticked;
	long ticks_left;
};

SPEND_HELPER double
seconds(clockid_t clock)
{
	struct timespec now;
	/* Left in an x87 register, a reading differs from its stored copy. */
	volatile double rounded;

	if (clock_gettime(clock, &now) != 0)
		__builtin_trap();
	rounded = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
	return rounded;
}

/* The calling thread's CPU clock that moves only on a tick. */
SPEND_HELPER double
ticked_seconds(void)
{
#ifdef __linux__
	return seconds(-4);
#else
	return seconds(CLOCK_THREAD_CPUTIME_ID);
#endif
}

/* All of the time, and then some ticks: for code that few samples hit. */
SPEND_HELPER struct budget
whole_budget(long ms)
{
	struct budget budget = {0, 0, -1, 0};

	budget.cpu_end = seconds(CLOCK_THREAD_CPUTIME_ID) + (double)ms / 1e3;
	if (ms >= ENOUGH_MS && !getenv("MEASURING"))
		budget.ticks_left = ENOUGH_TICKS + ms / 16;
	return budget;
}

/* Windows samples by the wall clock, so no tick is a promise there. */
SPEND_HELPER struct budget
budget_for(long ms)
{
#ifndef _WIN32
	if (ms > ENOUGH_MS && !getenv("MEASURING"))
		ms = ENOUGH_MS;
#endif
	return whole_budget(ms);
}

/*
 * Reading the exact clock lets the kernel switch threads between its ticks, and
 * a thread that never runs at a tick gets no sample.  So it is read seldom.
 */
SPEND_HELPER int
lasts(struct budget *budget)
{
	const double now = seconds(CLOCK_MONOTONIC), before = budget->ticked;

	if (before < 0 && now >= budget->next_look)
		budget->next_look =
		    now + budget->cpu_end - seconds(CLOCK_THREAD_CPUTIME_ID);
	if (now < budget->next_look || budget->ticks_left == 0)
		return now < budget->next_look;
	budget->ticked = ticked_seconds();
	if (before >= 0 && budget->ticked > before)
		budget->ticks_left--;
	return 1;
}

SPEND_HELPER void
spin_away(struct budget budget)
{
	volatile int i;

	while (lasts(&budget))
		for (i = 0; i < 50000; i++)
			continue;
}

SPEND_HELPER void
spin(long ms)
{
	spin_away(budget_for(ms));
}

/* Each repeats a statement. */
#define SPEND(ms) for (struct budget budget = budget_for(ms); lasts(&budget);)
#define SPEND_WHOLE(ms) \
	for (struct budget budget = whole_budget(ms); lasts(&budget);)

#endif
