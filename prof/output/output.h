/* The output formats.  A new one is a file here and a row in formats.c. */
#ifndef PROF_OUTPUT_OUTPUT_H
#define PROF_OUTPUT_OUTPUT_H

#include "report.h"

/* It may refuse, but only before it has written anything. */
typedef bool writer(
    const struct report *report, const struct options *options, FILE *to);

enum need {
	NEEDS_GRAPH = 1,
	NEEDS_STACKS = 2, /* estimated, if none were sampled */
	NEEDS_LINES = 4	  /* where there are any */
};

struct format {
	const char *name;
	writer *write;
	unsigned needs; /* whatever the options say */
	bool has_diff;
	bool is_binary;
};

/* The first is the default, and a NULL name ends them. */
extern const struct format formats[];

/* NULL if there is none of that name. */
const struct format *find_format(const char *name);

writer write_text, write_json, write_csv, write_folded, write_callgrind,
    write_pprof, write_dot, write_svg, write_gmon;

static inline bool
needs_graph(const struct options *options)
{
	return options->graph ||
	    (options->format->needs & (NEEDS_GRAPH | NEEDS_STACKS)) != 0;
}

/* Replaces options->sum with the profile, in the format that it came in. */
bool write_sum(const struct report *report, const struct options *options);

#endif
