/* What Linux's /proc tells of a process, without disturbing it. */
#ifndef PROF_INPUT_PROC_H
#define PROF_INPUT_PROC_H

#include "input/snapshot.h"

struct process_status {
	uint64_t parent;
	uint64_t birth; /* in ticks since the system started */
	uint64_t
	    reaped_faults; /* it grows with each child that is waited for */
	bool has_ended;
};

/* False if there is no such process. */
bool read_status(uint64_t pid, struct process_status *status);

/* No later than the process's start, in nanoseconds since 1970. */
uint64_t date_of_birth(const struct process_status *status);

/* The id by which a task knows itself, which differs in a container. */
uint64_t own_id_of(uint64_t id);

/* The pid of a thread's process. */
uint64_t process_of_thread(uint64_t id);

/* "/proc/PID/NAME", or that of another thread if the first has ended. */
const char *proc_path(uint64_t pid, const char *name, struct arena *arena);

/* A variable as it was when the process began its program, or NULL. */
const char *variable_of(uint64_t pid, const char *name, struct arena *arena);

/* Where a symbolic link leads, or NULL. */
const char *link_target(const char *link, struct arena *arena);

struct maps_line {
	uint64_t low, high, offset, inode;
	char access[sizeof("rwxp")];
	const char *path; /* or a label such as "[vdso]", or "" */
};

/* Changes the text of a line of /proc/PID/maps, and points into it. */
struct maps_line parse_maps_line(char *text);

/* The files that a process has mapped for shared writing. */
struct mapped_files {
	struct mapped_file {
		uint64_t inode;
		const char *path; /* as it was last known */
		struct live_mapping *mappings;
		size_t mapping_count;
	} * items;
	size_t count;
	bool has_shared_runtime;
};

/* Sets errno if it fails.  The result is in the arena. */
bool list_mapped_files(
    uint64_t pid, struct mapped_files *files, struct arena *arena);

/*
 * Opens one by its name if it has one that prof can reach, and else through the
 * process, which takes more rights.  Any mappings are those of file.
 */
bool open_mapped_file(uint64_t pid, const struct mapped_file *file,
    struct live_source *source, struct arena *arena);

#endif
