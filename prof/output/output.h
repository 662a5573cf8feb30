/* The output formats.  A new one is a file here and a row in formats.c. */
#ifndef PROF_OUTPUT_OUTPUT_H
#define PROF_OUTPUT_OUTPUT_H

#include "analysis/report.h"

/* advice has that of the earlier stages, which a format may show and add to. */
typedef void writer(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to);

struct format {
	const char *name;
	writer *write;

	/* NULL unless the format cannot hold some reports. */
	bool (*can_hold)(const struct report *report, struct refusal *why);

	unsigned needs; /* of enum need, whatever the options say */
	bool has_diff;
	bool has_short_names; /* unless the options say otherwise */
	bool is_binary;
};

/* The first is the default, and a NULL name ends them. */
extern const struct format formats[];

/* NULL if there is none of that name. */
const struct format *find_format(const char *name);

writer write_text, write_json, write_csv, write_folded, write_callgrind,
    write_pprof, write_dot, write_svg, write_html, write_gmon;

/* The label of each stack that has time, with "at file:line" if known. */
const char **label_stacks(const struct report *report, struct arena *arena);

bool fits_gmon(const struct report *report, struct refusal *why);

#endif
