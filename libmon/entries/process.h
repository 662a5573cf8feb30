/* What guest/ tells of the process, beside what entries.h has. */
#ifndef MON_ENTRIES_PROCESS_H
#define MON_ENTRIES_PROCESS_H

#include "entries.h"

/* These are called without the lock. */

/*
 * From now on the first hook to be called may start the recording, unless the
 * program's hooks go to another copy of libmon.
 */
void mon_ready(bool is_spare_copy);
/* exit() has run the program's own handlers. */
void mon_exiting(void);
/* The process is about to end: through exit(), or else through _exit(). */
void mon_exit(bool orderly);
/* Around vfork, in the parent.  The second may be left out. */
void mon_vfork_begins(void);
void mon_vfork_ends(void);

/* These need the lock. */

/* In the parent, after a fork. */
void mon_count_child(void);
void mon_thread_begins(void);
/* If this returns true, a failure of the exec must be told too. */
bool mon_exec_begins(void);
void mon_exec_fails(void);
/* The timers' signal has been ignored for a while, which may stall them. */
void mon_restart_timers(void);

#endif
