/*
 * Notices a thread without a perf event that runs in step with the kernel's
 * tick.  If it wakes in step, its samples fall on the same few points of its
 * loop.  If it stops just before each tick, the code that ran gets no sample.
 */
#ifndef MON_SAMPLE_RHYTHM_H
#define MON_SAMPLE_RHYTHM_H

#include "sample/clocks.h"

enum {
	MON_RHYTHM_WINDOW = 32
};

struct mon_rhythm {
	uint64_t tick_ns;
	uint64_t sleeps, preemptions; /* at the last sample */
	int64_t missed_ns; /* by the tick; only what exceeds this is scored */

	/* The samples that came first after a sleep. */
	size_t count;
	uint32_t ticks[MON_RHYTHM_WINDOW]; /* since the first of them */
	struct mon_clocks first;
};

void mon_rhythm_begin(struct mon_rhythm *rhythm, uint64_t tick_ns,
    const struct mon_clocks *clocks);
/* Is told of each sample.  Returns what that adds to MON_IN_STEP_SCORE. */
uint64_t mon_rhythm_score(
    struct mon_rhythm *rhythm, const struct mon_clocks *clocks);

#endif
