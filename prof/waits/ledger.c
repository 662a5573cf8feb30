#include "waits/ledger.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "format/support.h"

enum {
	STARTING_NS = 5000000, /* of waits, as a new thread sets itself up */
	DYING_NS = 100000000,
	SIGMAS = 3
};

static struct stack_wait *
wait_for(struct ledger *ledger, uint32_t stack)
{
	uint32_t number;

	ledger->stacks.width = 1;
	if (table_add(&ledger->stacks, (uint64_t[]){stack}, &number)) {
		ledger->waits =
		    make_room(ledger->waits, number, sizeof(*ledger->waits));
		ledger->waits[number] = (struct stack_wait){.stack = stack};
	}
	return &ledger->waits[number];
}

static void
charge(struct ledger *ledger, const struct reading *reading, uint64_t ns)
{
	if (reading->state != BLOCKED)
		return;
	if ((int64_t)ns > ledger->spare_ns)
		ns = ledger->spare_ns > 0 ? (uint64_t)ledger->spare_ns : 0;
	ledger->spare_ns -= (int64_t)ns;
	ledger->blocked_ns += ns;
	wait_for(ledger, reading->stack)->blocked_ns += ns;
}

/*
 * The kernel adds the time in the queue as each turn on a CPU begins.  The
 * first turn since a wait ended it, and has what it was seen to queue for, and
 * an equal part of the rest.
 */
static void
enter_queue_time(struct ledger *ledger, const struct reading *reading)
{
	const struct reading *last = &ledger->last;
	const uint64_t turns = reading->slices - last->slices;
	const uint64_t half = (reading->now_ns - last->now_ns) / 2;
	uint64_t ns = reading->queue_ns - last->queue_ns;

	if (last->state != RUNNING && turns > 0) {
		const uint64_t seen =
		    ledger->woken_ns < ns ? ledger->woken_ns : ns;
		const uint64_t own = seen + (ns - seen) / turns;

		wait_for(ledger, last->stack)->queued_ns += own;
		ns -= own;
	}
	ledger->queue_ns += ns;
	ledger->woken_ns = reading->state != WOKEN ?
	    0 :
	    ledger->woken_ns + (last->state == WOKEN ? 2 * half : half);
}

void
enter_reading(struct ledger *ledger, struct reading reading)
{
	const struct reading *last = &ledger->last;
	const uint64_t interval = reading.now_ns - last->now_ns;
	const uint64_t turns = reading.slices - last->slices;
	const int64_t off_ns =
	    (int64_t)(interval - (reading.queue_ns - last->queue_ns) -
		(reading.run_ns - last->run_ns));
	const bool are_both_blocked =
	    last->state == BLOCKED && reading.state == BLOCKED;
	/* If no other wait came between two, all the time off is theirs. */
	const uint64_t ns = are_both_blocked && turns == 1 && off_ns > 0 ?
	    (uint64_t)off_ns :
	    interval;
	const bool is_same_wait = are_both_blocked && turns == 0;

	enter_queue_time(ledger, &reading);
	ledger->spare_ns += off_ns;
	charge(ledger, last, ns / 2);
	if (last->state == BLOCKED && !is_same_wait && ledger->woke_at == 0 &&
	    ledger->blocked_ns > STARTING_NS) {
		ledger->woke_at = reading.now_ns;
		ledger->first_wait_ns = ledger->blocked_ns - ledger->earlier_ns;
	}
	if (reading.state == BLOCKED && !is_same_wait) {
		ledger->wait_count++;
		ledger->wait_began = reading.now_ns;
		ledger->earlier_ns = ledger->blocked_ns;
	}
	if (turns > 0) {
		ledger->looks++;
		ledger->looked_ns += interval;
	}
	charge(ledger, &reading, ns - ns / 2);
	ledger->last = reading;
}

void
enter_end(struct ledger *ledger, uint64_t now_ns)
{
	const uint64_t ns = (now_ns - ledger->last.now_ns) / 2;

	ledger->spare_ns += ledger->last.state == BLOCKED ? (int64_t)ns : 0;
	charge(ledger, &ledger->last, ns);
}

/*
 * Spare time is that of waits which the looks missed, but also what a virtual
 * machine's host took.  So only as much is blocked as sampling could have lost.
 */
static uint64_t
missed_ns(const struct ledger *ledger)
{
	const double most = ledger->looks == 0 ?
	    0 :
	    SIGMAS * sqrt((double)ledger->wait_count) *
		(double)ledger->looked_ns / (double)ledger->looks;

	return ledger->spare_ns > 0 ?
	    (uint64_t)fmin(most, (double)ledger->spare_ns) :
	    0;
}

void
close_ledger(struct ledger *ledger)
{
	const uint64_t missed = missed_ns(ledger);

	for (size_t i = 0; i < ledger->stacks.count; i++)
		ledger->waits[i].blocked_ns += mon_scale(
		    missed, ledger->waits[i].blocked_ns, ledger->blocked_ns);
}

bool
has_stayed_in_wait(const struct ledger *ledger, bool was_killed)
{
	if (ledger->woke_at == 0)
		return ledger->last.state == BLOCKED;
	return was_killed && ledger->last.now_ns - ledger->woke_at < DYING_NS &&
	    ledger->first_wait_ns >= ledger->blocked_ns / 10 * 9;
}

void
merge_ledgers(struct ledger *total, const struct ledger *part)
{
	total->queue_ns += part->queue_ns;
	for (size_t i = 0; i < part->stacks.count; i++) {
		struct stack_wait *wait = wait_for(total, part->waits[i].stack);

		wait->blocked_ns += part->waits[i].blocked_ns;
		wait->queued_ns += part->waits[i].queued_ns;
	}
}

void
free_ledger(struct ledger *ledger)
{
	table_free(&ledger->stacks);
	free(ledger->waits);
}
