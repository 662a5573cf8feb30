#include <string.h>

#include "recorders/recorder.h"
#include "recorders/timer.h"
#include "storage/header.h"

enum {
	ROUTINES = 61
};

/* See mon_weights_add_remainder(). */
static struct remainder {
	uintptr_t routine;
	uint64_t ns;
} remainders[ROUTINES];

static bool is_counting;

static uint64_t *
own_remainder(void)
{
	const uintptr_t routine = mon_self()->routine;
	struct remainder *entry = &remainders[routine % ROUTINES];

	if (entry->routine != routine)
		*entry = (struct remainder){routine, 0};
	return &entry->ns;
}

static uint64_t
cpu_ns(const struct mon_timer *timer)
{
	return mon_os_read_clocks(&timer->os, 0).cpu_ns;
}

static void
set_timer(struct mon_timer *timer, uint64_t first_ns)
{
	mon_os_set_timer(&timer->os, first_ns,
	    mon_sampler_setting(&timer->sampler).interval_ns);
}

static void
open_event(struct mon_timer *timer, const struct mon_clocks *clocks)
{
	struct mon_sampler *sampler = &timer->sampler;
	const enum mon_os_event outcome = mon_os_open_event(&timer->os,
	    mon_sampler_event_period(sampler), mon_sampler_is_fast(sampler));

	if (outcome == MON_OS_EVENT_REFUSED)
		mon_flag_set(MON_EVENTS_REFUSED, true);
	if (outcome == MON_OS_EVENT_OPEN)
		mon_sampler_set_event(sampler, true, clocks);
	else
		sampler->may_have_event = false;
}

static void
close_event(struct mon_timer *timer, const struct mon_clocks *clocks)
{
	if (!timer->sampler.has_event)
		return;
	mon_os_close_event(&timer->os);
	mon_sampler_set_event(&timer->sampler, false, clocks);
}

/* Adds the time that the thread has since spent waiting for a CPU. */
static void
note_waiting(struct mon_timer *timer, const struct mon_clocks *clocks)
{
	uint64_t more;

	timer->wait_read_at = clocks->wall_ns;
	if (clocks->cpu_ns < timer->sampler.weights.began_at + MON_LASTING_NS)
		return;
	more = mon_excess(mon_os_waited_ns(&timer->os), timer->waited_ns);
	mon_fact_add(MON_WAITING_NS, more);
	timer->waited_ns += more;
}

/* Without a thread's own timer, a gap in the samples proves no mask. */
static void
add_masked(uint64_t ns)
{
#ifdef MON_OS_SETS_TIMERS
	mon_fact_add(MON_MASKED_NS, ns);
#else
	(void)ns;
#endif
}

/* Reads the clocks, and adds the time for which the signal has been blocked. */
static struct mon_clocks
note_masked(struct mon_timer *timer, bool was_paused, unsigned readings)
{
	const struct mon_clocks clocks =
	    mon_os_read_clocks(&timer->os, readings | MON_READ_TICKED);

	add_masked(
	    mon_weigh_masked(&timer->sampler.weights, was_paused, &clocks));
	return clocks;
}

/* The timer first expires at once, or threads shorter than a period hide. */
static void
start(struct mon_timer *timer, const struct mon_clocks *clocks)
{
	struct mon_sampler *sampler = &timer->sampler;
	const bool is_fast = mon_sampler_is_fast(sampler);

	if (sampler->may_have_event &&
	    (is_fast || mon_os_is_first_thread(&timer->os)))
		open_event(timer, clocks);
	set_timer(timer, 1);
}

void
mon_timer_arm(struct mon_timer *timer, uint64_t thread_id, uint32_t hz)
{
	const uint64_t period_ns =
	    MON_SECOND_NS / (hz != 0 ? hz : MON_DEFAULT_HZ);
	struct mon_clocks clocks = {.cpu_ns = 0};

	*timer = (struct mon_timer){0};
	if (!mon_os_open_timer(&timer->os, thread_id, period_ns, &clocks)) {
		mon_fact_add(MON_UNSAMPLED_THREADS, 1);
		return;
	}
	timer->is_armed = true;
	timer->paused_at = clocks.cpu_ns;
	timer->wait_read_at = clocks.wall_ns;
	timer->looks = mon_looks_begin(&clocks);
	mon_sampler_begin(
	    &timer->sampler, period_ns, mon_os_tick_ns(), &clocks);
	if (clocks.cpu_ns >= MON_LASTING_NS ||
	    mon_os_is_first_thread(&timer->os))
		timer->waited_ns = mon_os_waited_ns(&timer->os);
	timer->is_paused = mon_os_blocks_samples(&timer->os);
	if (timer->is_paused)
		return;
	start(timer, &clocks);
	if (hz != 0 && period_ns < mon_os_tick_ns() &&
	    !timer->sampler.may_have_event)
		mon_fact_add(MON_SLOW_THREADS, 1);
}

void
mon_timer_disarm(struct mon_timer *timer)
{
	struct mon_clocks clocks;

	if (!timer->is_armed)
		return;
	clocks = note_masked(timer, timer->is_paused, 0);
	mon_os_close_timer(&timer->os);
	close_event(timer, &clocks);
	note_waiting(timer, &clocks);
	timer->is_armed = false;
}

struct mon_decision
mon_timer_on_signal(struct mon_timer *timer, struct mon_signal signal)
{
	struct mon_sampler *sampler = &timer->sampler;
	struct mon_decision decision = {.is_sample = false};
	struct mon_clocks clocks;

	if (!timer->is_armed || timer->is_paused)
		return decision;
	if (sampler->weights.charged_until == sampler->weights.began_at &&
	    !sampler->has_event && mon_self()->routine != 0) {
		sampler->owed_ns += *own_remainder();
		*own_remainder() = 0;
	}
	clocks =
	    mon_os_read_clocks(&timer->os, mon_sampler_needs(sampler, signal));
	decision = mon_sampler_decide(sampler, signal, &clocks);
	if (is_counting)
		add_masked(decision.masked_ns);
	if (!decision.wants_event)
		close_event(timer, &clocks);
	else if (!sampler->has_event)
		open_event(timer, &clocks);
	if (decision.resets_timer)
		set_timer(timer, mon_sampler_setting(sampler).first_ns);
	if (clocks.wall_ns - timer->wait_read_at > MON_SECOND_NS)
		note_waiting(timer, &clocks);
	return decision;
}

uint64_t
mon_timer_collect(struct mon_timer *timer, bool has_walked_long)
{
	if (!timer->is_armed)
		return 0;
	if (has_walked_long)
		mon_sampler_walked_long(&timer->sampler, cpu_ns(timer));
	return mon_sampler_collect(&timer->sampler, mon_os_monotonic_ns());
}

/* An event has no descriptor to pause it by.  A later sample opens another. */
static void
pause_timer(struct mon_timer *timer)
{
	const struct mon_clocks clocks = note_masked(
	    timer, false, timer->sampler.has_event ? MON_READ_ALL : 0);

	close_event(timer, &clocks);
	timer->left_ns = mon_os_set_timer(&timer->os, 0, 0);
	timer->paused_at = clocks.cpu_ns;
}

static void
resume_timer(struct mon_timer *timer)
{
	timer->sampler.weights.charged_until +=
	    note_masked(timer, true, 0).cpu_ns - timer->paused_at;
	set_timer(timer, timer->left_ns != 0 ? timer->left_ns : 1);
}

void
mon_timer_follow_mask(struct mon_timer *timer, bool is_blocked)
{
	if (!timer->is_armed || timer->is_paused == is_blocked)
		return;
	timer->is_paused = is_blocked;
	(is_blocked ? pause_timer : resume_timer)(timer);
}

static void
leave_remainder(struct mon_track *track)
{
	const struct mon_timer *timer = &track->timer;

	if (is_counting && mon_self()->routine != 0 && timer->is_armed &&
	    !timer->is_paused && !timer->sampler.has_event)
		*own_remainder() = mon_weights_add_remainder(
		    &timer->sampler.weights, cpu_ns(timer), *own_remainder());
}

static void
note_pause(void)
{
	is_counting = false;
}

static void
note_resumption(void)
{
	is_counting = true;
}

static void
forget(void)
{
	is_counting = false;
	memset(remainders, 0, sizeof(remainders));
}

const struct mon_recorder mon_timer_recorder = {
    .process = {[MON_ON_PAUSE] = note_pause,
	[MON_ON_RESUME] = note_resumption,
	[MON_ON_RESET] = forget,
	[MON_ON_FORGET] = forget},
    .thread = {[MON_ON_END] = leave_remainder}};
