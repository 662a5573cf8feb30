/* Finds the profiles that other processes left in the same directory. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/glob.h"
#include "format/support.h"
#include "input/gaps.h"
#include "input/input.h"
#include "system/system.h"

/* File systems round their times, some to whole seconds. */
#define CLOCK_SLACK_NS UINT64_C(2000000000)

enum {
	HEAD_SIZE = 4096 /* holds a header and the notes up to the last fact */
};

bool
is_live_name(const char *path)
{
	return glob_matches("*" LIVE_SUFFIX, path);
}

static int
compare_paths(const void *one, const void *other)
{
	const char *a = *(const char *const *)one;
	const char *b = *(const char *const *)other;
	const int order = is_live_name(a) - is_live_name(b);

	return order != 0 ? order : strcmp(a, b);
}

struct strings
list_profiles_beside(const char *path, struct arena *arena)
{
	DIR *directory = opendir(path_beside(arena, path, "."));
	struct strings paths = {0};
	const struct dirent *entry;

	if (directory == NULL)
		return paths;
	while ((entry = readdir(directory)) != NULL)
		if (strcmp(entry->d_name, "mon.out") == 0 ||
		    strcmp(entry->d_name, "mon.out" LIVE_SUFFIX) == 0 ||
		    glob_matches("mon.out.[0-9]*", entry->d_name) ||
		    glob_matches("[0-9]*.*", entry->d_name))
			append_string(
			    &paths, path_beside(arena, path, entry->d_name));
	closedir(directory);
	if (paths.count > 0)
		qsort(paths.items, paths.count, sizeof(*paths.items),
		    compare_paths);
	return paths;
}

bool
is_new_process(struct table *processes, const struct mon_profile *mon)
{
	uint32_t number;

	processes->width = 2;
	return table_add(processes,
	    (uint64_t[]){mon->run[MON_PID], mon->run[MON_STARTED]}, &number);
}

/* Whatever the outcome, the input is for free_input(). */
static bool
read_process(const char *path, struct input *input)
{
	memset(input, 0, sizeof(*input));
	return is_regular_file(path) &&
	    read_input(path, &(struct hints){0}, input, NULL) &&
	    input->profile.mon.run[MON_PID] != 0;
}

static bool
began_during(const uint64_t *run, const uint64_t *other)
{
	const uint64_t span =
	    other[MON_SPAN_NS] != 0 ? other[MON_SPAN_NS] : other[MON_WALL_NS];

	return run[MON_STARTED] >= other[MON_STARTED] &&
	    run[MON_STARTED] - other[MON_STARTED] < span;
}

/* The first release wrote no job, but marked the children that were forked. */
static bool
may_be_same_job(const uint64_t *known, const uint64_t *other)
{
	if (began_during(known, other) || began_during(other, known))
		return true;
	if (known[MON_JOB] != 0 || other[MON_JOB] != 0)
		return known[MON_JOB] == other[MON_JOB];
	return known[MON_CHILDREN] > 0 && other[MON_PARENT_PID] != 0 &&
	    other[MON_STARTED] >= known[MON_STARTED];
}

static bool
is_same_job(const struct mon_profile *known, const struct mon_profile *other)
{
	return may_be_same_job(known->run, other->run) &&
	    (known->run[MON_JOB] != 0 ||
		is_same_build(known->images, other->images));
}

/*
 * The facts follow the slots that are in use, and every later slot counts 0.
 * So a binary search finds them, or gives up, in a few reads of any file.
 */
static bool
read_facts_as(FILE *file, size_t word, bool big_endian, uint64_t run[MON_FACTS])
{
	const size_t header = MON_HEADER_WORDS * word;
	const size_t slot = MON_SLOT_WORDS * word;
	uint8_t head[HEAD_SIZE];
	uint8_t *const rest = head + header;
	uint64_t used = 0, unused;
	size_t size;

	if (!seek_to(file, 0) || fread(head, header, 1, file) != 1)
		return false;
	unused = mon_load(head + 2 * word, word, big_endian);
	if (unused > PROFILE_LIMIT / slot)
		return false;
	while (used < unused) {
		const uint64_t middle = (used + unused) / 2;

		if (!seek_to(file, header + middle * slot) ||
		    fread(rest, slot, 1, file) != 1)
			return false;
		if (mon_load(rest + word, word, big_endian) != 0)
			used = middle + 1;
		else
			unused = middle;
	}
	if (!seek_to(file, header + used * slot))
		return false;
	size = header + fread(rest, 1, sizeof(head) - header, file);
	return mon_decode_facts((struct mon_bytes){head, size}, run) == MON_OK;
}

bool
read_facts(const char *path, uint64_t run[MON_FACTS])
{
	FILE *file = is_regular_file(path) ? fopen(path, "rb") : NULL;
	bool has_facts;

	if (file == NULL)
		return false;
	has_facts =
	    read_live_facts(&(struct live_source){.stream = file}, run) ||
	    read_facts_as(file, sizeof(uint64_t), false, run) ||
	    read_facts_as(file, sizeof(uint64_t), true, run) ||
	    read_facts_as(file, sizeof(uint32_t), false, run) ||
	    read_facts_as(file, sizeof(uint32_t), true, run);
	fclose(file);
	return has_facts;
}

bool
may_be_later(const char *path, uint64_t date)
{
	return modification_time(path) + CLOCK_SLACK_NS >= date;
}

/*
 * A directory may hold many jobs, so most files must be ruled out cheaply.  A
 * job's number is the date when it began.
 */
static bool
is_worth_reading(const char *path, const uint64_t *known)
{
	const uint64_t since =
	    known[MON_JOB] != 0 && known[MON_JOB] < known[MON_STARTED] ?
	    known[MON_JOB] :
	    known[MON_STARTED];
	uint64_t run[MON_FACTS];

	return may_be_later(path, since) &&
	    (is_live_name(path) ||
		(read_facts(path, run) && may_be_same_job(known, run)));
}

struct strings
find_rest_of_job(const char *path, const struct mon_profile *known,
    struct table *processes, uint64_t *callers, struct arena *arena)
{
	struct strings paths, rest = {0};

	if (known->run[MON_JOB] == 0 && known->run[MON_CHILDREN] == 0)
		return rest;
	paths = list_profiles_beside(path, arena);
	for (size_t i = 0; i < paths.count; i++) {
		struct input input;

		if (strcmp(base_name(paths.items[i]), base_name(path)) == 0 ||
		    !is_worth_reading(paths.items[i], known->run))
			continue;
		if (read_process(paths.items[i], &input) &&
		    is_same_job(known, &input.profile.mon) &&
		    is_new_process(processes, &input.profile.mon)) {
			append_string(&rest, paths.items[i]);
			*callers += count_calls(&input.profile.mon) > 0 ||
			    may_lack_calls(input.profile.mon.run);
		}
		free_input(&input);
	}
	free(paths.items);
	return rest;
}

const char *
find_later_run(
    const char *path, const struct mon_profile *known, struct arena *arena)
{
	const struct strings paths = list_profiles_beside(path, arena);
	uint64_t latest = known == NULL ? 0 : known->run[MON_STARTED];
	const char *found = NULL;

	for (size_t i = 0; i < paths.count; i++) {
		struct input input;
		const struct mon_profile *other = &input.profile.mon;

		if (!glob_matches("mon.out.[0-9]*" LIVE_SUFFIX,
			base_name(paths.items[i])))
			continue;
		if (read_process(paths.items[i], &input) &&
		    other->run[MON_STARTED] > latest &&
		    other->run[MON_PARENT_PID] == 0 &&
		    (known == NULL ||
			(is_same_build(known->images, other->images) &&
			    !is_same_job(known, other)))) {
			latest = other->run[MON_STARTED];
			found = paths.items[i];
		}
		free_input(&input);
	}
	free(paths.items);
	return found;
}
