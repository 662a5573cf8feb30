/*
 * How much CPU time each signal stands for.  The thread's own clock sets the
 * total, and no time is charged twice; what is left stays unsampled.
 */
#ifndef MON_SAMPLE_WEIGHTS_H
#define MON_SAMPLE_WEIGHTS_H

#include "sample/clocks.h"

enum {
	/* Delivering a signal may take so long in a virtual machine. */
	MON_DELIVERY_NS = 100000
};

enum mon_delay {
	MON_ON_TIME,
	MON_HELD_BY_PROGRAM, /* it waited behind the program's mask */
	MON_HELD_FOR_HANDLER /* or for a handler, whose stack is gone now */
};

struct mon_signal {
	bool is_event; /* or else the timer's */
	enum mon_delay delay;
};

struct mon_weights {
	uint64_t period_ns, tick_ns;
	uint64_t system_ns; /* mon_system_ns(), when last looked at */
	uint64_t blind_ns;  /* that the event missed, and no tick has placed */

	/* By the thread's CPU clock. */
	uint64_t began_at, charged_until, last_blind_at;
	/* When mon_weigh_masked() last looked, and what it saw. */
	uint64_t looked_at, user_ns;
};

/* A CPU clock that reads 0 is taken to be unknown. */
struct mon_weights mon_weights_begin(
    uint64_t period_ns, uint64_t tick_ns, const struct mon_clocks *clocks);

/* These return 0 if the signal is no sample. */
uint64_t mon_weigh_tick(struct mon_weights *weights, struct mon_signal signal,
    const struct mon_clocks *clocks);
uint64_t mon_weigh_beside_event(struct mon_weights *weights,
    struct mon_signal signal, const struct mon_clocks *clocks);

/*
 * The CPU time since the last call, if the signal was blocked all along: as is
 * known, or as ticks show that found the thread in user mode and brought none.
 * Otherwise 0.  Needs MON_READ_TICKED.
 */
uint64_t mon_weigh_masked(struct mon_weights *weights, bool is_known,
    const struct mon_clocks *clocks);

void mon_weights_forget_blind_time(
    struct mon_weights *weights, const struct mon_clocks *clocks);
/* Whether blind time is waiting for a tick to find the thread in the kernel. */
bool mon_weights_await_tick(const struct mon_weights *weights);

/*
 * A short thread may end before any tick finds it, and on a busy machine most
 * do, since they get the CPU on a tick.  So threads that began with the same
 * function share a remainder, which goes to the next first sample among them.
 * This returns the remainder after such a thread has ended.
 */
uint64_t mon_weights_add_remainder(
    const struct mon_weights *weights, uint64_t cpu_ns, uint64_t remainder_ns);

#endif
