#ifndef MONCC_FILES_H
#define MONCC_FILES_H

#include <stdbool.h>
#include <stdio.h>

const char *base_name(const char *path);

/* Of a result of real_path(); that of "/name" is "". */
char *dir_name(const char *path);

/* Whether it is a regular file, which can be read without using it up. */
bool is_file(const char *path);

/* Returns the text, or NULL if the file is NULL.  Leaves stdin open. */
char *read_and_close(FILE *file);

/*
 * The same for assembly or C, which may hold NUL bytes in comments and strings.
 * Each becomes \000, which means the same there and does not end the text.
 */
char *read_code(FILE *file);

/* An empty file that goes when it is closed.  Failure is fatal. */
FILE *temporary_file(void);
/* Closes such a file; commands will read it as their standard input. */
void use_as_input(FILE *file);

/* Whether a regular file of any size holds a short string. */
bool file_holds(const char *path, const char *text);

#endif
