/* prof --pid: a running process, perhaps with its descendants. */
#ifndef PROF_RUN_FAMILY_H
#define PROF_RUN_FAMILY_H

#include "input/window.h"

#define ONLY_ON_LINUX                                                       \
	"--pid works only on Linux; name the program and its live file in " \
	"its place"

struct relative {
	uint64_t pid;
	uint64_t own_pid; /* its MON_PID, which differs in a container */
	bool has_ended;

	uint64_t birth, reaped_faults; /* as in struct process_status */
	uint64_t born_ns;
	int error; /* why its mappings or its live file cannot be read, or 0 */
	const char *unreadable; /* the live file, if that is why */
	size_t program;		/* its index + 1, or 0 */
	bool has_shared_runtime, has_recorded;

	/* Its live file stays open, and so can be read after its end. */
	struct live_source source;
	uint64_t inode;
	const char *path;
};

/* Where a relative may leave a profile. */
struct directory {
	const char *path;
	bool is_profdir;
	bool is_private; /* to one prof --run */
};

/* Start with the first three, and zeros. */
struct family {
	uint64_t pid;
	bool has_descendants;
	struct advice *advice;

	struct relative *relatives; /* the process itself is the first */
	size_t count;
	struct readings finished; /* what they have left */

	/* Paths that stay good until prof exits, whatever is done to a file. */
	struct strings programs;
	const char *root; /* of the first that is in a container, or NULL */

	bool has_shared_runtime; /* as under prof --run */
	bool has_reaped;	 /* a child may have come and gone unseen */
	struct table seen;	 /* every pid at the last look */
	struct table
	    strangers; /* every pid that was seen, and is no relative */
	struct table program_inodes, directory_names;
	struct directory *directories;
	struct arena memory;
};

/* Refuses unless a process has a live file that prof can read. */
bool find_family(struct family *family, struct refusal *why);

/* Notes the processes that have begun or ended.  False once all have ended. */
bool look_at_family(struct family *family);

/* Which recordings to read, besides those that are going on. */
struct sought {
	bool is_last; /* or it begins a window, and wants no others */
	bool is_only_current;
	uint64_t after_ns;	      /* if prof has watched since then; or 0 */
	const struct readings *known; /* to be of the family; or NULL */
};

/*
 * Adds a reading of each recording, and gives the date before the first.
 * *lost counts the processes that have to be left out.
 */
bool read_family(struct family *family, struct sought sought,
    struct readings *readings, uint64_t *date, uint64_t *lost,
    struct refusal *why);

void free_family(struct family *family);

/* relative.c */

/* Unless it is thorough, it trusts a live file that has not ended. */
void look_at_relative(
    struct family *family, struct relative *relative, bool is_thorough);

/* It has a live file.  ended_ns is as for read_live_input(). */
bool read_relative(const struct relative *relative, uint64_t ended_ns,
    struct advice *advice, struct readings *readings);
void close_live_file(struct relative *relative);

/* Why it has no live file that prof can read; NULL if it lacks the runtime. */
const char *why_unread(struct family *family, const struct relative *relative);

/* leavings.c */

/* Adds the recordings that have ended, and those of orphans. */
void read_leavings(struct family *family, struct sought sought,
    struct readings *readings, uint64_t *lost);

#endif
