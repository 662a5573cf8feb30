/* The output formats.  A new one is a file here and a row in formats.c. */
#ifndef PROF_OUTPUT_OUTPUT_H
#define PROF_OUTPUT_OUTPUT_H

#include "report.h"

/* It may refuse, but only before it has written anything. */
typedef bool writer(
    const struct report *report, const struct options *options, FILE *to);

struct format {
	const char *name;
	writer *write;
	bool is_binary;
};

/* The first is the default, and a NULL name ends them. */
extern const struct format formats[];

/* NULL if there is none of that name. */
const struct format *find_format(const char *name);

writer write_text, write_json;

/* Replaces options->sum with the profile, in the format that it came in. */
bool write_sum(const struct report *report, const struct options *options);

#endif
