/*
 * A thread's timer: reads its clocks for sample/, and has the system do what
 * that decides.  All of this needs the lock.
 */
#ifndef MON_RECORDERS_TIMER_H
#define MON_RECORDERS_TIMER_H

#include "os/os.h"
#include "sample/looks.h"
#include "sample/sampler.h"

struct mon_timer {
	struct mon_os_timer os;
	bool is_armed;
	bool is_paused;		     /* while the program blocks its signal */
	uint64_t left_ns, paused_at; /* by the thread's CPU clock */
	uint64_t waited_ns;	     /* for a CPU, when that was last read */
	uint64_t wait_read_at;	     /* by the wall clock */

	/* A system uses one of the two. */
	struct mon_sampler sampler;
	struct mon_looks looks;
};

/* With 0 for hz, at the default rate.  A failure is noted for the report. */
void mon_timer_arm(struct mon_timer *timer, uint64_t thread_id, uint32_t hz);
/* Does nothing to a timer that is zeroed or already disarmed. */
void mon_timer_disarm(struct mon_timer *timer);

/* These are called by the timer's own thread. */

struct mon_decision mon_timer_on_signal(
    struct mon_timer *timer, struct mon_signal signal);
/* The CPU time of the sample that was decided on; 0 if it is void by now. */
uint64_t mon_timer_collect(struct mon_timer *timer, bool has_walked_long);
void mon_timer_follow_mask(struct mon_timer *timer, bool is_blocked);

#endif
