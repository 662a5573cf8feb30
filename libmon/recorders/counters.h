/*
 * Call counts that the program's own code keeps, without calling the hook; see
 * format/pads.h.  A pad that cannot count a call calls the hook, so anything
 * may be refused here at no cost but time.
 */
#ifndef MON_RECORDERS_COUNTERS_H
#define MON_RECORDERS_COUNTERS_H

#include "recorders/track.h"
#include "storage/image.h"

/*
 * Offers a call that has reached the slow path.  True if it has been counted,
 * and the callee's pad will count the next one.
 */
bool mon_counters_claim(struct mon_track *own, struct mon_call call);

#endif
