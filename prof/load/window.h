/* --for and --since: reports on a part of a run. */
#ifndef PROF_LOAD_WINDOW_H
#define PROF_LOAD_WINDOW_H

#include "input/window.h"
#include "load/load.h"

/* Start with the first four, and zeros. */
struct window {
	const struct options *options;
	struct inputs *inputs;
	struct advice *advice;
	struct refusal *why;

	struct family *family;	 /* with --pid; see run/family.h */
	struct watcher *watcher; /* with --wall too; see waits/waits.h */
	struct moment moment;
	struct readings readings; /* the latest; in the end, their windows */
	uint64_t lost;		  /* processes whose calls are missing */
	bool is_running;	  /* a process was, when it was read */
};

/* Whether this is the file of --since. */
bool is_moment(const struct options *options, const char *path);

/* Reads the file of --since, if there is one. */
bool read_since(struct window *window);

/*
 * Makes the readings the start of the window, and returns at its end.  They
 * were begun at that date.
 */
void wait_out(struct window *window, uint64_t date);

/* Turns the readings, which were begun at that date, into their windows. */
bool close_window(struct window *window, uint64_t date);

/* The last two steps, for readings of the files that the user named. */
bool take_window_of_files(struct window *window, uint64_t date);

/*
 * Gives inputs->profile the facts of a window or, if it is none, of a moment at
 * that date.  Frees the window.
 */
void finish_window(struct window *window, uint64_t date);

/* The objects that inputs has for the images of inputs->whole. */
const struct object *objects_of_whole(struct inputs *inputs);

#endif
