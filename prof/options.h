/* The command line, after the dialect has given the letters their meaning. */
#ifndef PROF_OPTIONS_H
#define PROF_OPTIONS_H

#include "base/memory.h"

enum order {
	BY_TIME,
	BY_CALLS,
	BY_ADDRESS,
	BY_NAME
};

enum names {
	USUAL_NAMES, /* until parse_options() has chosen one of the others */
	RAW_NAMES,
	FULL_NAMES,
	SHORT_NAMES
};

/* What the stages are to work out, for the options and the format together. */
enum need {
	NEEDS_GRAPH = 1,
	NEEDS_STACKS = 2, /* estimated, if none were sampled */
	NEEDS_LINES = 4,  /* where there are any */
	NEEDS_INLINING = 8,
	NEEDS_THREADS = 16 /* as --threads */
};

struct options {
	const struct dialect *dialect;
	const struct format *format;

	const char *program; /* NULL if none was named */
	const char *symbols;
	struct strings profiles; /* never empty */
	bool names_profiles;	 /* or they are the default one */
	bool job;
	char *const *command; /* of --run, ending with NULL; or NULL */
	uint64_t pid;	      /* or 0 */
	uint64_t for_ns;      /* or 0 */
	const char *since;    /* or NULL */
	const char *prof_name;
	struct strings search_path;
	const struct layout *layout; /* NULL: tell by content */
	double hz;		     /* 0: as the file says or implies */

	enum order order;
	char order_letter; /* that chose it, or 0 */
	bool fold_statics;
	bool show_unused;
	bool no_heading;
	bool summary;
	bool demangle; /* -C */
	enum names names;
	unsigned address_base; /* 8 or 16; 0 for no address column */
	bool threads, processes, graph, lines, annotate, inlining;
	bool wall;
	unsigned needs; /* of enum need */

	/* The filters. */
	struct strings only, hide, images;
	size_t top;	    /* 0 for every row */
	double min_percent; /* 0 likewise */

	const char *output; /* NULL for standard output */
	const char *diff, *base_program;
	bool has_gate;
	double fail_over; /* percent */
	const char *sum, *save;
	/* Where in argv a value stands, if it is a word of its own. */
	char *const *loose_sum, *const *loose_save, *const *loose_output;

	bool plot;
	int plot_window[2]; /* low and high, in percent of the range */
	size_t plot_window_count;

	bool help, version;
	bool has_operands;
	struct arena memory;
};

/* Refuses bad usage.  Either way the options are for free_options(). */
bool parse_options(int argc, char **argv, struct options *options,
    struct advice *advice, struct refusal *why);

static inline bool
needs(const struct options *options, enum need need)
{
	return (options->needs & need) != 0;
}

static inline bool
wants_window(const struct options *options)
{
	return options->for_ns > 0 || options->since != NULL;
}

/* Whether the profile comes from processes, and not from named files. */
static inline bool
reads_processes(const struct options *options)
{
	return options->command != NULL || options->pid != 0;
}

void free_options(struct options *options);
void print_usage(FILE *to);

#endif
