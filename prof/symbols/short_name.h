/* Function names as people type them. */
#ifndef PROF_SYMBOLS_SHORT_NAME_H
#define PROF_SYMBOLS_SHORT_NAME_H

#include "base/memory.h"

/*
 * Drops the return type, parameters, template arguments and ABI tags of a
 * demangled name, and turns gfortran's __m_MOD_f into m::f.  A clone keeps its
 * suffix as C has it: "f(int) [clone .cold]" gives "f.cold".  Rust's lose their
 * hashes and generic arguments.  Any other name, such as one of C or Go or one
 * still mangled, is returned itself; a new one is kept in the arena.  Different
 * functions may get one short name.
 */
const char *short_name(const char *name, struct arena *arena);

/* rust_name.c: the first hash in a demangled name, or NULL. */
const char *find_rust_hash(const char *name);
const char *shorten_rust(const char *name, struct arena *arena);

#endif
