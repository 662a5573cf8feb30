/*
 * Call counts: a hash table of arcs for each thread.  A signal may arrive
 * between a hook's lookup and its increment, so a full table is never moved.
 * A larger, empty one takes over, and the reader adds them up.
 */
#ifndef MON_RECORDERS_ARCS_H
#define MON_RECORDERS_ARCS_H

#include "recorders/track.h"
#include "storage/image.h"

static inline struct mon_call
mon_call_of_cell(const struct mon_live_cell *cell)
{
	return (struct mon_call){(uintptr_t)cell->site,
	    (uintptr_t)(cell->callee & ~MON_LIVE_RETIRED), cell->images, false};
}

/*
 * Adds calls that the hooks did not count.  The track may be another thread's,
 * whose hooks are counting other arcs meanwhile.
 */
void mon_arcs_add(
    struct mon_track *track, struct mon_call call, uint64_t calls);

/* Sends the next call of each of a track's arcs down the slow path. */
void mon_arcs_retire_all(struct mon_track *track);

/* Lets the caller's hooks count in its track by themselves. */
void mon_arcs_open(const struct mon_track *own);

/* As a thread ends: packs its arcs, and leaves its tables to the next. */
void mon_arcs_pack(struct mon_track *own);

#endif
