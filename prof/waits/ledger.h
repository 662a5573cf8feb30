/*
 * Divides one thread's time off the CPU among its waits.  This is arithmetic on
 * readings, with no system call.
 *
 * The kernel says exactly how long a thread has run and has queued for a CPU,
 * and the rest of its time is blocked.  Where it was blocked is sampled: each
 * look gives half of the time before it, and half of that after it, to the wait
 * that it finds.  But no more is given than the kernel's figures leave, since
 * on a busy machine prof tends to get the CPU just when a thread blocks.
 */
#ifndef PROF_WAITS_LEDGER_H
#define PROF_WAITS_LEDGER_H

#include "base/table.h"

enum thread_state {
	RUNNING, /* or queued after it was preempted */
	BLOCKED,
	WOKEN /* and still queued, so in the same place */
};

struct reading {
	uint64_t now_ns, run_ns, queue_ns;
	uint64_t slices; /* how often it has been given a CPU */
	enum thread_state state;
	uint32_t stack; /* unless it is running */
};

struct stack_wait {
	uint32_t stack;
	uint64_t blocked_ns, queued_ns;
};

/* Start with zeros, but for the reading from which time is to be counted. */
struct ledger {
	struct reading last;
	struct table stacks;
	struct stack_wait *waits; /* for each of those */
	int64_t spare_ns;  /* off the CPU and the queue, but given to no wait */
	uint64_t queue_ns; /* that followed no wait */

	uint64_t woken_ns; /* for how long it has been WOKEN */
	uint64_t blocked_ns, wait_count;
	uint64_t looks, looked_ns; /* of those that found it had run */

	/* When the last wait was first seen, and blocked_ns just before. */
	uint64_t wait_began, earlier_ns;

	/* When it first woke, if it has, and how long that wait had been. */
	uint64_t woke_at, first_wait_ns;
};

void enter_reading(struct ledger *ledger, struct reading reading);

/* The thread has gone at some time since the last reading. */
void enter_end(struct ledger *ledger, uint64_t now_ns);

/* Brings the sampled times into line with the exact ones. */
void close_ledger(struct ledger *ledger);

/*
 * Whether it stayed in one wait.  A thread that is killed wakes to die, so for
 * one that may have been, its last moments do not count.
 */
bool has_stayed_in_wait(const struct ledger *ledger, bool was_killed);

/* For two that are closed. */
void merge_ledgers(struct ledger *total, const struct ledger *part);
void free_ledger(struct ledger *ledger);

#endif
