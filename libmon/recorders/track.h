/* A track is all that is recorded of one thread.  Tracks are never freed. */
#ifndef MON_RECORDERS_TRACK_H
#define MON_RECORDERS_TRACK_H

#include "recorders/timer.h"

enum {
	MON_MOST_TABLES = 20
};

enum mon_track_state {
	MON_TRACK_IDLE,
	MON_TRACK_LISTED, /* its thread has not entered the runtime yet */
	MON_TRACK_RUNNING
};

struct mon_track {
	struct mon_track *next, *next_spare;
	enum mon_track_state state;
	uint32_t number;
	struct mon_live_thread *row;
	struct mon_timer timer;
	uint64_t samples;
	bool is_kept; /* when its thread ends */
	bool is_lent; /* to a child of vfork */

	/* Each recorder's part. */
	struct mon_live_arcs *tables[MON_MOST_TABLES]; /* the last is in use */
	size_t table_count, cells_filled;
	struct mon_live_packed *packed;	  /* its arcs, once it has ended */
	struct mon_index *volatile index; /* of its contexts */
	struct mon_timing *timing;
	struct mon_sites *sites;
};

/* The newest is first. */
extern struct mon_track *mon_tracks;

/* An idle track with a new row in the arena, or NULL. */
struct mon_track *mon_track_new(void);
/* In a new child. */
void mon_tracks_forget(void);

#endif
