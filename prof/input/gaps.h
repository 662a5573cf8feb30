/*
 * All that a profile can lack.  The advice states each gap, and --fail-over
 * passes no profile with one that may hide calls.
 */
#ifndef PROF_INPUT_GAPS_H
#define PROF_INPUT_GAPS_H

#include "input/profile.h"

struct gap {
	const char *text;
	bool spares_calls; /* only times or callers are missing */
	bool is_told;	   /* by the stage that read or made the profile */
};

struct gaps {
	struct gap *items; /* for free() */
	size_t count;
};

struct gaps list_gaps(const struct profile *profile, struct arena *arena);

/* Whether every run in it came to an end of its own. */
static inline bool
has_ended(const uint64_t *run)
{
	return (run[MON_FLAGS] & (MON_COMPLETE | MON_ENDED)) != 0;
}

/* Those of profiled functions, and not of imports. */
uint64_t count_calls(const struct mon_profile *mon);

/* For choosing the program that a report on several is of. */
struct weight {
	uint64_t calls, cpu_ns;
};

void add_weight(struct weight *weight, const struct mon_profile *mon);

/* Calls decide before time: code with counts is what the user built with -p. */
bool outweighs(struct weight one, struct weight other);

/* Whether a process was counting calls when it was killed, or still is. */
bool may_lack_calls(const uint64_t *run);

/* Counts processes that a sum lacks.  The cause is copied. */
void note_left_out(struct profile *total, uint64_t count, const char *cause);

#endif
