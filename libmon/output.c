#include <string.h>

#include "arena.h"
#include "output.h"
#include "text.h"

enum {
	MOST_LIVE_NAMES = 16
};

static char starting_directory[MON_PATH_SIZE];
static struct mon_text profile_directory; /* empty without PROFDIR */
static bool has_complained;

bool
mon_output_configure(void)
{
	const char *directory = mon_os_setting("PROFDIR");

	if (directory != NULL && directory[0] == '\0')
		return false;
	mon_os_directory(starting_directory);
	if (directory == NULL)
		mon_text_set(&profile_directory, "");
	else
		mon_text_join(&profile_directory,
		    mon_os_is_absolute(directory) ? "" : starting_directory,
		    directory);
	has_complained = false;
	return true;
}

const char *
mon_starting_directory(void)
{
	return starting_directory;
}

static void
add_suffix(struct mon_text *path, uint64_t number)
{
	mon_text_add(path, ".");
	mon_text_add_number(path, number);
}

/* The directory counts only without PROFDIR; "" is the current one. */
static void
name_profile(struct mon_text *path, const char *directory)
{
	if (profile_directory.size > 0) {
		mon_text_join(path, profile_directory.data, "");
		mon_text_add_number(path, mon_header->run[MON_PID]);
		mon_text_add(path, ".");
		mon_text_add(path, mon_os_program_name());
	} else {
		mon_text_join(path, directory, "mon.out");
		if (mon_header->run[MON_PARENT_PID] != 0)
			add_suffix(path, mon_header->run[MON_PID]);
	}
}

/* This process counts as running: the file is then from before an exec. */
static bool
is_in_use(const char *path)
{
	uint64_t words[offsetof(struct mon_live_header, run[MON_PID + 1]) /
	    sizeof(uint64_t)];

	return mon_os_read(
		   path, (struct mon_bytes){(uint8_t *)words, sizeof(words)}) &&
	    memcmp(words, MON_LIVE_MAGIC, MON_MAGIC_SIZE) == 0 &&
	    mon_os_is_running(words[sizeof(words) / sizeof(words[0]) - 1]);
}

void
mon_output_go_live(void)
{
	static struct mon_text path;

	for (uint64_t attempt = 0; attempt < MOST_LIVE_NAMES; attempt++) {
		name_profile(&path, starting_directory);
		if (attempt > 0)
			add_suffix(&path, mon_header->run[MON_PID]);
		if (attempt > 1)
			add_suffix(&path, attempt);
		mon_text_add(&path, ".live");
		if (path.too_long || mon_arena_go_live(path.data) ||
		    !mon_os_exists(path.data))
			return;
		if (!is_in_use(path.data)) {
			mon_os_remove(path.data, NULL);
			if (mon_arena_go_live(path.data))
				return;
		}
	}
}

static const char *
write_in(const char *directory, struct mon_bytes file)
{
	static struct mon_text path, temporary;

	name_profile(&path, directory);
	mon_text_set(&temporary, path.data);
	mon_text_add(&temporary, ".new");
	mon_text_add_number(&temporary, mon_header->run[MON_PID]);
	if (temporary.too_long)
		return "File name too long";
	return mon_os_replace(path.data, temporary.data, file);
}

bool
mon_output_write(struct mon_allocator *memory, struct mon_profile *profile)
{
	static struct mon_text path;
	const char *cause = "Out of memory";
	struct mon_bytes file;

	if (profile != NULL && mon_encode(profile, memory, &file) == MON_OK) {
		cause = write_in("", file);
		if (cause == NULL || write_in(starting_directory, file) == NULL)
			return true;
	}
	if (!has_complained) {
		name_profile(&path, "");
		mon_complain("libmon: cannot write ", path.data, ": ", cause,
		    mon_arena_file() ? "; the profile is in " : "",
		    mon_arena_file(), NULL);
	}
	has_complained = true;
	return false;
}
