#include "sample/sampler.h"

enum {
	DEFAULT_PERIOD_NS = MON_SECOND_NS / MON_DEFAULT_HZ,
	EVERY_TICK_NS = 100000, /* less than any tick */
	/* The mean times between switches at which an event goes, and comes. */
	RESTLESS_NS = 150000,
	CALM_NS = 400000,
	/* An event's period is longer by this part, to keep off round times. */
	ODD_PART = 73,
	REST_FACTOR = 9 /* long walks may take a tenth of the time */
};

void
mon_sampler_begin(struct mon_sampler *sampler, uint64_t period_ns,
    uint64_t tick_ns, const struct mon_clocks *clocks)
{
	*sampler = (struct mon_sampler){
	    .weights = mon_weights_begin(period_ns, tick_ns, clocks),
	    .may_have_event = period_ns <= DEFAULT_PERIOD_NS,
	    .switches = clocks->sleeps + clocks->preemptions,
	    .switches_read_at = clocks->cpu_ns};
	mon_sampler_set_event(sampler, false, clocks);
}

bool
mon_sampler_is_fast(const struct mon_sampler *sampler)
{
	return sampler->weights.period_ns < DEFAULT_PERIOD_NS;
}

uint64_t
mon_sampler_event_period(const struct mon_sampler *sampler)
{
	return sampler->weights.period_ns +
	    sampler->weights.period_ns / ODD_PART;
}

/*
 * A second signal in each period is dear.  So each signal of the event puts the
 * timer off until just after the next, and the timer speaks only if that one
 * fails to come.  At a fast rate, putting it off would cost more than it saves.
 */
static bool
may_put_timer_off(const struct mon_sampler *sampler)
{
	return !mon_sampler_is_fast(sampler) &&
	    !mon_weights_await_tick(&sampler->weights);
}

struct mon_timer_setting
mon_sampler_setting(const struct mon_sampler *sampler)
{
	const uint64_t period_ns = sampler->weights.period_ns;

	if (!sampler->has_event)
		return (struct mon_timer_setting){period_ns, period_ns};
	if (!may_put_timer_off(sampler))
		return (struct mon_timer_setting){1, EVERY_TICK_NS};
	return (struct mon_timer_setting){
	    mon_sampler_event_period(sampler) + MON_DELIVERY_NS, EVERY_TICK_NS};
}

void
mon_sampler_set_event(struct mon_sampler *sampler, bool has_event,
    const struct mon_clocks *clocks)
{
	sampler->has_event = has_event;
	if (has_event)
		mon_weights_forget_blind_time(&sampler->weights, clocks);
	else
		mon_rhythm_begin(
		    &sampler->rhythm, sampler->weights.tick_ns, clocks);
}

static bool
is_choice_due(const struct mon_sampler *sampler, uint64_t cpu_ns)
{
	return sampler->may_have_event &&
	    cpu_ns >= sampler->switches_read_at + MON_LASTING_NS;
}

unsigned
mon_sampler_needs(const struct mon_sampler *sampler, struct mon_signal signal)
{
	if (!sampler->has_event)
		return MON_READ_ALL;
	if (mon_sampler_is_fast(sampler))
		return signal.is_event && signal.delay == MON_ON_TIME ?
		    0 :
		    MON_READ_TICKED;
	return is_choice_due(sampler, sampler->weights.charged_until) ?
	    MON_READ_ALL :
	    MON_READ_TICKED;
}

/*
 * An event makes each context switch slower, by microseconds in a virtual
 * machine.  So a restless thread goes without, unless PROFHZ asks for one.
 */
static bool
wants_event(struct mon_sampler *sampler, const struct mon_clocks *clocks)
{
	const uint64_t switches = clocks->sleeps + clocks->preemptions;
	const uint64_t between = (clocks->cpu_ns - sampler->switches_read_at) /
	    (1 + mon_excess(switches, sampler->switches));

	sampler->switches = switches;
	sampler->switches_read_at = clocks->cpu_ns;
	return mon_sampler_is_fast(sampler) ||
	    between > (sampler->has_event ? RESTLESS_NS : CALM_NS);
}

/* The time of a sample that comes too soon goes to the next one. */
static bool
is_rested(const struct mon_sampler *sampler, struct mon_signal signal,
    const struct mon_clocks *clocks)
{
	return clocks->cpu_ns >= sampler->next_walk_at &&
	    (!signal.is_event || clocks->wall_ns >= sampler->rests_until);
}

struct mon_decision
mon_sampler_decide(struct mon_sampler *sampler, struct mon_signal signal,
    const struct mon_clocks *clocks)
{
	const unsigned readings = mon_sampler_needs(sampler, signal);
	struct mon_weights *weights = &sampler->weights;
	struct mon_decision decision = {.wants_event = sampler->has_event};
	uint64_t ns;

	if ((readings & MON_READ_TICKED) != 0)
		decision.masked_ns = mon_weigh_masked(weights, false, clocks);
	if (decision.masked_ns != 0 && signal.delay == MON_ON_TIME)
		signal.delay = MON_HELD_BY_PROGRAM;
	ns = sampler->has_event ?
	    mon_weigh_beside_event(weights, signal, clocks) :
	    mon_weigh_tick(weights, signal, clocks);
	if (signal.delay == MON_HELD_FOR_HANDLER) {
		if (decision.masked_ns == 0)
			decision.masked_ns = ns;
	} else if (ns != 0) {
		sampler->owed_ns += ns;
		decision.is_sample = is_rested(sampler, signal, clocks);
	}
	if (!sampler->has_event) {
		decision.in_step_score =
		    mon_rhythm_score(&sampler->rhythm, clocks);
	} else if (signal.is_event && may_put_timer_off(sampler)) {
		/* Ticks that sent no signal are no reason to place time. */
		weights->system_ns = mon_system_ns(clocks);
		decision.resets_timer = true;
	}
	if ((readings & MON_READ_SWITCHES) != 0 &&
	    is_choice_due(sampler, clocks->cpu_ns))
		decision.wants_event = wants_event(sampler, clocks);
	decision.resets_timer |= decision.wants_event != sampler->has_event;
	return decision;
}

/* A sample may outlast a fast period, and must not starve the thread. */
uint64_t
mon_sampler_collect(struct mon_sampler *sampler, uint64_t wall_ns)
{
	const uint64_t ns = sampler->owed_ns;

	sampler->owed_ns = 0;
	if (mon_sampler_is_fast(sampler))
		sampler->rests_until = wall_ns + sampler->weights.period_ns / 4;
	return ns;
}

/* The walk's own time goes to no sample. */
void
mon_sampler_walked_long(struct mon_sampler *sampler, uint64_t cpu_ns)
{
	const uint64_t walk_ns =
	    mon_excess(cpu_ns, sampler->weights.charged_until);

	sampler->weights.charged_until += walk_ns;
	sampler->next_walk_at = cpu_ns + REST_FACTOR * walk_ns;
}
