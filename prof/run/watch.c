/*
 * A program that the runtime cannot enter leaves no trace, so prof looks now
 * and then at what the job is running.  That finds those that run long enough
 * to matter.  It takes Linux's /proc; elsewhere only the command is known.
 */
#define _XOPEN_SOURCE 700

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "run/job.h"

#define DELETED " (deleted)"

enum {
	LONGEST_PATH = 4096,
	LONGEST_PROC_PATH = 320
};

static void
add_children_of_thread(struct table *pids, uint64_t pid, const char *thread)
{
	char path[LONGEST_PROC_PATH], word[24];
	uint32_t number;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%ld/task/%s/children", (long)pid,
	    thread);
	if ((file = fopen(path, "r")) == NULL)
		return;
	while (fscanf(file, "%23s", word) == 1)
		table_add(
		    pids, (uint64_t[]){strtoull(word, NULL, 10)}, &number);
	fclose(file);
}

static void
add_children(struct table *pids, uint64_t pid)
{
	char path[LONGEST_PROC_PATH];
	const struct dirent *entry;
	DIR *threads;

	snprintf(path, sizeof(path), "/proc/%ld/task", (long)pid);
	if ((threads = opendir(path)) == NULL)
		return;
	while ((entry = readdir(threads)) != NULL)
		if (entry->d_name[0] != '.')
			add_children_of_thread(pids, pid, entry->d_name);
	closedir(threads);
}

/* The path of a set-user-ID program is hidden, but its name is not. */
static void
note_by_name(struct job *job, uint64_t pid)
{
	char path[LONGEST_PROC_PATH], name[32];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%ld/comm", (long)pid);
	if ((file = fopen(path, "r")) == NULL)
		return;
	if (fscanf(file, "%31[^\n]", name) == 1)
		add_path(&job->seen, name, &job->memory);
	fclose(file);
}

static void
note_program(struct job *job, uint64_t pid)
{
	char link[LONGEST_PROC_PATH], path[LONGEST_PATH];
	ssize_t size;

	snprintf(link, sizeof(link), "/proc/%ld/exe", (long)pid);
	size = readlink(link, path, sizeof(path) - 1);
	if (size < 0) {
		if (errno == EACCES)
			note_by_name(job, pid);
		return;
	}
	path[size] = '\0';
	if (strstr(path, DELETED) == NULL)
		add_path(&job->seen, path, &job->memory);
}

/* prof adopts the job's orphans, to see them and to learn their CPU time. */
void
begin_watch(struct job *job)
{
#ifdef PR_SET_CHILD_SUBREAPER
	prctl(PR_SET_CHILD_SUBREAPER, 1UL);
#endif
	job->old_children.width = 1;
	add_children(&job->old_children, (uint64_t)getpid());
}

void
overlook(struct job *job, pid_t child)
{
	uint32_t number;

	table_add(&job->old_children, (uint64_t[]){(uint64_t)child}, &number);
}

/* Returns how many there are. */
static size_t
visit_processes(struct job *job, void (*visit)(struct job *, uint64_t))
{
	struct table pids = {.width = 1};
	size_t count = 0;

	add_children(&pids, (uint64_t)getpid());
	for (size_t i = 0; i < pids.count; i++) {
		const uint64_t pid = pids.keys[i];
		uint32_t number;

		if (table_find(&job->old_children, &pid, &number))
			continue;
		count++;
		visit(job, pid);
		add_children(&pids, pid);
	}
	table_free(&pids);
	return count;
}

bool
look_at_processes(struct job *job)
{
	return visit_processes(job, note_program) > 0;
}

static void
note_threads(struct job *job, uint64_t pid)
{
	watch_process(job->watcher, pid);
}

uint64_t
look_at_waits(struct job *job, bool is_last)
{
	if (!is_last && is_search_due(job->watcher))
		visit_processes(job, note_threads);
	return look_at_threads(job->watcher, is_last);
}
