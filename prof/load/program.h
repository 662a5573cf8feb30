/* The program that a report is of, and whether a profile is of that program. */
#ifndef PROF_LOAD_PROGRAM_H
#define PROF_LOAD_PROGRAM_H

#include "symbols/object.h"

/* What one of libmon's profiles says of its program. */
struct recorded_program {
	struct mon_image image; /* without its names */

	/* It is saved, or of several programs, so no one file is essential. */
	bool is_optional;
};

/* False unless the file is one of libmon's profiles. */
bool read_recorded_program(const char *profile, struct arena *arena,
    struct recorded_program *recorded);

/* Whether a file starts as programs and scripts do. */
bool looks_like_program(const char *path);

/*
 * Reads the program or the listing for a first profile.  path is NULL if the
 * user named none.  The object has no path if the profile needs none.
 */
bool read_program(const char *path, const char *profile,
    const struct options *options, struct arena *arena, struct object *program,
    struct advice *advice, struct refusal *why);

enum program_match {
	SAME_BUILD,
	OTHER_PROGRAM,
	UNUSABLE
};

/* why says how the two differ, unless it returns SAME_BUILD. */
enum program_match match_program(const struct profile *profile,
    const struct object *program, struct arena *arena, struct refusal *why);

/* Says why the program may have left no profile, and returns false. */
bool refuse_absent(const char *profile, const struct object *program,
    struct arena *arena, struct refusal *why);

/* Refuses a stripped program if its own names are what the report needs. */
bool check_stripped(const struct object *program, const struct mon_profile *mon,
    struct refusal *why);

#endif
