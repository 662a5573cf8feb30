/* The parts of the HTML report's data, whose types are in page/data.js. */
#ifndef PROF_OUTPUT_HTML_H
#define PROF_OUTPUT_HTML_H

#include "analysis/report.h"

struct page_function {
	const struct report *side; /* the report or its base */
	uint32_t function;
};

struct page {
	const struct report *report;
	const struct options *options;
	struct advice *advice;
	FILE *to;

	/* The page numbers only the functions that it mentions. */
	struct table identities;
	struct page_function *functions;

	/* For each position: number + 1 of a function shown there, or 0. */
	uint32_t *position_users;

	struct arena memory;
};

/* A JSON string that cannot end the <script> element that it is in. */
void put_page_string(struct page *page, const char *text);

/* The same for a text that is printable already. */
void put_quoted(const char *text, FILE *to);

/* Rows of numbers, which are written as an array for each column. */
struct columns {
	size_t width, count;
	uint64_t *cells;
};

void add_cells(struct columns *columns, const uint64_t *cells);

/* Writes a JSON member for each of the names, and frees the rows. */
void put_columns(struct columns *columns, const char *const *names, FILE *to);

/* The page's number for a function. */
uint32_t page_function(
    struct page *page, const struct report *side, uint32_t function);

/*
 * Marks a position, so that the source around it goes into the page, and
 * returns it.  The base's source is not shown, so its positions give
 * NO_POSITION.
 */
uint32_t page_position(struct page *page, const struct report *side,
    uint32_t position, uint32_t function);

/*
 * These write one JSON value each.  Call them in this order: the functions and
 * files that are written are those that the earlier calls referred to.
 */
void put_page_run(struct page *page, const struct report *side);
void put_page_idle(struct page *page, const struct report *side);
void put_page_functions(struct page *page);
void put_page_files(struct page *page);

#endif
