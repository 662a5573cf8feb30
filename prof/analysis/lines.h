/* Source lines: where addresses came from, and what each line cost. */
#ifndef PROF_ANALYSIS_LINES_H
#define PROF_ANALYSIS_LINES_H

#include "base/table.h"
#include "options.h"

struct report;

enum {
	NO_POSITION = 0
};

struct position {
	uint32_t file; /* index in lines.files */
	uint32_t line;
};

/* The part of one function that came from one line, or from no known line. */
struct line_row {
	uint32_t function, position;
	uint64_t self_ns, samples;
	uint64_t calls; /* of the function, on its first line */
};

struct lines {
	struct strings files;
	const char **short_files; /* the last component, unless two share it */
	struct position *positions; /* NO_POSITION is line 0 of "" */
	size_t position_count;
	struct table places; /* an image and an address */
	uint32_t *place_positions;
	struct line_row *rows; /* by decreasing time */
	size_t row_count;
};

/* Looks up the addresses that the options need, and makes the rows. */
void list_lines(struct report *report, const struct options *options);
void free_lines(struct lines *lines);

/* Without list_lines(), these all give NO_POSITION. */
uint32_t position_before(const struct report *report, struct mon_place place);
uint32_t position_of_context(
    const struct report *report, const struct mon_context *context);
uint32_t position_of_function(const struct report *report, uint32_t function);

/* Gives each of lines.places its position; false if addr2line would not run. */
bool look_up_places(struct report *report);

static inline uint32_t
line_at(const struct lines *lines, uint32_t position)
{
	return lines->positions[position].line;
}

static inline const char *
file_at(const struct lines *lines, uint32_t position)
{
	return lines->files.items[lines->positions[position].file];
}

static inline const char *
short_file_at(const struct lines *lines, uint32_t position)
{
	return lines->short_files[lines->positions[position].file];
}

#endif
