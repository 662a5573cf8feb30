/*
 * Under --wall: how the time divides, and each wait with its callers below it.
 * Where callers differ, each has its own figures, and a deeper indent.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "output/text.h"

enum {
	USUAL_WIDTH = 8,
	COUNT_WIDTH = 7,
	INDENT = 2,
	MOST_BRANCHES = 10,
	LEAST_PART = 20 /* a caller has at least 1/20 of its call's time */
};

struct wait_table {
	const struct report *report;
	const struct options *options;
	const struct stack *stacks;
	bool is_idle;
	int width, decimals;
	FILE *to;
};

static void
put_frame(const struct wait_table *table, const struct stack *stack,
    bool has_figures, int indent)
{
	const struct report *report = table->report;
	FILE *to = table->to;

	if (!has_figures)
		fprintf(to, "%*s", COUNT_WIDTH + table->width, "");
	else if (table->is_idle)
		fprintf(to, "%*" PRIu64, COUNT_WIDTH, stack->samples);
	else
		fprintf(to, "%*.1f", COUNT_WIDTH,
		    percent_of(stack->total_ns, report->whole.all_ns));
	if (has_figures)
		fprintf(to, "%*.*f", table->width, table->decimals,
		    seconds_of(stack->total_ns));
	fprintf(to, "%*s", INDENT + indent, "");
	put_label(report->frames, stack->function, to);
	put_position(report, " at ", stack->position, to);
	putc('\n', to);
}

/* Those that are worth a line, costliest first.  The result is for free(). */
static struct mon_pair *
list_branches(const struct wait_table *table, uint32_t at, uint64_t least_ns,
    size_t *count)
{
	const struct stack *stacks = table->stacks;
	const struct options *options = table->options;
	const size_t most = options->top > 0 ? options->top : MOST_BRANCHES;
	struct mon_pair *branches;
	size_t all = 0;

	for (uint32_t i = stacks[at].first_child; i != EMPTY_STACK;
	     i = stacks[i].next_sibling)
		all++;
	branches = allocate(all, 2 * sizeof(*branches));
	*count = 0;
	for (uint32_t i = stacks[at].first_child; i != EMPTY_STACK;
	     i = stacks[i].next_sibling)
		if (stacks[i].total_ns >= least_ns &&
		    is_large_enough(stacks[i].total_ns,
			table->report->whole.all_ns, options))
			branches[(*count)++] =
			    (struct mon_pair){~stacks[i].total_ns, i};
	mon_sort(branches, branches + all, *count);
	*count = *count < most ? *count : most;
	return branches;
}

/* It recurses only where callers divide, which least_ns limits. */
static void
put_callers(
    const struct wait_table *table, uint32_t at, uint64_t least_ns, int indent)
{
	const struct stack *stacks = table->stacks;

	for (;;) {
		size_t count;
		struct mon_pair *branches =
		    list_branches(table, at, least_ns, &count);
		const uint32_t first =
		    count > 0 ? (uint32_t)branches->value : 0;

		for (size_t i = 0; count > 1 && i < count; i++) {
			put_frame(
			    table, &stacks[branches[i].value], true, indent);
			put_callers(table, (uint32_t)branches[i].value,
			    least_ns, indent + INDENT);
		}
		free(branches);
		if (count == 0 && stacks[at].first_child != EMPTY_STACK)
			fprintf(table->to, "%*s(various callers)\n",
			    COUNT_WIDTH + table->width + INDENT + indent, "");
		if (count != 1)
			return;
		put_frame(table, &stacks[first],
		    stacks[first].total_ns != stacks[at].total_ns, indent);
		at = first;
	}
}

static void
put_waits(const struct wait_table *table, const char *count, const char *name)
{
	const struct stack *stacks = table->stacks;
	size_t call_count;
	struct mon_pair *calls = list_branches(table, EMPTY_STACK,
	    stacks[EMPTY_STACK].total_ns / 1000, &call_count);

	if (call_count > 0 && !table->options->no_heading)
		fprintf(table->to, "\n%*s%*s  %s\n", COUNT_WIDTH, count,
		    table->width, "Seconds", name);
	for (size_t i = 0; i < call_count; i++) {
		const struct stack *call = &stacks[calls[i].value];

		put_frame(table, call, true, 0);
		put_callers(table, (uint32_t)calls[i].value,
		    call->total_ns / LEAST_PART + 1, INDENT);
	}
	free(calls);
}

void
put_wait_table(
    const struct report *report, const struct options *options, FILE *to)
{
	const struct times *times = &report->waits.times;
	const int decimals = decimals_for(report, options);
	struct wait_table table = {report, options, report->waits.blocked.items,
	    .width = width_for(
		seconds_of(mon_saturating_add(times->ns, report->idle_ns)),
		decimals, USUAL_WIDTH),
	    .decimals = decimals, .to = to};

	if (!options->no_heading)
		fprintf(to,
		    "\nOf %.*f s%s: %.*f running, %.*f blocked, %.*f queued "
		    "for a CPU.\n",
		    decimals, seconds_of(times->ns),
		    options->only.count + options->images.count > 0 ?
			" with callees" :
			"",
		    decimals, seconds_of(running_ns(*times)), decimals,
		    seconds_of(times->blocked_ns), decimals,
		    seconds_of(times->queued_ns));
	put_waits(&table, "%Time", "Blocked in, and called from");
	table.stacks = report->waits.idle.items;
	table.is_idle = true;
	put_waits(&table, "Threads", "Never woke, and so not counted above");
}
