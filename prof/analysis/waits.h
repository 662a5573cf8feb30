/* Under --wall: where threads were blocked. */
#ifndef PROF_ANALYSIS_WAITS_H
#define PROF_ANALYSIS_WAITS_H

#include "analysis/graph.h"

/* Elapsed time, and the parts of it that were not spent running. */
struct times {
	uint64_t ns, blocked_ns, queued_ns;
};

/* All of this is of the stacks that --only and --image let through. */
struct waits {
	struct times times;

	/*
	 * Stacks turned upside down: the calls that blocked are at the bottom,
	 * and their callers stand on them.  Idle threads have their own, whose
	 * samples count those threads.
	 */
	struct stacks blocked, idle;
};

#endif
