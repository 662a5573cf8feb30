/*
 * The names of a process's files.  Each kind has a series of names, and takes
 * the first that does not hold another process's profile:
 *
 *	PROFDIR is set	DIR/PID.PROGRAM, DIR/PID.PROGRAM.2, ...
 *	a forked child	mon.out.PID, mon.out.PID.2, ...
 *	any other	mon.out, mon.out.PID, mon.out.PID.2, ...
 *
 * A live file adds ".live".
 */
#ifndef MON_CONTROL_NAMES_H
#define MON_CONTROL_NAMES_H

#include "os/text.h"

#define MON_LIVE_SUFFIX ".live"
#define MON_PLAIN_NAME "mon.out"

enum {
	MON_MOST_NAMES = 100000
};

/* Reads PROFDIR and notes the directory.  False if no profile is wanted. */
bool mon_output_configure(void);
bool mon_has_profile_directory(void);
const char *mon_profile_directory(void);
const char *mon_starting_directory(void);

/* Where this process's series begins: 0 is mon.out, and 1 has the pid. */
uint64_t mon_first_rank(void);

/* The directory counts only without PROFDIR; "" is the current one. */
void mon_name_profile(
    struct mon_text *path, const char *directory, uint64_t pid, uint64_t rank);

#endif
