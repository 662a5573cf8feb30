/* The command line, after the dialect has given the letters their meaning. */
#ifndef PROF_OPTIONS_H
#define PROF_OPTIONS_H

#include "base/memory.h"

struct strings {
	const char **items;
	size_t count;
};

enum order {
	BY_TIME,
	BY_CALLS,
	BY_ADDRESS,
	BY_NAME
};

struct options {
	const struct dialect *dialect;
	const struct format *format;

	const char *program; /* NULL if none was named */
	const char *symbols;
	struct strings profiles; /* never empty */
	struct strings search_path;
	const struct layout *layout; /* NULL: tell by content */
	double hz;		     /* 0: as the file says or implies */

	enum order order;
	char order_letter; /* that chose it, or 0 */
	bool fold_statics;
	bool show_unused;
	bool no_heading;
	bool summary;
	bool demangle;
	unsigned address_base; /* 8 or 16; 0 for no address column */
	struct strings only;
	bool threads, graph, lines, annotate;
	const char *diff, *base_program;
	const char *sum;

	bool plot;
	int plot_window[2]; /* low and high, in percent of the range */
	size_t plot_window_count;

	bool help, version;
	bool has_operands;
	struct arena memory;
};

/* Refuses bad usage.  Either way the options are for free_options(). */
bool parse_options(int argc, char **argv, struct options *options);

void free_options(struct options *options);
void print_usage(FILE *to);
void append_string(struct strings *list, const char *string);

#endif
