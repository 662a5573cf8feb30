/* The processes and the threads, as a report divides the whole among them. */
#ifndef PROF_FRAMES_PARTS_H
#define PROF_FRAMES_PARTS_H

#include "input/profile.h"
#include "options.h"

/* In the order in which they begin a stack. */
enum division {
	PROCESSES,
	THREADS,
	DIVISIONS
};

struct part {
	const char *title, *name;
	uint64_t id;	 /* 0 if several share it */
	uint64_t merged; /* how many it stands for */
	uint64_t key;	 /* which its partner in another run has too */
	const struct part *process; /* of a thread, if processes are divided */
};

/* There are none unless the options ask for the division. */
struct parts {
	struct part *items;
	size_t count;
	uint32_t *of_threads; /* for each of the profile's threads, its part */
	uint32_t first_label; /* see struct frames */
};

static inline bool
has_parts(const struct options *options)
{
	return options->threads || options->processes;
}

static inline bool
is_idle(const struct mon_thread *thread)
{
	return (thread->flags & MON_THREAD_IDLE) != 0;
}

void list_parts(const struct mon_profile *mon, const struct options *options,
    struct parts parts[DIVISIONS], struct arena *arena);

/*
 * A thread that woke in the other run is not idle in this one, or all its waits
 * would seem a change.  mon gets a copy of its threads.
 */
void match_idle_threads(struct mon_profile *mon,
    const struct mon_profile *other, struct arena *arena);

#endif
