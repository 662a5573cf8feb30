/* Files that last only as long as moncc does, even if it is interrupted. */
#ifndef MONCC_SCRATCH_H
#define MONCC_SCRATCH_H

#include <stdbool.h>

/* A new name, which ends with the given one, in a folder of moncc's own. */
const char *scratch_path(const char *name);

void remove_at_exit(const char *path);

/* Whether there are such files, so that moncc must outlive the compiler. */
bool has_scratch(void);

/* As run(), with files for the standard input, output and error, or NULLs. */
int run_with(const char *const *command, const char *const streams[3]);

#endif
