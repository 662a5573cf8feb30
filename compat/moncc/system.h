/* What moncc needs of the system: posix.c or windows.c. */
#ifndef MONCC_SYSTEM_H
#define MONCC_SYSTEM_H

#include <stdbool.h>

extern const char path_separator[]; /* between the entries of PATH */
extern const char dir_separators[]; /* within a path */
extern const char program_suffix[];

/* These give an absolute path with "/" and without links, or NULL. */
char *real_path(const char *path);
char *own_path(void);

bool is_program(const char *path);
bool make_private_dir(const char *path);
void set_variable(const char *name, const char *value);

/*
 * A command begins with the program's path and ends with NULL.  Failure to
 * start it is fatal.  run() returns its exit status.  output_of() returns its
 * standard output, or NULL if it fails, and discards its standard error.
 */
int run(const char *const *command);
char *output_of(const char *const *command);
_Noreturn void become(const char *const *command);

#endif
