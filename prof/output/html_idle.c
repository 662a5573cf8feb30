/* Where the threads sit that never woke, for the HTML report. */
#include <inttypes.h>

#include "output/html.h"

/* The frames from the outermost one, at, to the call that blocked. */
static void
put_callees(struct page *page, const struct report *side, uint32_t at)
{
	const struct stack *stacks = side->waits.idle.items;

	for (; at != EMPTY_STACK; at = stacks[at].parent) {
		const uint32_t position = stacks[at].position;
		const char *text =
		    label_of(side->frames, stacks[at].function, &page->memory);

		if (position != NO_POSITION)
			text = arena_printf(&page->memory, "%s at %s:%" PRIu32,
			    text, short_file_at(side->frames, position),
			    line_at(side->frames, position));
		put_page_string(page, text);
		fputs(stacks[at].parent != EMPTY_STACK ? "," : "", page->to);
	}
}

void
put_page_idle(struct page *page, const struct report *side)
{
	const struct stack *stacks = side->waits.idle.items;
	const char *separator = "";

	fprintf(page->to, "{\"threads\":%" PRIu64 ",\"places\":[",
	    side->idle_threads);
	for (uint32_t i = 1; i < side->waits.idle.count; i++) {
		uint64_t threads = stacks[i].samples;

		if (stacks[i].self_ns == 0)
			continue;
		for (uint32_t at = stacks[i].first_child; at != EMPTY_STACK;
		     at = stacks[at].next_sibling)
			threads -= stacks[at].samples;
		fprintf(page->to,
		    "%s{\"threads\":%" PRIu64 ",\"ns\":%" PRIu64 ",\"stack\":[",
		    separator, threads, stacks[i].self_ns);
		put_callees(page, side, i);
		fputs("]}", page->to);
		separator = ",\n";
	}
	fputs("]}", page->to);
}
