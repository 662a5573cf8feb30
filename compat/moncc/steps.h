/* Splits a command, so that moncc has each object in hand before any link. */
#ifndef MONCC_STEPS_H
#define MONCC_STEPS_H

#include "compiler.h"

/*
 * Compiles the inputs, and returns the exit status.  The request is left with
 * objects in their place if it links, and otherwise without them.
 */
int compile_inputs(const struct compiler *compiler, struct request *request);

#endif
