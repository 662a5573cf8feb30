/* The text report: the tables that the options ask for, one after another. */
#include "output/text.h"

#include <inttypes.h>

#include "dialect.h"
#include "output/output.h"
#include "symbols/demangle.h"

enum {
	FIRST_SCREEN = 24
};

int
decimals_for(const struct report *report, const struct options *options)
{
	const bool is_precise = has_flag(report, MON_TIMED) ||
	    report->profile->mon.run[MON_ASKED_HZ] >= 1000;

	return is_precise && seconds_of(report->inside_ns) < 1 &&
		!is_historical(options->dialect) ?
	    FINE_DECIMALS :
	    USUAL_DECIMALS;
}

void
end_heading(const struct report *report, const struct sheet *sheet,
    const struct options *options, FILE *to)
{
	bool has_mangled = false, has_inlined = false, has_import = false;

	for (size_t i = 0; i < sheet->count; i++) {
		const uint32_t function = sheet->rows[i].function;

		has_mangled |= i < FIRST_SCREEN &&
		    options->names == RAW_NAMES &&
		    is_mangled(report->functions[function].name);
		if (report->shows_marks && has_partial_count(report, function))
			*(report->functions[function].is_import ?
				&has_import :
				&has_inlined) = true;
	}
	if (has_mangled && !is_historical(options->dialect))
		fputs("  (-C demangles)", to);
	if (has_inlined || has_import)
		fprintf(to, "  (%c omits %s%s%s calls)", PARTIAL_MARK,
		    has_inlined ? "inlined" : "",
		    has_inlined && has_import ? " or " : "",
		    has_import ? "libraries' own" : "");
	putc('\n', to);
}

void
put_position(const struct report *report, const char *before, uint32_t position,
    FILE *to)
{
	if (position == NO_POSITION)
		return;
	fputs(before, to);
	put_printable(short_file_at(report->frames, position), to);
	fprintf(to, ":%" PRIu32, line_at(report->frames, position));
}

void
put_title(const struct part *part, FILE *to)
{
	if (part->process != NULL) {
		put_printable(part->process->title, to);
		fputs(", ", to);
	}
	put_printable(part->title, to);
}

const char *
title_of_whole(const struct options *options)
{
	return options->processes ? "All processes:\n" :
	    options->threads	  ? "All threads:\n" :
				    "";
}

static void
put_flat(const struct report *report, const struct options *options, FILE *to)
{
	table_writer *put_table = options->dialect->put_table;
	size_t count = 0;

	for (size_t i = 0; i < DIVISIONS; i++)
		for (size_t j = 0; j < report->parts[i].count; j++) {
			const struct sheet *sheet = &report->parts[i].items[j];

			if (count++ > 0)
				putc('\n', to);
			put_title(sheet->part, to);
			fprintf(to, ": %.3f s, %.1f%%\n", seconds_of(sheet->ns),
			    percent_of(sheet->ns, report->inside_ns));
			put_table(report, sheet, options, to);
		}
	if (count == 0)
		put_table(report, &report->whole, options, to);
}

void
write_text(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	const bool is_flat =
	    !options->annotate && !options->graph && !options->lines;
	const bool is_one_run = !options->plot && options->diff == NULL;

	if (has_parts(options) && !is_flat && is_one_run) {
		put_flat(report, options, to);
		fprintf(to, "\n%s", title_of_whole(options));
	}
	if (options->plot)
		put_plot(report, options, to);
	else if (options->diff != NULL)
		put_diff_table(report, options, to);
	else if (options->annotate)
		put_annotated_source(report, options, advice, to);
	else if (options->graph)
		put_graph(report, options, to);
	else if (options->lines)
		put_line_table(report, options, to);
	else
		put_flat(report, options, to);
	if (report->frames->shows_waits && is_flat && is_one_run)
		put_wait_table(report, options, to);
	fflush(to);
	if (!options->plot)
		put_sysv_summary(report, options);
}
