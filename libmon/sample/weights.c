#include "sample/weights.h"

enum {
	/* By chance, so many ticks' worth may pass with none in the kernel. */
	MOST_SYSTEM_TICKS = 8,
	/* Blind time that no tick explains for so long was a stall. */
	PATIENCE_NS = MON_SECOND_NS,
	MISSED_SIGNALS = 3, /* fewer may be the rounding of ticks */
	MOST_REMAINDER_NS = 100000000
};

struct mon_weights
mon_weights_begin(
    uint64_t period_ns, uint64_t tick_ns, const struct mon_clocks *clocks)
{
	return (struct mon_weights){.period_ns = period_ns,
	    .tick_ns = tick_ns,
	    .began_at = clocks->cpu_ns,
	    .charged_until = clocks->cpu_ns,
	    .looked_at = clocks->cpu_ns,
	    .user_ns = clocks->ticked_user_ns};
}

/* The longest that the timer takes to find a thread that keeps running. */
static uint64_t
usual_gap(const struct mon_weights *weights)
{
	return weights->period_ns > weights->tick_ns ? weights->period_ns :
						       weights->tick_ns;
}

/*
 * A long gap before a sample is a system call made from here.  But not if the
 * signal was blocked, or if the thread ran before its clock was first read.
 */
static bool
was_spent_elsewhere(
    const struct mon_weights *weights, struct mon_signal signal, uint64_t gap)
{
	return (signal.delay != MON_ON_TIME || weights->charged_until == 0) &&
	    gap > 2 * usual_gap(weights);
}

uint64_t
mon_weigh_tick(struct mon_weights *weights, struct mon_signal signal,
    const struct mon_clocks *clocks)
{
	const uint64_t gap = mon_excess(clocks->cpu_ns, weights->charged_until);
	const uint64_t ns = was_spent_elsewhere(weights, signal, gap) ?
	    usual_gap(weights) :
	    gap;

	weights->charged_until += gap;
	return ns;
}

/* An event that comes late skipped the periods that ended in the kernel. */
static uint64_t
weigh_event(struct mon_weights *weights, uint64_t gap)
{
	weights->charged_until += gap;
	if (gap < weights->period_ns * 3 / 2 + MON_DELIVERY_NS)
		return gap;
	weights->blind_ns += gap - weights->period_ns;
	weights->last_blind_at = weights->charged_until;
	return weights->period_ns;
}

/*
 * A tick that finds the thread in the kernel takes what the event missed.  If
 * that is too much for chance, other code spent it while hidden from the tick.
 */
static uint64_t
weigh_system_time(
    struct mon_weights *weights, uint64_t gap, const struct mon_clocks *clocks)
{
	const uint64_t gained =
	    mon_excess(mon_system_ns(clocks), weights->system_ns);
	const uint64_t missed = gap - gap % weights->period_ns;
	const uint64_t blind = weights->blind_ns + missed;

	if (gained == 0)
		return 0;
	weights->charged_until += missed;
	mon_weights_forget_blind_time(weights, clocks);
	return blind <= MOST_SYSTEM_TICKS * gained ? blind : gained;
}

uint64_t
mon_weigh_beside_event(struct mon_weights *weights, struct mon_signal signal,
    const struct mon_clocks *clocks)
{
	const uint64_t gap = mon_excess(clocks->cpu_ns, weights->charged_until);

	if (was_spent_elsewhere(weights, signal, gap)) {
		mon_weights_forget_blind_time(weights, clocks);
		return mon_weigh_tick(weights, signal, clocks);
	}
	return signal.is_event ? weigh_event(weights, gap) :
				 weigh_system_time(weights, gap, clocks);
}

uint64_t
mon_weigh_masked(
    struct mon_weights *weights, bool is_known, const struct mon_clocks *clocks)
{
	const uint64_t gap = mon_excess(clocks->cpu_ns, weights->looked_at);
	const uint64_t user =
	    mon_excess(clocks->ticked_user_ns, weights->user_ns);
	const bool is_evident = weights->looked_at != 0 &&
	    mon_least(gap, user) > MISSED_SIGNALS * usual_gap(weights) &&
	    user >= gap / 2;

	weights->looked_at = clocks->cpu_ns;
	weights->user_ns = clocks->ticked_user_ns;
	return is_known || is_evident ? gap : 0;
}

void
mon_weights_forget_blind_time(
    struct mon_weights *weights, const struct mon_clocks *clocks)
{
	weights->system_ns = mon_system_ns(clocks);
	weights->blind_ns = 0;
}

bool
mon_weights_await_tick(const struct mon_weights *weights)
{
	return weights->blind_ns != 0 &&
	    weights->charged_until - weights->last_blind_at < PATIENCE_NS;
}

uint64_t
mon_weights_add_remainder(
    const struct mon_weights *weights, uint64_t cpu_ns, uint64_t remainder_ns)
{
	const uint64_t left = mon_excess(cpu_ns, weights->charged_until);

	return mon_least(remainder_ns + mon_least(left, usual_gap(weights)),
	    MOST_REMAINDER_NS);
}
