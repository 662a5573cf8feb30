#ifndef PROF_BASE_FILE_H
#define PROF_BASE_FILE_H

#include "base/memory.h"

#define MEBIBYTE ((size_t)1 << 20)

/*
 * Every file that a report may be made from is opened here, so that no output
 * can replace one.
 */
FILE *open_input(const char *path);
bool was_input(const char *path);

/*
 * Reads a whole file of at most limit bytes, or refuses.  The data is for
 * free(), and a NUL follows it.  A pipe may give no more than 256 MiB.
 */
bool read_file(const char *path, size_t limit, struct mon_bytes *contents,
    struct refusal *why);

/* The same for a file that is no input. */
bool peek_at_file(const char *path, size_t limit, struct mon_bytes *contents);

/* The same for the rest of a stream. */
bool read_stream(FILE *stream, const char *name, size_t limit,
    struct mon_bytes *contents, struct refusal *why);

/* For a file that is past a limit.  Returns false. */
bool refuse_size(const char *name, size_t limit, struct refusal *why);

bool file_exists(const char *path);
bool is_regular_file(const char *path);
bool is_among(const char *path, struct strings paths); /* by any name */
uint64_t file_size(const char *path); /* 0 if there is no such file */
bool starts_with(const char *path, const char *magic);

/* The last component of a path. */
const char *base_name(const char *path);

/* The path of name in the directory that holds path. */
char *path_beside(struct arena *arena, const char *path, const char *name);

#endif
