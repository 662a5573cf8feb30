/* What each source line cost. */
#ifndef PROF_ANALYSIS_LINES_H
#define PROF_ANALYSIS_LINES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The part of one function that came from one line, or from no known line. */
struct line_row {
	uint32_t function, position;
	uint64_t self_ns, samples;
	uint64_t inlined_ns; /* in all the code that was inlined at this line */
	uint64_t calls;	     /* of the function, on its first line */
	bool is_minor;	     /* left out by --top or --min */
};

/* Whether a row is in the table of lines.  Those that are come first. */
static inline bool
is_listed(const struct line_row *row)
{
	return row->self_ns > 0 && !row->is_minor;
}

struct lines {
	struct line_row *rows; /* by decreasing self_ns */
	size_t row_count;

	/* Of each file: the time in its lines and in what they inlined. */
	uint64_t *file_ns;
};

#endif
