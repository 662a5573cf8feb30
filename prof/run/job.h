/* What the steps of profile_command() share. */
#ifndef PROF_RUN_JOB_H
#define PROF_RUN_JOB_H

#include <sys/types.h>

#include "base/table.h"
#include "run/run.h"
#include "waits/waits.h"

/* A set of paths, in order of arrival.  Start with a zeroed one. */
struct paths {
	struct table hashes;
	struct strings list;
};

struct job {
	const struct options *options;
	char *const *command;
	const char *prof; /* the path of this program */
	const char
	    *runtime; /* to preload; NULL if the command cannot take it */

	const char *directory; /* temporary */
	const char *profiles;  /* a directory inside that, for PROFDIR */

	pid_t child;
	struct ending ending;
	bool has_survivors; /* that outlived the command */
	uint64_t cpu_ns, wall_ns;

	struct table old_children; /* prof's children from before the command */
	struct paths seen;	   /* programs that were seen to run */
	struct paths entered;	   /* programs that left a profile */

	struct watcher *watcher; /* under --wall, or NULL */
	struct advice *advice;
	struct arena memory;
};

/* programs.c */

void add_path(struct paths *paths, const char *path, struct arena *arena);
void free_paths(struct paths *paths);

/* The real path of what execvp() would run, or NULL. */
const char *find_program(const char *name, struct arena *arena);

/* Whether a program is for another dynamic loader than prof's. */
bool has_other_loader(const struct job *job, const char *path);

/* Why a program left no profile, and the cure; it follows the name. */
const char *why_not_entered(const struct job *job, const char *path);

/* Advises of the programs that ran but are not in the total, and notes them. */
void mention_unentered(struct job *job, struct profile *total);

/* setting.c */

bool find_runtime(struct job *job, struct refusal *why);
bool make_directory(struct job *job, struct refusal *why);

/* In the child.  Sets errno if it fails. */
bool set_environment(struct job *job);

/* After this no process of the job can add or remove a file. */
void close_directory(struct job *job);
void remove_directory(struct job *job);

/* command.c */

/* Between these two, signals go to the command and do not end prof. */
void catch_signals(void);
void release_signals(struct job *job);

/* Returns once the command has ended, and refuses if it did not start. */
bool run_command(struct job *job, struct refusal *why);

/* witness.c */

/* Starts a process in prof's group.  Returns its pid, or -1. */
pid_t start_witness(const struct job *job);
/* Whether it too has had this signal.  Safe in a handler. */
bool was_witnessed(int number);
void end_witness(void);

/* watch.c */

/* Before the command starts. */
void begin_watch(struct job *job);
/* For a child of prof that is no part of the job. */
void overlook(struct job *job, pid_t child);

/* Notes the programs that run now.  True if any process of the job is left. */
bool look_at_processes(struct job *job);

/* Under --wall.  Returns the nanoseconds until it is to be called again. */
uint64_t look_at_waits(struct job *job, bool is_last);

/* collect.c */

/* False if there is none. */
bool collect_profiles(struct job *job, struct profile *total);

#endif
