/* Finds and reads the source files that the line tables name. */
#ifndef PROF_OUTPUT_SOURCE_FILE_H
#define PROF_OUTPUT_SOURCE_FILE_H

#include "analysis/report.h"

/* The text has no byte order mark, and its lines end with LF or CR LF. */
struct source_file {
	const char *path; /* where it was found, unless in debuginfod's cache */
	const char *text, *end;
	struct mon_bytes contents;
	struct arena memory;
};

/* Where a source file of that name is now, or NULL. */
const char *find_source(const struct report *report,
    const struct options *options, const char *path, struct arena *arena);

/*
 * Reads the file of this number in frames->positions.files. function is any
 * function with code from that file; there is a warning if the file is newer
 * than its program or library.  After a refusal there is nothing to free.
 */
bool read_source(const struct report *report, const struct options *options,
    uint32_t number, uint32_t function, struct source_file *file,
    struct advice *advice, struct refusal *why);
void free_source(struct source_file *file);

#endif
