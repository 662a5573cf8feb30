/* Finds the processes of a family in /proc, and reads them all. */
#define _XOPEN_SOURCE 700

#include "run/family.h"

#include <sys/resource.h>

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "input/proc.h"
#include "system/system.h"

static void
add_relative(
    struct family *family, uint64_t pid, const struct process_status *status)
{
	family->relatives = make_room(
	    family->relatives, family->count, sizeof(*family->relatives));
	family->relatives[family->count++] =
	    (struct relative){pid, own_id_of(pid), .birth = status->birth,
		.born_ns = date_of_birth(status)};
}

struct newcomer {
	uint64_t pid; /* 0 once it is a relative */
	struct process_status status;
};

/* The processes that the last look did not see.  For free(). */
static struct newcomer *
list_newcomers(struct family *family, size_t *count)
{
	DIR *proc = opendir("/proc");
	struct table seen = {.width = 1};
	struct newcomer *list = NULL, newcomer;
	const struct dirent *entry;
	uint32_t number;

	*count = 0;
	if (proc == NULL)
		return NULL;
	while ((entry = readdir(proc)) != NULL) {
		newcomer.pid = strtoull(entry->d_name, NULL, 10);
		if (newcomer.pid == 0 || newcomer.pid == (uint64_t)getpid() ||
		    newcomer.pid == family->pid)
			continue;
		table_add(&seen, &newcomer.pid, &number);
		if (table_find(&family->seen, &newcomer.pid, &number) ||
		    !read_status(newcomer.pid, &newcomer.status))
			continue;
		list = make_room(list, *count, sizeof(newcomer));
		list[(*count)++] = newcomer;
	}
	closedir(proc);
	table_free(&family->seen);
	family->seen = seen;
	return list;
}

/* Pids wrap round, so a child may be listed before its parent. */
static void
find_descendants(struct family *family)
{
	size_t count, known = 0;
	struct newcomer *list = list_newcomers(family, &count);
	struct table parents = {.width = 1};
	uint32_t number;

	while (count > 0 && known < family->count) {
		for (; known < family->count; known++)
			if (!family->relatives[known].has_ended)
				table_add(&parents,
				    &family->relatives[known].pid, &number);
		for (size_t i = 0; i < count; i++)
			if (list[i].pid != 0 &&
			    table_find(
				&parents, &list[i].status.parent, &number)) {
				add_relative(
				    family, list[i].pid, &list[i].status);
				list[i].pid = 0;
			}
	}
	for (size_t i = 0; i < count; i++)
		table_add(&family->strangers, &list[i].pid, &number);
	table_free(&parents);
	free(list);
}

static bool
look(struct family *family, bool is_thorough)
{
	bool is_any_left = false;

	if (family->has_descendants)
		find_descendants(family);
	for (size_t i = 0; i < family->count; i++) {
		struct relative *relative = &family->relatives[i];

		if (!relative->has_ended)
			look_at_relative(family, relative, is_thorough);
		is_any_left |= !relative->has_ended;
	}
	return is_any_left;
}

bool
look_at_family(struct family *family)
{
	return look(family, false);
}

static bool
is_any_recording(const struct family *family)
{
	for (size_t i = 0; i < family->count; i++)
		if (family->relatives[i].source.stream != NULL)
			return true;
	return false;
}

static void
begin_family(struct family *family, const struct process_status *status)
{
	family->seen.width = family->strangers.width = 1;
	family->directory_names.width = 1;
	family->program_inodes.width = 2;

	add_relative(family, family->pid, status);
	look(family, true);
}

/* Whether --job would add to the report. */
static bool
has_profiled_descendants(const struct family *family)
{
	struct family all = {family->pid, .has_descendants = true};
	struct process_status status;
	bool has_any = false;

	if (read_status(family->pid, &status))
		begin_family(&all, &status);
	for (size_t i = 1; i < all.count; i++)
		has_any |= all.relatives[i].has_recorded;
	free_family(&all);
	return has_any;
}

static bool
refuse_family(struct family *family, struct refusal *why)
{
	const struct relative *shown = family->relatives;
	const char *reason = NULL;

	for (size_t i = 0; reason == NULL && i < family->count; i++)
		reason = why_unread(family, shown = &family->relatives[i]);
	if (reason != NULL)
		return refuse(why, "pid %" PRIu64 ": %s", shown->pid, reason);
	if (!family->has_descendants && has_profiled_descendants(family))
		return refuse(why,
		    "pid %" PRIu64 ": it is not profiled, but a descendant is; "
		    "give --job",
		    family->pid);
	return refuse(why,
	    "pid %" PRIu64 ": it is not profiled; build it with moncc -p, or "
	    "start it with prof --run",
	    family->pid);
}

bool
find_family(struct family *family, struct refusal *why)
{
	struct process_status status;
	struct rlimit files;

#ifndef __linux__
	return refuse(why, ONLY_ON_LINUX);
#endif
	/* A thread's id will do, as top -H shows those. */
	family->pid = process_of_thread(family->pid);
	if (!read_status(family->pid, &status) || status.has_ended)
		return refuse(why, "pid %" PRIu64 ": %s", family->pid,
		    !file_exists("/proc/self") ?
			"--pid needs /proc; mount it, or name the live file" :
			"no such process is running; if it has ended, name its "
			"program and mon.out");
	if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
	begin_family(family, &status);
	if (!is_any_recording(family))
		return refuse_family(family, why);
	if (!family->has_descendants && has_profiled_descendants(family))
		advise(family->advice,
		    "pid %" PRIu64
		    " has profiled descendants, which are not in "
		    "the report; to add them, give --job",
		    family->pid);
	return true;
}

static void
mention_unread(struct family *family, uint64_t date, uint64_t *lost)
{
	for (size_t i = 0; i < family->count; i++) {
		const struct relative *relative = &family->relatives[i];
		const char *reason;

		if (relative->has_ended || relative->source.stream != NULL ||
		    (relative->error == 0 &&
			relative->born_ns + BIRTH_NS > date) ||
		    (reason = why_unread(family, relative)) == NULL)
			continue;
		advise_once(family->advice, "pid %" PRIu64 " is left out: %s",
		    relative->pid, reason);
		++*lost;
	}
}

bool
read_family(struct family *family, struct sought sought,
    struct readings *readings, uint64_t *date, uint64_t *lost,
    struct refusal *why)
{
	struct advice *advice = sought.is_last ? family->advice : NULL;

	look(family, true);
	*date = date_ns();
	for (size_t i = 0; i < family->count; i++) {
		struct relative *relative = &family->relatives[i];

		if (relative->source.stream == NULL ||
		    read_relative(relative, 0, advice, readings))
			continue;
		/* Read through its memory, it may just have ended or grown. */
		look_at_relative(family, relative, true);
		if (relative->source.stream != NULL &&
		    !read_relative(relative, 0, advice, readings))
			return refuse(why,
			    "pid %" PRIu64 ": its live file, %s, is damaged, "
			    "too large, or of a later libmon",
			    relative->pid, relative->path);
	}
	if (!sought.is_only_current)
		read_leavings(family, sought, readings, lost);
	if (sought.is_last)
		mention_unread(family, *date, lost);
	family->has_reaped = false;
	return readings->count > 0 ||
	    refuse(why,
		"pid %" PRIu64 ": it has ended, and its profile was not found",
		family->pid);
}

void
free_family(struct family *family)
{
	for (size_t i = 0; i < family->count; i++)
		close_live_file(&family->relatives[i]);
	free(family->relatives);
	free_readings(&family->finished);
	free(family->programs.items);
	free(family->directories);
	table_free(&family->seen);
	table_free(&family->strangers);
	table_free(&family->program_inodes);
	table_free(&family->directory_names);
	arena_free(&family->memory);
}
