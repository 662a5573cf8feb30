/* The changes from another profile, as text. */
#include <inttypes.h>

#include "output/text.h"

enum {
	USUAL_WIDTH = 9
};

struct columns {
	int seconds, decimals, calls;
};

static bool
is_marked(const struct change *change)
{
	return change->ns != change->base_ns && !is_significant(change);
}

static void
put_change(const struct change *change, const struct columns *columns, FILE *to)
{
	const double ns = change_in(change->base_ns, change->ns);
	const bool has_grown = change->calls >= change->base_calls;
	char calls[WIDEST_FIELD] = "";

	fprintf(to, "%*.*f%*.*f%+*.*f%c", columns->seconds, columns->decimals,
	    seconds_of(change->base_ns), columns->seconds, columns->decimals,
	    seconds_of(change->ns), columns->seconds + 1, columns->decimals,
	    ns / NS_PER_SECOND, is_marked(change) ? '~' : ' ');
	if (change->calls != change->base_calls)
		snprintf(calls, sizeof(calls), "%c%" PRIu64,
		    has_grown ? '+' : '-',
		    has_grown ? change->calls - change->base_calls :
				change->base_calls - change->calls);
	if (change->calls == 0 && change->base_calls == 0)
		fprintf(to, "%*s", 2 * columns->calls, "");
	else
		fprintf(to, "%*" PRIu64 "%*" PRIu64, columns->calls,
		    change->base_calls, columns->calls, change->calls);
	fprintf(to, "%*s  ", columns->calls + 1, calls);
	put_printable(change->label, to);
	putc('\n', to);
}

static uint64_t
larger(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static void
put_changes(const struct diff *diff, const char *time_heading, int decimals,
    const struct options *options, FILE *to)
{
	const struct change *total = &diff->total;
	struct columns columns = {.decimals = decimals};
	bool has_marks = is_marked(total);

	for (size_t i = 0; i < diff->count; i++)
		has_marks |= is_marked(&diff->changes[i]);
	columns.seconds =
	    width_for(seconds_of(larger(total->base_ns, total->ns)),
		columns.decimals, USUAL_WIDTH);
	columns.calls = width_for(
	    (double)larger(total->base_calls, total->calls), 0, USUAL_WIDTH);
	if (!options->no_heading)
		fprintf(to, "%*s%*s%*s %*s%*s%*s  Name%s\n", columns.seconds,
		    "Base", columns.seconds, time_heading, columns.seconds + 1,
		    "Change", columns.calls, "Base", columns.calls, "#Calls",
		    columns.calls + 1, "Change",
		    has_marks ? "  (~ may be noise)" : "");
	put_change(total, &columns, to);
	for (size_t i = 0; i < diff->count; i++)
		put_change(&diff->changes[i], &columns, to);
}

static void
put_part(const struct part_diff *pair, int decimals,
    const struct options *options, FILE *to)
{
	put_title(part_of(pair), to);
	fputs(pair->sheet == NULL	 ? ", only in the base:\n" :
		pair->base_sheet == NULL ? ", not in the base:\n" :
					   ":\n",
	    to);
	put_changes(&pair->diff, "Seconds", decimals, options, to);
	putc('\n', to);
}

void
put_diff_table(
    const struct report *report, const struct options *options, FILE *to)
{
	const int decimals = decimals_for(report, options);

	for (size_t i = 0; i < DIVISIONS; i++)
		for (size_t j = 0; j < report->parts[i].diff_count; j++)
			put_part(
			    &report->parts[i].diffs[j], decimals, options, to);
	fputs(title_of_whole(options), to);
	put_changes(&report->diff, options->graph ? "Total" : "Seconds",
	    decimals, options, to);
}
