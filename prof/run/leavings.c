/*
 * A child can come and go between two looks at /proc, and an orphan does not
 * show there as a descendant.  But each leaves a file where the family does.
 * That names the parent of a forked child.  For a program that was started by
 * exec it names none, so such a file counts only if a relative has waited for
 * some child, and prof never saw its process outside the family.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "input/gaps.h"
#include "run/family.h"

struct leaving {
	uint64_t started;
	const char *path;
	const struct directory *directory;
	uint64_t run[MON_FACTS];
};

struct search {
	struct family *family;
	struct sought sought;
	struct readings *readings;
	struct table read; /* the pid and start of each of those */
	struct table known, pids, jobs;
	struct table doubtful; /* a directory may be known by two names */
	struct leaving *leavings;
	size_t count;
};

static bool
has(const struct table *table, const uint64_t *key)
{
	uint32_t number;

	return table_find(table, key, &number);
}

static void
note_member(struct search *search, const uint64_t *run)
{
	uint32_t number;

	table_add(&search->pids, &run[MON_PID], &number);
	table_add(&search->jobs, &run[MON_JOB], &number);
}

static bool
is_final(const uint64_t *run)
{
	return has_ended(run) && (run[MON_FLAGS] & MON_PARTIAL) == 0;
}

/* A recording's finished profile is better than a live file that it gave up. */
static bool
improves(const struct search *search, const uint64_t *run)
{
	const struct input *old;
	uint32_t number;

	if (!table_find(&search->read,
		(uint64_t[]){run[MON_PID], run[MON_STARTED]}, &number))
		return true;
	old = &search->readings->items[number];
	return !old->is_running && !is_final(old->profile.mon.run) &&
	    is_final(run);
}

/* Takes over the input. */
static void
take(struct search *search, struct input *input)
{
	const uint64_t *run = input->profile.mon.run;
	uint32_t number;

	note_member(search, run);
	if (!improves(search, run)) {
		free_input(input);
	} else if (table_add(&search->read,
		       (uint64_t[]){run[MON_PID], run[MON_STARTED]}, &number)) {
		add_reading(search->readings, input);
	} else {
		free_input(&search->readings->items[number]);
		search->readings->items[number] = *input;
	}
}

static void
take_all(struct search *search, struct readings *readings)
{
	for (size_t i = 0; i < readings->count; i++)
		take(search, &readings->items[i]);
	free(readings->items);
	*readings = (struct readings){0};
}

static void
list_leavings(struct search *search, const struct directory *directory)
{
	const uint64_t born = search->family->relatives->born_ns;
	const struct strings paths =
	    list_profiles_beside(directory->path, &search->family->memory);

	for (size_t i = 0; i < paths.count; i++) {
		struct leaving leaving = {.path = paths.items[i], directory};

		if ((!is_live_name(leaving.path) &&
			!may_be_later(leaving.path, born)) ||
		    !read_facts(leaving.path, leaving.run) ||
		    leaving.run[MON_PID] == 0 ||
		    (leaving.started = leaving.run[MON_STARTED]) < born)
			continue;
		search->leavings =
		    make_room(search->leavings, search->count, sizeof(leaving));
		search->leavings[search->count++] = leaving;
	}
	free(paths.items);
}

/*
 * With PROFDIR each program is a job of its own, and over a long time any
 * number of strangers may have used the directory.
 */
static bool
is_of_family(struct search *search, const struct leaving *leaving)
{
	const struct family *family = search->family;
	const uint64_t *run = leaving->run;
	uint32_t number;

	if (has(&search->pids, &run[MON_PID]) ||
	    has(&search->known, (uint64_t[]){run[MON_PID], run[MON_STARTED]}))
		return true;
	if (!family->has_descendants)
		return false;
	if (run[MON_PARENT_PID] != 0)
		return has(&search->pids, &run[MON_PARENT_PID]);
	if (!search->sought.is_last || !family->has_reaped ||
	    has(&family->strangers, &run[MON_PID]) ||
	    run[MON_STARTED] < search->sought.after_ns)
		return false;
	if (has(&search->jobs, &run[MON_JOB]) || leaving->directory->is_private)
		return true;
	if (leaving->directory->is_profdir && search->sought.after_ns == 0)
		table_add(&search->doubtful, &leaving->started, &number);
	return leaving->directory->is_profdir && search->sought.after_ns != 0;
}

static void
read_leaving(struct search *search, const struct leaving *leaving)
{
	const struct sought *sought = &search->sought;
	const struct hints hints = {.is_for_window = true,
	    .advice = sought->is_last ? search->family->advice : NULL};
	const uint64_t *run = leaving->run;
	struct input input;

	note_member(search, run);
	if (!improves(search, run) ||
	    (!is_live_name(leaving->path) &&
		(!sought->is_last ||
		    run[MON_STARTED] + run[MON_SPAN_NS] < sought->after_ns)))
		return;
	if (read_input(leaving->path, &hints, &input, NULL) &&
	    input.profile.mon.images->names.size == 0 &&
	    (sought->is_last || input.is_running))
		take(search, &input);
	else
		free_input(&input);
}

void
read_leavings(struct family *family, struct sought sought,
    struct readings *readings, uint64_t *lost)
{
	struct readings running = *readings;
	struct search search = {family, sought, readings, .read.width = 2,
	    .known.width = 2, .pids.width = 1, .jobs.width = 1,
	    .doubtful.width = 1};
	uint32_t number;

	*readings = (struct readings){0};
	take_all(&search, &running);
	if (sought.is_last)
		take_all(&search, &family->finished);
	for (size_t i = 0; i < family->count; i++)
		table_add(&search.pids, &family->relatives[i].own_pid, &number);
	for (size_t i = 0; sought.known != NULL && i < sought.known->count;
	     i++) {
		const struct mon_process process =
		    only_process(&sought.known->items[i].profile.mon);

		table_add(&search.known,
		    (uint64_t[]){process.id, process.started}, &number);
	}
	for (size_t i = 0; i < family->directory_names.count; i++)
		list_leavings(&search, &family->directories[i]);
	/* Parents come before their children. */
	if (search.count > 0)
		qsort(search.leavings, search.count, sizeof(*search.leavings),
		    compare_keys);
	for (size_t i = 0; i < search.count; i++)
		if (is_of_family(&search, &search.leavings[i]))
			read_leaving(&search, &search.leavings[i]);
	if (search.doubtful.count > 0)
		advise(family->advice,
		    "programs that have ended, and may or may not descend from "
		    "pid %" PRIu64 ", are left out: %zu; name their files in "
		    "PROFDIR to read them",
		    family->pid, search.doubtful.count);
	*lost += search.doubtful.count;
	table_free(&search.doubtful);
	free(search.leavings);
	table_free(&search.read);
	table_free(&search.known);
	table_free(&search.pids);
	table_free(&search.jobs);
}
