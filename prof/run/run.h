/* prof --run: profiles a command and every process that it starts. */
#ifndef PROF_RUN_RUN_H
#define PROF_RUN_RUN_H

#include "input/profile.h"
#include "options.h"

/* How the command ended; all zeros if prof failed before it tried it. */
struct ending {
	int status; /* as a shell gives it */
	bool is_killed;
	bool was_interrupted; /* by a SIGINT that prof had too */
};

/*
 * Runs the command with the runtime preloaded, and adds up the profiles that
 * its processes leave.  Whether or not it refuses, the
 * total is for free_total(), and the ending is set.
 */
bool profile_command(const struct options *options, struct profile *total,
    struct ending *ending, struct advice *advice, struct refusal *why);

/* Makes an empty file in TMPDIR, to keep a run's profile in; or gives NULL. */
const char *make_spare_file(struct arena *arena);

#endif
