/*
 * All that os/ may call in the layers above it, beside the hooks' slow paths in
 * hook.h.  Each is called with the lock, unless it says otherwise.
 */
#ifndef MON_ENTRIES_H
#define MON_ENTRIES_H

#include "os/os.h"

/* Once, and without the lock, when the system is prepared. */
void mon_prepare_guest(void);
/* In a thread that is running its last destructors. */
void mon_thread_ends(void);

/* For Unix. */

/* False in a program of another C library; see GLIBC_NAMES in rules.mk. */
bool mon_is_own_libc(void);
/* First thing in a new child. */
void mon_forked(void);
/* Takes over the timers' signal; the program's disposition is kept aside. */
void mon_claim_signal(void);

/* For Windows. */

/*
 * Walks all timers, open or not, from NULL to NULL.  None is ever freed.  Gives
 * the id of each one's thread, or 0 if that cannot be running a hook.
 */
struct mon_os_timer *mon_next_timer(
    const struct mon_os_timer *timer, uint64_t *thread_id);
/* Samples the thread of an open timer, if it is running. */
void mon_look_at(struct mon_os_timer *timer);
/* Around anything that may unload a library, and without the lock. */
void mon_unloading_begins(void);
void mon_unloading_ends(void);

#endif
