/*
 * The files that debuginfod's clients, such as gdb, have already downloaded.
 * prof only reads their cache: it never asks a server.
 */
#ifndef PROF_SYMBOLS_DEBUGINFOD_H
#define PROF_SYMBOLS_DEBUGINFOD_H

#include "base/memory.h"

/* The path of a build's "debuginfo" or "executable", or NULL. */
const char *cached_file(
    struct mon_bytes id, const char *name, struct arena *arena);

/* The same for a source file, by the path that its line table has. */
const char *cached_source(
    struct mon_bytes id, const char *path, struct arena *arena);

#endif
