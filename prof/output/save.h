/* Writing profiles: as they came, or with their names. */
#ifndef PROF_OUTPUT_SAVE_H
#define PROF_OUTPUT_SAVE_H

#include "symbols/symbols.h"

/* Replaces a file with the profile, in the format that it came in. */
bool write_profile(
    const struct profile *profile, const char *path, struct refusal *why);

/* The same, with what the objects know of the profile's addresses. */
bool save_profile(const struct profile *profile, const struct object *objects,
    const char *path, struct advice *advice, struct refusal *why);

/* What to keep of one image. */
struct kept_names {
	const struct object *object;
	const struct function *functions; /* its named code, in order */
	const bool *is_kept;		  /* for each of those */
	size_t function_count;
	const uint64_t *addresses; /* in order */
	size_t address_count;
	bool has_counts;
};

/* Makes the block that symbols/saved.c reads.  It is for free(). */
struct mon_bytes encode_names(
    const struct kept_names *names, struct advice *advice);

#endif
