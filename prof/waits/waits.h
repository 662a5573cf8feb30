/*
 * prof --wall: watches processes from outside, through Linux's /proc, to learn
 * where their threads wait.  It sends no signal and stops nothing.
 */
#ifndef PROF_WAITS_WAITS_H
#define PROF_WAITS_WAITS_H

#include "input/input.h"

extern const bool can_watch_waits;

struct watcher;

/* NULL if this system cannot. */
struct watcher *start_watching(struct refusal *why);
void free_watcher(struct watcher *watcher);

/* False if prof may not see where the process waits. */
bool may_watch(uint64_t pid, struct refusal *why);

/* Whether it is time to look for new processes and threads. */
bool is_search_due(struct watcher *watcher);

/*
 * The search: call this for every process.  What the first search finds is
 * watched from then on, and what later ones find, from its birth.
 */
void watch_process(struct watcher *watcher, uint64_t pid);

/* Returns the nanoseconds until the next look.  The last looks at all. */
uint64_t look_at_threads(struct watcher *watcher, bool is_last);

/* Gives one process's profile its waits, in its own memory. */
void add_waits(struct watcher *watcher, struct input *input);

/* For the sum of those profiles. */
void finish_waits(const struct watcher *watcher, struct profile *total,
    struct advice *advice);

#endif
