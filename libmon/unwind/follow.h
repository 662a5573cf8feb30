/*
 * Finds the rules of a frame that has no tables, by following its code ahead
 * until it returns.  So it is known whether the frame pointer is this frame's
 * own, or still a caller's as in a leaf, a prologue or an epilogue.
 */
#ifndef MON_UNWIND_FOLLOW_H
#define MON_UNWIND_FOLLOW_H

#include "unwind/unwind.h"

enum {
	MON_MOST_FORKS = 32,
	MON_MOST_VISITED = 1021 /* a prime, as instructions may be aligned */
};

/* Memory for a search, which is too much for a handler's stack. */
struct mon_follower {
	/* Each rule is in terms of the registers at the search's start. */
	struct mon_path {
		uintptr_t at;
		struct mon_rule values[MON_OTHER];
		struct mon_saved_value {
			struct mon_rule place, value;
		} saved[MON_OTHER]; /* by the code that was followed */
		int32_t least_cfa;  /* as an offset from sp */
	} path, forks[MON_MOST_FORKS];
	size_t fork_count;
	bool has_used_fp; /* as it was at the start, for a local variable */
	uint16_t visited[MON_MOST_VISITED];
};

/* For code_at.  If no return is found, it seeks clues that fp is set. */
enum mon_source mon_follow_code(struct mon_stack_reader *reader,
    struct mon_follower *follower, const struct mon_position *position,
    struct mon_rules *rules);

/* Whether a call ends at an address.  Its callee is 0 unless it is direct. */
bool mon_follows_call(
    struct mon_stack_reader *reader, uintptr_t address, uintptr_t *callee);

#endif
