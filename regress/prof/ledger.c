/*
 * Feeds a ledger the readings on standard input, all in microseconds:
 *
 *	running|blocked|woken NOW RUN QUEUE SLICES STACK
 *	gone NOW
 *
 * It then prints "STACK BLOCKED QUEUED" for each wait, the queue time that is
 *in none, and whether the thread stayed in one wait if it was not, or was,
 *killed.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "waits/ledger.h"

void
out_of_memory(void)
{
	abort();
}

static uint64_t
next_number(uint64_t unit)
{
	return unit * strtoull(strtok(NULL, " \n"), NULL, 10);
}

int
main(void)
{
	struct ledger ledger = {0};
	char line[128];

	while (fgets(line, sizeof(line), stdin) != NULL) {
		const char *word = strtok(line, " ");
		struct reading reading = {.now_ns = next_number(1000)};

		if (strcmp(word, "gone") == 0) {
			enter_end(&ledger, reading.now_ns);
			continue;
		}
		reading.state = *word == 'b' ? BLOCKED :
		    *word == 'w'	     ? WOKEN :
					       RUNNING;
		reading.run_ns = next_number(1000);
		reading.queue_ns = next_number(1000);
		reading.slices = next_number(1);
		reading.stack = (uint32_t)next_number(1);
		enter_reading(&ledger, reading);
	}
	close_ledger(&ledger);
	for (size_t i = 0; i < ledger.stacks.count; i++)
		printf("%" PRIu32 " %" PRIu64 " %" PRIu64 ", ",
		    ledger.waits[i].stack, ledger.waits[i].blocked_ns / 1000,
		    ledger.waits[i].queued_ns / 1000);
	printf("queue %" PRIu64 ", stayed %d %d\n", ledger.queue_ns / 1000,
	    has_stayed_in_wait(&ledger, false),
	    has_stayed_in_wait(&ledger, true));
	free_ledger(&ledger);
	return 0;
}
