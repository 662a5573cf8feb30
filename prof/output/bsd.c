/* The tables of the Seventh Edition and of BSD, which descends from it. */
#include "output/text.h"

enum {
	V7_NAME_WIDTH = 8,
	V7_MOST_CALLS = 999999 /* that fit its column */
};

void
put_bsd_table(const struct report *report, const struct sheet *sheet,
    const struct options *options, FILE *to)
{
	const int seconds_width = width_for(seconds_of(sheet->ns), 2, 9);
	struct line line = {.length = 0};
	uint64_t most_calls = 0;
	double so_far = 0, most_ms = 0;
	int calls_width, ms_width;

	(void)options;
	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];

		if (row->calls > most_calls)
			most_calls = row->calls;
		if (ms_per_call(row->self_ns, row->calls) > most_ms)
			most_ms = ms_per_call(row->self_ns, row->calls);
	}
	calls_width = width_for((double)most_calls, 0, 7);
	ms_width = width_for(most_ms, 2, 9);
	fprintf(to, " %%time%*s%*s%*s  name\n", seconds_width, "cumsecs",
	    calls_width, "#call", ms_width, "ms/call");
	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];

		so_far += (double)row->self_ns;
		add_fixed(&line, percent_of(row->self_ns, sheet->ns), 6, 1);
		add_fixed(&line, so_far / NS_PER_SECOND, seconds_width, 2);
		if (row->calls > 0) {
			add_count(&line, row->calls, calls_width);
			add_fixed(&line, ms_per_call(row->self_ns, row->calls),
			    ms_width, 2);
		} else {
			add_spaces(&line, calls_width + ms_width);
		}
		add_spaces(&line, 2);
		put_line(&line, to);
		put_label(report->frames, row->function, to);
		putc('\n', to);
	}
}

/* As in V7, a six-digit count has no space before it. */
void
put_v7_table(const struct report *report, const struct sheet *sheet,
    const struct options *options, FILE *to)
{
	struct line line = {.length = 0};
	double so_far = 0;

	(void)options;
	fputs("    name %time  cumsecs  #call  ms/call\n", to);
	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];
		char name[V7_NAME_WIDTH + 1];

		snprintf(name, sizeof(name), "%*.*s", V7_NAME_WIDTH,
		    V7_NAME_WIDTH, report->functions[row->function].name);
		put_printable(name, to);
		so_far += (double)row->self_ns;
		add_fixed(&line, percent_of(row->self_ns, sheet->ns), 6, 1);
		add_spaces(&line, 1);
		add_fixed(&line, so_far / NS_PER_SECOND, 8, 2);
		if (row->calls > 0) {
			add_spaces(&line, row->calls > V7_MOST_CALLS);
			add_count(&line, row->calls, 6);
			add_spaces(&line, 1);
			add_fixed(
			    &line, ms_per_call(row->self_ns, row->calls), 7, 2);
		}
		put_line(&line, to);
		putc('\n', to);
	}
}
