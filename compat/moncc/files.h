#ifndef MONCC_FILES_H
#define MONCC_FILES_H

#include <stdbool.h>
#include <stdio.h>

#include "format/profile.h"

const char *base_name(const char *path);

/* Of a result of real_path(); that of "/name" is "". */
char *dir_name(const char *path);
char *without_extension(const char *path);

/* Whether it is a regular file, which can be read without using it up. */
bool is_file(const char *path);

/*
 * These give no data if the file is NULL, or not a regular one.  A NUL follows
 * the data.  They leave stdin open.
 */
struct mon_bytes read_bytes(FILE *file);
char *read_and_close(FILE *file);
struct mon_bytes contents_of(const char *path);

/*
 * Makes a new file, since ccache may have linked the old one into its cache.
 * Failure is fatal, and leaves none.
 */
void replace_file(const char *path, struct mon_bytes bytes);

/* Whether a regular file of any size holds a short string. */
bool file_holds(const char *path, const char *text);

#endif
