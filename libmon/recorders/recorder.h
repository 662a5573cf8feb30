/*
 * The life of a recorder.  Each one defines a struct mon_recorder and has a row
 * in recorder.c.  Any member may be NULL.  All are called with the lock held.
 */
#ifndef MON_RECORDERS_RECORDER_H
#define MON_RECORDERS_RECORDER_H

#include "recorders/track.h"

/* What happens to the whole process. */
enum mon_process_event {
	MON_ON_PAUSE,	  /* also at a stop */
	MON_ON_RESUME,	  /* also at a start */
	MON_ON_RESET,	  /* while paused: all that was recorded is void */
	MON_ON_UNLOADING, /* before and after anything unloads a library */
	MON_ON_FORGET,	  /* in a new child: every track and chunk is gone */
	MON_ON_FORKED,	  /* next, if the child has an arena and a track */
	MON_PROCESS_EVENTS
};

/* What happens to one thread.  All are told in that thread. */
enum mon_thread_event {
	MON_ON_BEGIN,	   /* it enters the runtime for the first time */
	MON_ON_END,	   /* it runs its last destructors */
	MON_ON_SAMPLE,	   /* on Windows, told in the sampler's thread */
	MON_ON_VFORK,	   /* a child is about to borrow its memory */
	MON_ON_VFORK_OVER, /* what that child counted is not the thread's */
	MON_THREAD_EVENTS
};

struct mon_recorder {
	void (*process[MON_PROCESS_EVENTS])(void);
	void (*thread[MON_THREAD_EVENTS])(struct mon_track *track);
	/* Moves the counts of a thread that has ended. */
	void (*merge)(struct mon_track *from, struct mon_track *to);
};

void mon_recorders_tell(enum mon_process_event event);
void mon_recorders_tell_of(
    struct mon_track *track, enum mon_thread_event event);
void mon_recorders_merge(struct mon_track *from, struct mon_track *to);

#endif
