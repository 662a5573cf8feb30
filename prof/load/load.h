/* Brings a program and its profiles together, if they belong together. */
#ifndef PROF_LOAD_LOAD_H
#define PROF_LOAD_LOAD_H

#include "symbols/object.h"

/* All that is read from files before the stages begin. */
struct inputs {
	struct profile profile; /* the sum */
	struct strings named;	/* the files in it that the user chose */

	/* All that was recorded, if that is to replace the file of --since. */
	struct profile whole;

	/*
	 * Indexed by a place's image.  One that was not found has no path, and
	 * its trouble is such as "is missing".
	 */
	struct object *objects;
	const char **troubles;
	size_t object_count;

	struct arena memory;
};

/* Whether or not these refuse, the inputs are for free_inputs(). */

/* Reads and adds up what the operands name; see prof(1). */
bool load_operands(const struct options *options, struct inputs *inputs,
    struct advice *advice, struct refusal *why);

/*
 * Adds up the profiles and reads the symbols of the program, or of
 * options->symbols, and of the libraries.  With neither, the program is a.out
 * or, failing that, the one that the profile names.
 */
bool load_inputs(const struct options *options, const char *program,
    struct strings profiles, struct inputs *inputs, struct advice *advice,
    struct refusal *why);

/* The same for the process of options->pid, which names its own program. */
bool load_process(const struct options *options, struct inputs *inputs,
    struct advice *advice, struct refusal *why);

/* The same for options->diff.  program, if not NULL, may be its build. */
bool load_base(const struct options *options, const char *program,
    struct inputs *base, struct advice *advice, struct refusal *why);

/*
 * Finds the symbols of each image of inputs->profile.  It takes over the object
 * of the first, unless that is NULL.
 */
bool load_objects(const struct options *options, const struct object *program,
    struct inputs *inputs, struct advice *advice, struct refusal *why);

/* For load_objects(): gives a target to each import's arc that lacks one. */
void bind_imports(struct inputs *inputs);

/* Refuses if an image has its names on only one side of a comparison. */
bool check_comparable(const struct inputs *inputs, const struct inputs *base,
    struct refusal *why);

/* A side's profile, less the calls of imports that the other did not count. */
struct profile comparable_part(const struct inputs *side,
    const struct inputs *other, struct arena *memory, struct advice *advice);

/* Whether it is the file of --sum or --save. */
bool is_destination(const struct options *options, const char *path);

void free_inputs(struct inputs *inputs);

#endif
