/* Compiles one input with hooks, and treats its object. */
#ifndef MONCC_COMPILE_H
#define MONCC_COMPILE_H

#include "compiler.h"

struct job {
	const struct compiler *compiler;
	const struct request *request;
	const struct input *input;
	struct words arguments; /* as a user would give them for it alone */
	const char *output;	/* NULL unless it is a file with code */
};

/* Returns the compiler's exit status. */
int compile(const struct job *job);

#endif
