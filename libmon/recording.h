/* The one recording of a process, whoever starts and stops it. */
#ifndef MON_RECORDING_H
#define MON_RECORDING_H

#include "range.h"

struct mon_request {
	const char *caller; /* for messages */
	/* Gives the spans one by one; NULL stands for every image. */
	bool (*span)(const void *source, size_t index, struct mon_span *span);
	const void *source;
	bool is_sized; /* if not, the classic part takes its default shape */
	uint64_t words, slots;
	struct mon_bytes buffer; /* as much as may be written */
};

/* These take the lock themselves. */

bool mon_start(const struct mon_request *request);
/* Records the whole program, unless something has been started already. */
void mon_start_unasked(void);
/* Returns whether it was counting. */
bool mon_control(bool counting);
/* Writes the profile, and its image to the program's buffer. */
void mon_stop(void);
/* Only writes; and not if called by exit, with destructors yet to count. */
void mon_clean_up(uintptr_t caller);

/* From now on the first hook to be called may start the recording. */
void mon_ready(void);
/* exit() has run the program's own handlers. */
void mon_exiting(void);
/* The process is about to end: through exit(), or else through _exit(). */
void mon_exit(bool orderly);

/* These need it. */

bool mon_is_counting(void);
bool mon_has_started(void);
/* Brings the live file's clocks up to date, if that is due. */
void mon_keep_current(void);
/* A child's arena can move into its file only while it has one thread. */
void mon_expect_thread(void);
/* In the parent, after a fork. */
void mon_count_child(void);
/* First thing in a new child. */
void mon_forked(void);

#endif
