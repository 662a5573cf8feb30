/* Where a profile and its live file go, and getting them there. */
#ifndef MON_OUTPUT_H
#define MON_OUTPUT_H

#include "format/profile.h"

/* Reads PROFDIR and notes the directory.  False if no profile is wanted. */
bool mon_output_configure(void);
const char *mon_starting_directory(void);

/* Gives the arena a live file, if one can be had. */
void mon_output_go_live(void);

/*
 * Writes the profile, which is NULL if there was no memory to gather it.  A
 * failure is reported once for each start.
 */
bool mon_output_write(
    struct mon_allocator *memory, struct mon_profile *profile);

#endif
