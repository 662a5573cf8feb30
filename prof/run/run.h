/* prof --run: profiles a command and every process that it starts. */
#ifndef PROF_RUN_RUN_H
#define PROF_RUN_RUN_H

#include "input/profile.h"

/*
 * Runs the command with the runtime preloaded, and adds up the profiles that
 * its processes leave.  prof_name is argv[0].  Whether or not it refuses, the
 * total is for free_total(), and *status is the command's as a shell gives it,
 * or 0 if prof failed before it tried the command.
 */
bool profile_command(const char *prof_name, char *const *command,
    struct profile *total, int *status, struct advice *advice,
    struct refusal *why);

#endif
