/*
 * simulate event|tick HZ ROUNDS PHASE ...
 *
 * Runs a loop under a made-up kernel, whose tick is 4 ms, and samples it with
 * libmon/sample.  A phase is a letter and its microseconds: u in user mode, k
 * in the kernel, s asleep, or p preempted.  Prints the milliseconds charged to
 * each phase, then the number of signals, and the score in milliseconds.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "sample/sampler.h"

enum {
	STEP_NS = 10000,
	TICK_NS = 4000000,
	MS = 1000000,
	MOST_PHASES = 16
};

static struct mon_sampler sampler;
static struct mon_clocks clocks = {.wall_ns = STEP_NS, .cpu_ns = STEP_NS};
static struct mon_timer_setting timer;
static uint64_t timer_due, event_due, signals, score;
static bool is_tick_pending;

static void
set_timer(struct mon_timer_setting setting)
{
	timer = setting;
	timer_due = clocks.cpu_ns + timer.first_ns;
}

static void
set_event(bool is_open)
{
	mon_sampler_set_event(&sampler, is_open, &clocks);
	event_due = clocks.cpu_ns + mon_sampler_event_period(&sampler);
}

static uint64_t
deliver(bool is_event)
{
	const struct mon_decision decision = mon_sampler_decide(
	    &sampler, (struct mon_signal){is_event, MON_ON_TIME}, &clocks);

	signals++;
	score += decision.in_step_score;
	if (decision.wants_event != sampler.has_event)
		set_event(decision.wants_event);
	if (decision.resets_timer)
		set_timer(mon_sampler_setting(&sampler));
	return decision.is_sample ?
	    mon_sampler_collect(&sampler, clocks.wall_ns) :
	    0;
}

static void
tick(bool is_user)
{
	clocks.ticked_ns += TICK_NS;
	clocks.ticked_user_ns += is_user ? TICK_NS : 0;
	for (; timer_due <= clocks.cpu_ns; timer_due += timer.interval_ns)
		is_tick_pending = true;
}

/* The tick's signal waits for user mode; an event in the kernel is dropped. */
static uint64_t
run_step(bool is_user, bool returns)
{
	uint64_t charged = 0;

	clocks.cpu_ns += STEP_NS;
	if (clocks.wall_ns % TICK_NS == 0)
		tick(is_user);
	if (is_tick_pending && (is_user || returns)) {
		is_tick_pending = false;
		charged += deliver(false);
	}
	if (sampler.has_event && clocks.cpu_ns >= event_due) {
		event_due += mon_sampler_event_period(&sampler);
		charged += is_user ? deliver(true) : 0;
	}
	return charged;
}

static uint64_t
run_phase(const char *phase)
{
	uint64_t steps = strtoull(phase + 1, NULL, 10) * 1000 / STEP_NS;
	uint64_t charged = 0;

	clocks.sleeps += *phase == 's';
	clocks.preemptions += *phase == 'p';
	for (; steps > 0; steps--) {
		clocks.wall_ns += STEP_NS;
		if (*phase == 'u' || *phase == 'k')
			charged += run_step(*phase == 'u', steps == 1);
	}
	return charged;
}

int
main(int argc, char **argv)
{
	uint64_t charged[MOST_PHASES] = {0};
	const int count = argc - 4;

	if (count < 1 || count > MOST_PHASES)
		return 2;
	mon_sampler_begin(&sampler, MON_SECOND_NS / strtoul(argv[2], NULL, 10),
	    TICK_NS, &clocks);
	sampler.may_have_event &= *argv[1] == 'e';
	if (sampler.may_have_event)
		set_event(true);
	set_timer((struct mon_timer_setting){
	    1, mon_sampler_setting(&sampler).interval_ns});
	for (long rounds = strtol(argv[3], NULL, 10); rounds > 0; rounds--)
		for (int i = 0; i < count; i++)
			charged[i] += run_phase(argv[4 + i]);
	for (int i = 0; i < count; i++)
		printf("%" PRIu64 " ", charged[i] / MS);
	printf("%" PRIu64 " %" PRIu64 "\n", signals, score / MS);
	return 0;
}
