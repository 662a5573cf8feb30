/* The reports as text, and what they share. */
#ifndef PROF_OUTPUT_TEXT_H
#define PROF_OUTPUT_TEXT_H

#include "analysis/report.h"

typedef void table_writer(const struct report *report,
    const struct sheet *sheet, const struct options *options, FILE *to);

table_writer put_sysv_table, put_bsd_table, put_v7_table;

typedef void section_writer(
    const struct report *report, const struct options *options, FILE *to);

section_writer put_graph, put_line_table, put_diff_table, put_wait_table;

void put_annotated_source(const struct report *report,
    const struct options *options, struct advice *advice, FILE *to);

/* The histogram as a plot(5) stream. */
section_writer put_plot;

/* The decimals of a time in seconds: more for a short run with a fine clock. */
int decimals_for(const struct report *report, const struct options *options);

/* "Thread 7 (name)", and its process if those are kept apart. */
void put_title(const struct part *part, FILE *to);

/* The line between the parts' tables and what is of the whole. */
const char *title_of_whole(const struct options *options);

/* Ends a heading, with a key to any marks or mangled names in the rows. */
void end_heading(const struct report *report, const struct sheet *sheet,
    const struct options *options, FILE *to);

/* Writes before and then "file:line", or nothing if the position is unknown. */
void put_position(const struct report *report, const char *before,
    uint32_t position, FILE *to);

/* System V's -s, on standard error. */
void put_sysv_summary(
    const struct report *report, const struct options *options);

/*
 * A buffer for the numbers of one output line.  They are formatted by hand,
 * because on a large profile printf would take longer than all the rest of
 * prof.
 */
struct line {
	char text[384];
	size_t length;
};

/* After a count that has_partial_count(). */
#define PARTIAL_MARK '*'

enum {
	USUAL_DECIMALS = 2,
	FINE_DECIMALS = 5,
	MOST_DECIMALS = 9,
	WIDEST_FIELD = 40
};

/* As "%*.*f" and "%*llu" do, for at most eight fields in a line. */
void add_fixed(struct line *line, double value, int width, int decimals);
void add_count(struct line *line, uint64_t value, int width);
void add_spaces(struct line *line, int count);

/* Writes the line, without a newline, and empties it. */
void put_line(struct line *line, FILE *to);

/* The usual width, or enough to leave a space before the largest value. */
int width_for(double largest, int decimals, int usual);

static inline double
ms_per_call(uint64_t ns, uint64_t calls)
{
	return calls == 0 ? 0 : (double)ns / 1e6 / (double)calls;
}

#endif
