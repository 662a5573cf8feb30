/* Gives C++ and Rust functions their source names. */
#ifndef PROF_SYMBOLS_DEMANGLE_H
#define PROF_SYMBOLS_DEMANGLE_H

#include "base/memory.h"

bool is_mangled(const char *name);

/* Replaces each mangled name in the array.  Runs c++filt only if needed. */
bool demangle(
    const char **names, size_t count, struct arena *arena, struct refusal *why);

#endif
