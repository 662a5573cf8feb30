#include "sample/rhythm.h"

enum {
	LONGEST_LOOP_TICKS = 250,
	AGREEING = MON_RHYTHM_WINDOW * 3 / 4,
	TICKS_MISSED_BY_CHANCE = 8,
	/*
	 * Points for each nanosecond that the ticks miss.  Such time is missing
	 * from one row and added to another, so it scores two; but a sleeper's
	 * scores one, since chance alone hides more of it.
	 */
	PREEMPTED_POINTS = 2,
	SLEEPING_POINTS = 1
};

/* The CPU time of the thread's life that no tick has found. */
static int64_t
missed_ns(const struct mon_clocks *clocks)
{
	return (int64_t)(clocks->cpu_ns - clocks->ticked_ns);
}

void
mon_rhythm_begin(struct mon_rhythm *rhythm, uint64_t tick_ns,
    const struct mon_clocks *clocks)
{
	*rhythm = (struct mon_rhythm){.tick_ns = tick_ns,
	    .sleeps = clocks->sleeps,
	    .preemptions = clocks->preemptions,
	    .missed_ns = missed_ns(clocks) +
		(int64_t)(TICKS_MISSED_BY_CHANCE * tick_ns)};
}

/* Whether nearly all the samples fall on one tick of a loop so long. */
static bool
repeats_every(const struct mon_rhythm *rhythm, uint32_t length)
{
	uint8_t seen[LONGEST_LOOP_TICKS] = {0};

	for (size_t i = 0; i < MON_RHYTHM_WINDOW; i++)
		if (++seen[rhythm->ticks[i] % length] == AGREEING)
			return true;
	return false;
}

/*
 * A loop of one tick or less shows in another way.  The tick finds it always or
 * never, so that the clock which counts ticks is far from the exact one.
 */
static bool
is_in_step(const struct mon_rhythm *rhythm, uint64_t cpu_ns, uint64_t ticked_ns)
{
	for (uint32_t length = 2; length <= LONGEST_LOOP_TICKS; length++)
		if (repeats_every(rhythm, length))
			return true;
	return 2 * ticked_ns > 3 * cpu_ns || 2 * ticked_ns < cpu_ns;
}

/* Looks at the first sample after each sleep, a window at a time. */
static uint64_t
score_waking(struct mon_rhythm *rhythm, const struct mon_clocks *clocks)
{
	const struct mon_clocks *first = &rhythm->first;
	const uint64_t tick = rhythm->tick_ns;
	uint64_t cpu_ns;

	if (rhythm->count == 0)
		rhythm->first = *clocks;
	rhythm->ticks[rhythm->count++] =
	    (uint32_t)((clocks->wall_ns - first->wall_ns + tick / 2) / tick);
	if (rhythm->count < MON_RHYTHM_WINDOW)
		return 0;
	rhythm->count = 0;
	cpu_ns = clocks->cpu_ns - first->cpu_ns;
	if (!is_in_step(rhythm, cpu_ns, clocks->ticked_ns - first->ticked_ns))
		return 0;
	return cpu_ns;
}

/*
 * Each switch can hide up to a tick.  On a busy machine a thread gets the CPU
 * on a tick, and a call that reads its CPU clock can end its turn before the
 * next.
 */
static uint64_t
score_misses(struct mon_rhythm *rhythm, const struct mon_clocks *clocks)
{
	const uint64_t sleeps = clocks->sleeps - rhythm->sleeps;
	const uint64_t preemptions = clocks->preemptions - rhythm->preemptions;
	const uint64_t most = rhythm->tick_ns * (sleeps + preemptions);
	const int64_t missed = missed_ns(clocks) - rhythm->missed_ns;

	if (most == 0 || missed <= 0)
		return 0;
	rhythm->missed_ns += missed;
	return mon_least((uint64_t)missed, most) *
	    (preemptions > sleeps ? PREEMPTED_POINTS : SLEEPING_POINTS);
}

uint64_t
mon_rhythm_score(struct mon_rhythm *rhythm, const struct mon_clocks *clocks)
{
	uint64_t score = score_misses(rhythm, clocks);

	if (clocks->sleeps != rhythm->sleeps)
		score += score_waking(rhythm, clocks);
	rhythm->sleeps = clocks->sleeps;
	rhythm->preemptions = clocks->preemptions;
	return score;
}
