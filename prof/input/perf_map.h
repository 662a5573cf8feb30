/*
 * Names for code that a process generated as it ran.  Its compiler lists them
 * in /tmp/perf-PID.map, in lines of "START SIZE NAME", for Linux's perf.
 *
 * The places that the map covers move from image 0 to a new image, which has
 * saved names.  There a function's address is a digest of its name.  So a sum
 * keeps apart what two processes had at one address, and joins a function that
 * was compiled twice or in several processes.
 */
#ifndef PROF_INPUT_PERF_MAP_H
#define PROF_INPUT_PERF_MAP_H

#include "input/input.h"

/* Does nothing if there is no map, and advises if it is not the process's. */
void name_generated_code(struct input *input, struct advice *advice);

/* The same, given the map's text, which a NUL follows.  It is overwritten. */
void apply_perf_map(const char *path, struct mon_bytes text,
    struct profile *profile, struct advice *advice);

#endif
