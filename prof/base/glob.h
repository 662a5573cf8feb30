#ifndef PROF_BASE_GLOB_H
#define PROF_BASE_GLOB_H

#include <stdbool.h>

/* The shell's *, ?, [set], [!set] and backslash.  Not every libc has them. */
bool glob_matches(const char *pattern, const char *text);

#endif
