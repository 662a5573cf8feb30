#ifndef PROF_LOAD_NAMELESS_H
#define PROF_LOAD_NAMELESS_H

#include "load/load.h"

/* Warns of stripped and missing files, once the objects are loaded. */
void mention_nameless(const struct options *options, struct inputs *inputs,
    struct advice *advice);

#endif
