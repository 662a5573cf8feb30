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

static struct wait *
wait_for(struct ledger *ledger, uint32_t stack)
{
	uint32_t number;

	ledger->stacks.width = 1;
	if (table_add(&ledger->stacks, (uint64_t[]){stack}, &number)) {
		ledger->waits =
		    make_room(ledger->waits, number, sizeof(*ledger->waits));
		ledger->waits[number] = (struct wait){.stack = stack};
	}
	return &ledger->waits[number];
}

static void
charge(struct ledger *ledger, const struct reading *reading, uint64_t ns)
{
	if (reading->state == WOKEN)
		wait_for(ledger, reading->stack)->queued_ns += ns;
	if (reading->state != BLOCKED)
		return;
	if ((int64_t)ns > ledger->spare_ns)
		ns = ledger->spare_ns > 0 ? (uint64_t)ledger->spare_ns : 0;
	ledger->spare_ns -= (int64_t)ns;
	ledger->blocked_ns += ns;
	wait_for(ledger, reading->stack)->blocked_ns += ns;
}

void
enter_reading(struct ledger *ledger, struct reading reading)
{
	const struct reading *last = &ledger->last;
	const uint64_t interval = reading.now_ns - last->now_ns;
	const uint64_t queued = reading.queue_ns - last->queue_ns;
	const bool is_same_wait = last->state == BLOCKED &&
	    reading.state == BLOCKED && reading.slices == last->slices;

	ledger->queue_ns += queued;
	ledger->spare_ns +=
	    (int64_t)(interval - queued - (reading.run_ns - last->run_ns));
	charge(ledger, last, interval / 2);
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
	if (reading.slices != last->slices) {
		ledger->looks++;
		ledger->looked_ns += interval;
	}
	charge(ledger, &reading, interval - interval / 2);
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
	uint64_t woken_ns = 0, kept_ns = 0;

	for (size_t i = 0; i < ledger->stacks.count; i++)
		woken_ns += ledger->waits[i].queued_ns;
	for (size_t i = 0; i < ledger->stacks.count; i++) {
		struct wait *wait = &ledger->waits[i];

		wait->blocked_ns +=
		    mon_scale(missed, wait->blocked_ns, ledger->blocked_ns);
		if (woken_ns > ledger->queue_ns)
			wait->queued_ns = mon_scale(
			    ledger->queue_ns, wait->queued_ns, woken_ns);
		kept_ns += wait->queued_ns;
	}
	ledger->queue_ns -=
	    kept_ns < ledger->queue_ns ? kept_ns : ledger->queue_ns;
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
		struct wait *wait = wait_for(total, part->waits[i].stack);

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
