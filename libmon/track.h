/*
 * A track is all that is recorded of one thread.  The first threads keep
 * theirs.  A later one, when it ends, adds its counts to one shared track and
 * leaves its own, tables and all, to the next thread.
 */
#ifndef MON_TRACK_H
#define MON_TRACK_H

#include "os/os.h"

enum {
	MON_KEPT_TRACKS = 256,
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
	struct mon_os_timer timer;
	uint64_t samples;

	struct mon_live_arcs *tables[MON_MOST_TABLES]; /* the last is in use */
	size_t table_count, cells_filled;
	struct mon_index *volatile index; /* of its contexts */
	struct mon_timing *timing;
};

extern struct mon_track *mon_tracks;

/* The caller's, made if need be; NULL if there is no memory for it. */
struct mon_track *mon_track_self(void);
void mon_track_finish(void);

/* Starts sampling every thread, now and to come; with 0, at the default. */
void mon_tracks_arm(uint32_t hz);
void mon_tracks_disarm(void);
/* Drops the rows of threads that have ended. */
void mon_tracks_reset(void);
/* In a new child, whose threads and timers are gone. */
void mon_tracks_forget(void);

#endif
