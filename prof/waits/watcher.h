/* What the watcher knows, for the files of this folder. */
#ifndef PROF_WAITS_WATCHER_H
#define PROF_WAITS_WATCHER_H

#include "format/live.h"
#include "input/proc.h"
#include "system/system.h"
#include "waits/ledger.h"
#include "waits/stacks.h"
#include "waits/waits.h"

enum task_file {
	CLOCKS,
	REGISTERS,
	TASK_FILES
};

struct watched_thread {
	uint64_t id;
	uint64_t own_id; /* see own_id_of(); 0 where ended threads share */
	char name[MON_LIVE_NAME_SIZE];
	int descriptors[TASK_FILES]; /* each plus 1, or 0 */
	struct ledger ledger;
	uint64_t sp, pc;   /* of the last wait */
	uint32_t stack;	   /* likewise */
	bool is_cut_short; /* it was there at the last look */
};

struct watched_threads {
	struct watched_thread *items;
	size_t count;
};

/* An exec ends one of these, and begins another. */
struct watched_process {
	uint64_t pid, own_pid, program_inode;
	struct address_space space;
	uint64_t mapped_at; /* when that was read */

	struct watched_threads live; /* in order of id */
	struct watched_threads ended;
	bool is_live, is_merged;
	bool is_hidden; /* prof may not see where it waits */
	size_t earlier; /* index + 1 of the last with its own_pid, or 0 */
};

/* For each pid, index + 1 of the latest process that had it. */
struct pid_index {
	struct table pids;
	size_t *latest;
};

struct watcher {
	struct watched_process *processes;
	size_t process_count;
	struct pid_index by_pid, by_own_pid;
	size_t *live; /* the indexes of those that have threads */
	size_t live_count, thread_count;

	struct code_files files;
	struct remote_walker *walker;

	uint64_t newest_task;	       /* in the system, at the last search */
	uint64_t searched_at, born_at; /* and when what it finds was born */
	uint64_t next_search;
	uint64_t cpu_ns, search_began; /* by prof's CPU clock */
	bool is_searching, had_news;
	bool saw_short_wait; /* at this look */
	double short_waits;  /* the share of recent looks that did */
	uint64_t last_wait_began;
	unsigned seed;
};

/* 0 if there is none. */
size_t latest_process(const struct pid_index *index, uint64_t pid);

/* threads.c */

/* Reads a small file of /proc as text.  Sets errno if it cannot. */
bool read_proc(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* Adds those that are new.  born_at is 0 if their past is not to count. */
void list_threads(struct watched_process *process, uint64_t born_at);

enum sighting {
	SEEN,
	GONE,
	IN_ANOTHER_PROGRAM
};

enum sighting look_at_thread(struct watcher *watcher,
    struct watched_process *process, struct watched_thread *thread);

/* Once many have ended, those that end before their process share a record. */
void end_thread(struct watched_process *process, struct watched_thread *thread,
    bool is_alone);

#endif
