/*
 * Weighs the samples of a system without CPU timers, where a thread of the
 * runtime's looks at each of the others in turn.
 *
 * A thread's CPU clock moves in coarse ticks, and by the time that it has moved
 * the thread may be asleep.  So the clock only sets the total, and the time
 * goes to the places where the thread is seen to run.
 */
#ifndef MON_SAMPLE_LOOKS_H
#define MON_SAMPLE_LOOKS_H

#include "sample/clocks.h"

/* Where a look finds a thread, and what it is charged there. */
enum mon_activity {
	MON_IN_WAIT,	    /* nothing */
	MON_IN_SYSTEM_CALL, /* system time alone, since it may be blocked */
	/*
	 * The time since the last look, but no less than its clock is owed and
	 * no more than a tick beyond that.
	 */
	MON_IN_USER_CODE
};

struct mon_looks {
	uint64_t cpu_ns, system_ns;		/* its clocks, when last read */
	uint64_t charged_ns, charged_system_ns; /* how much is accounted for */
	uint64_t looked_at, ran_at, elapsed_ns; /* by the wall clock */
};

struct mon_looks mon_looks_begin(const struct mon_clocks *clocks);
/* Comes first in each look. */
void mon_looks_advance(
    struct mon_looks *looks, const struct mon_clocks *clocks);
/* Whether its clock has stood for so long that it should not be disturbed. */
bool mon_looks_find_rest(const struct mon_looks *looks);
uint64_t mon_looks_most_to_charge(const struct mon_looks *looks);
uint64_t mon_looks_weigh(struct mon_looks *looks, enum mon_activity activity);
/* The time so far is to go to no sample. */
void mon_looks_write_off(struct mon_looks *looks);

#endif
