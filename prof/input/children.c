/* Looks for the profiles that forked children left beside their parent's. */
#include <dirent.h>
#include <string.h>

#include "base/glob.h"
#include "input/input.h"
#include "system/system.h"

/* File systems round their times, some to whole seconds. */
#define CLOCK_SLACK_NS UINT64_C(2000000000)

static bool
is_from_run(const char *path, const struct mon_profile *parent)
{
	const uint64_t started = parent->run[MON_STARTED];
	const struct hints hints = {0};
	struct input input;
	const struct mon_profile *child = &input.profile.mon;
	bool is_child;

	if (!is_regular_file(path) ||
	    modification_time(path) + CLOCK_SLACK_NS < started)
		return false;
	is_child = read_input(path, &hints, &input) &&
	    child->run[MON_PARENT_PID] != 0 &&
	    child->run[MON_STARTED] >= started &&
	    is_same_build(child->images, parent->images);
	free_input(&input);
	return is_child;
}

static bool
is_new_name(struct table *names, const char *path)
{
	uint64_t key = hash_text(base_name(path));
	uint32_t number;

	return table_add(names, &key, &number);
}

void
mention_children(
    const char *beside, const struct mon_profile *parent, struct strings read)
{
	struct arena memory = {0};
	struct table names = {.width = 1};
	DIR *directory = opendir(path_beside(&memory, beside, "."));
	const struct dirent *entry;
	const char *first = NULL;
	size_t count = 0;

	for (size_t i = 0; i < read.count; i++)
		is_new_name(&names, read.items[i]);
	while (directory != NULL && (entry = readdir(directory)) != NULL) {
		const char *path;

		if ((!glob_matches("mon.out.[0-9]*", entry->d_name) &&
			!glob_matches("[0-9]*.*", entry->d_name)) ||
		    !is_new_name(&names, entry->d_name))
			continue;
		path = path_beside(&memory, beside, entry->d_name);
		if (!is_from_run(path, parent))
			continue;
		if (count++ == 0 || strcmp(path, first) < 0)
			first = path;
	}
	if (count == 1)
		advise("a child process left %s, which was not read; name it "
		       "after %s to add it",
		    first, beside);
	if (count > 1)
		advise("child processes left %zu profiles that were not read, "
		       "such as %s; name them after %s to add them",
		    count, first, beside);
	if (directory != NULL)
		closedir(directory);
	table_free(&names);
	arena_free(&memory);
}
