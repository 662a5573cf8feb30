/* The one form that every kind of input takes in memory. */
#ifndef PROF_INPUT_PROFILE_H
#define PROF_INPUT_PROFILE_H

#include "base/memory.h"
#include "input/layout.h"

#define NS_PER_SECOND 1e9

enum {
	PROGRAM_IMAGE = 1
};

enum origin {
	FROM_NOTES,   /* mon.out with notes, or a live file: it has stacks */
	FROM_CLASSIC, /* mon.out alone: no stacks and no call sites */
	FROM_GMON     /* gmon.out: call sites, but no stacks */
};

struct histogram {
	uint64_t low, high;
	size_t count;
	uint64_t *ticks;
};

struct profile {
	/*
	 * Other origins than notes have one image without a path or an id, one
	 * thread, arcs and no contexts; of mon.classic, only the range and the
	 * number of buckets are set.
	 */
	struct mon_profile mon;
	enum origin origin;
	const char *path; /* of the first file */
	const struct layout *layout;
	/* Why a process is not whole in it, if that was seen in making it. */
	const char *absence;

	/* Only for other origins than notes. */
	struct histogram *histograms;
	size_t histogram_count;
	double hz;
	char unit[16]; /* of the histograms, if it is not seconds; or "" */

	/* Of the classic part: all its slots, and those up to the last used. */
	uint64_t slots, slots_used;
	bool is_overrun; /* further slots lie in the histogram */

	struct arena memory;
};

#endif
