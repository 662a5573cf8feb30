/*
 * Call counts: a hash table of arcs for each thread.  A signal may arrive
 * between a hook's lookup and its increment, so a full table is never moved.
 * A larger, empty one takes over, and the reader adds them up.
 */
#ifndef MON_ARCS_H
#define MON_ARCS_H

#include "track.h"

/* Makes the hooks miss every arc that starts or ends in a library. */
void mon_arcs_retire(void);
void mon_arcs_reset(void);
void mon_arcs_move(struct mon_track *from, struct mon_track *to);

#endif
