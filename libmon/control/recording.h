/*
 * The one recording of a process, and its states.  Everything here needs the
 * lock, except that the state may be read without it.
 */
#ifndef MON_CONTROL_RECORDING_H
#define MON_CONTROL_RECORDING_H

#include "control/range.h"

/* From MON_STOPPED on, each has all that the one before it has. */
enum mon_state {
	MON_UNSTARTED, /* the first hook to be called may start it */
	MON_EMPTY,     /* there is nothing to write or to resume */
	MON_STOPPED,   /* there is something to write */
	MON_PAUSED,    /* the timers run, and there may be a live file */
	MON_COUNTING,  /* calls and samples are recorded */
	MON_STATES
};

enum mon_event {
	MON_START,   /* the arena and its scope are ready */
	MON_DECLINE, /* no profile is wanted, or none can be had */
	MON_PAUSE,
	MON_RESUME,
	MON_STOP,
	MON_FORK, /* the process is a new child */
	MON_EVENTS
};

enum mon_state mon_state(void);
/* Any event but MON_FORK; the table in recording.c says what comes of it. */
void mon_recording_on(enum mon_event event);
void mon_recording_forked(void);

/* Opens the arena if need be.  False if there is no memory. */
bool mon_recording_prepare(void);
/* Voids all that was recorded.  Not while it is paused or counting. */
void mon_recording_reset(void);
/* From the next start on, the hooks pass over functions outside this. */
void mon_recording_confine(struct mon_span hull);
/* Stops and writes the profile, and perhaps its image to monitor()'s buffer. */
void mon_recording_write(bool fill_buffer);
/* Notes that the process is ending without a stop, and will lose no call. */
void mon_recording_end(void);
/* Around an exec, which has failed if the second is reached. */
void mon_recording_before_exec(void);
void mon_recording_after_exec(void);

/* Brings the live file's clocks up to date, if that is due. */
void mon_keep_current(void);
/* Comes before a slow path counts a call, as it does a process's first. */
void mon_note_call(void);

static inline bool
mon_is_counting(void)
{
	return mon_state() == MON_COUNTING;
}

static inline bool
mon_has_started(void)
{
	return mon_state() >= MON_STOPPED;
}

#endif
