/* The clocks and timers of threads; see os.h.  sample/ says how they serve. */
#ifndef MON_OS_TIMERS_H
#define MON_OS_TIMERS_H

#include "hook.h"
#include "sample/clocks.h"
#include "system.h"

/*
 * Also reads the thread's clocks, or leaves them at 0.  False if it is refused.
 * A timer that cannot be set starts now.
 */
bool mon_os_open_timer(struct mon_os_timer *timer, uint64_t thread_id,
    uint64_t period_ns, struct mon_clocks *clocks);
void mon_os_close_timer(struct mon_os_timer *timer);
/* No timer expires more often than this. */
uint64_t mon_os_tick_ns(void);
/*
 * Gives at least the readings asked for, which are of enum mon_reading.  Only
 * the timer's own thread may ask for its switches.
 */
struct mon_clocks mon_os_read_clocks(
    const struct mon_os_timer *timer, unsigned readings);

enum mon_os_event {
	MON_OS_EVENT_OPEN,
	MON_OS_EVENT_FAILED,
	MON_OS_EVENT_REFUSED /* as the next would be */
};

/* A system with none of the rest takes them from os/plain_timers.c. */

/* With 0 for first_ns it stops.  Returns the time that was left. */
uint64_t mon_os_set_timer(
    const struct mon_os_timer *timer, uint64_t first_ns, uint64_t interval_ns);
/* A seccomp filter may kill for the attempt, so only the daring try then. */
enum mon_os_event mon_os_open_event(
    struct mon_os_timer *timer, uint64_t period_ns, bool dares);
void mon_os_close_event(struct mon_os_timer *timer);
/* Whether it is the thread that the program began with, and no child's. */
bool mon_os_is_first_thread(const struct mon_os_timer *timer);
/* Whether the program has blocked the timer's signal in that thread. */
bool mon_os_blocks_samples(const struct mon_os_timer *timer);
/* The time that it has spent waiting for a CPU; 0 if unknown. */
uint64_t mon_os_waited_ns(const struct mon_os_timer *timer);

#endif
