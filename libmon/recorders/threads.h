/*
 * Gives each thread a track and a timer.  The first threads keep their tracks.
 * A later one, when it ends, adds its counts to one shared track and leaves its
 * own to the next thread.
 */
#ifndef MON_RECORDERS_THREADS_H
#define MON_RECORDERS_THREADS_H

#include "recorders/track.h"

/* The caller's, made if need be; NULL if there is no memory for it. */
struct mon_track *mon_track_self(void);
void mon_track_finish(void);
/* Around a vfork, whose child runs with the caller's thread-local storage. */
void mon_track_lend(void);
void mon_track_take_back(void);

/* Whether the caller is the only thread that is known to be alive. */
bool mon_is_only_track(void);

/* Starts sampling every thread, now and to come; with 0, at the default. */
void mon_threads_arm(uint32_t hz);
void mon_threads_disarm(void);
/* Leaves the tracks of threads that have ended to new ones. */
void mon_threads_reset(void);
/* In a new child, whose threads and timers are gone. */
void mon_threads_forget(void);

#endif
