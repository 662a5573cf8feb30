/*
 * Decides what each timer signal of a thread weighs, and how its timers are to
 * be set next.  All of it is arithmetic on clock readings.
 *
 * A thread has a timer on its CPU clock.  The kernel looks at that only on its
 * tick, and sends the signal as the thread returns to user mode: so system time
 * is seen, and no sleeper is woken.  But a program may run in step with the
 * tick.  Where it can, a thread therefore also has a perf event, which has a
 * clock of its own but sees only user mode.  The timer then serves only to
 * place the system time that the event has missed.
 */
#ifndef MON_SAMPLE_SAMPLER_H
#define MON_SAMPLE_SAMPLER_H

#include "sample/rhythm.h"
#include "sample/weights.h"

enum {
	/* A thread that has run for less is not worth opening a file for. */
	MON_LASTING_NS = 10000000
};

struct mon_sampler {
	struct mon_weights weights;
	struct mon_rhythm rhythm;
	bool may_have_event, has_event;
	uint64_t owed_ns; /* weighed, but not yet recorded with a stack */
	uint64_t switches;
	uint64_t rests_until; /* by the wall clock */

	/* By the thread's CPU clock. */
	uint64_t switches_read_at, next_walk_at;
};

/* The timer is to expire after first_ns of CPU time, and then at intervals. */
struct mon_timer_setting {
	uint64_t first_ns, interval_ns;
};

struct mon_decision {
	bool is_sample; /* record owed_ns here */
	bool wants_event;
	bool resets_timer; /* to mon_sampler_setting() */
	uint64_t in_step_score;
	uint64_t masked_ns; /* that passed with the signal blocked */
};

/* It begins without an event. */
void mon_sampler_begin(struct mon_sampler *sampler, uint64_t period_ns,
    uint64_t tick_ns, const struct mon_clocks *clocks);
/* Whether PROFHZ has asked for more than the default rate. */
bool mon_sampler_is_fast(const struct mon_sampler *sampler);
uint64_t mon_sampler_event_period(const struct mon_sampler *sampler);
struct mon_timer_setting mon_sampler_setting(const struct mon_sampler *sampler);
/* The event has been opened or closed.  Needs all the readings. */
void mon_sampler_set_event(struct mon_sampler *sampler, bool has_event,
    const struct mon_clocks *clocks);

/* The readings that mon_sampler_decide() needs, of enum mon_reading. */
unsigned mon_sampler_needs(
    const struct mon_sampler *sampler, struct mon_signal signal);
struct mon_decision mon_sampler_decide(struct mon_sampler *sampler,
    struct mon_signal signal, const struct mon_clocks *clocks);

/* Returns owed_ns, which is being recorded now, and clears it. */
uint64_t mon_sampler_collect(struct mon_sampler *sampler, uint64_t wall_ns);
/* A walk that has ended at this CPU time was of a stack too deep to keep. */
void mon_sampler_walked_long(struct mon_sampler *sampler, uint64_t cpu_ns);

#endif
