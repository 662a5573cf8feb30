/* The names that compilers give to copies and pieces of a function. */
#ifndef PROF_FRAMES_CLONES_H
#define PROF_FRAMES_CLONES_H

#include <stdbool.h>
#include <stddef.h>

/* The length of f in f.isra.0, f.part.1, f.cold or "f(int) [clone .cold]". */
size_t length_of_original(const char *name);

/*
 * The part of a symbol that stays the same from build to build.  f.isra.0 is
 * called in place of f, and gives f.  f.part.0 is called by f, so its calls are
 * not f's, and it gives f.part.
 */
size_t length_across_builds(const char *symbol);

bool is_clone(const char *name);

/* True of f itself and of f.isra.0, but not of f.part.0. */
bool stands_for_original(const char *symbol);

#endif
