/* What the wrappers of all Unix systems share. */
#ifndef MON_GUEST_UNIX_H
#define MON_GUEST_UNIX_H

#include "entries.h"
#include "entries/count.h"

/*
 * The libc function that a wrapper stands in for.  A static program has no
 * dlsym, but its libc has a second name for the function.  Not for signal
 * handlers, until *cache has been set by a first call.
 */
mon_function *mon_unix_wrapped(
    mon_function **cache, const char *name, mon_function *static_twin);

/* In a dynamic program, these find the functions behind those wrappers. */
void mon_unix_prepare_exec(void);
void mon_unix_prepare_spawn(void);
/* Whether the thread is in one of the functions that spawn.c wraps. */
bool mon_unix_is_spawning(void);

/* Whether the program's hooks go to another copy of libmon. */
bool mon_unix_is_spare_copy(void);

/* Each system supplies these. */

/* Looks up the real functions now, while dlsym is safe. */
void mon_unix_prepare_wrappers(void);
/* Takes note of the signal mask that the calling thread has inherited. */
void mon_unix_adopt_mask(void);
_Noreturn void mon_unix_exit_now(int status);

#endif
