#include "control/names.h"
#include "control/identity.h"
#include "control/settings.h"

static char starting_directory[MON_PATH_SIZE];
static struct mon_text profile_directory; /* empty without PROFDIR */

bool
mon_output_configure(void)
{
	const char *directory;

	/* Under prof --run, keep its PROFDIR even if the program changes it. */
	if (mon_is_under_prof() && mon_has_profile_directory())
		return true;
	directory = mon_os_setting("PROFDIR");
	if (directory != NULL && directory[0] == '\0')
		return false;
	mon_os_directory(starting_directory);
	if (directory == NULL)
		mon_text_set(&profile_directory, "");
	else
		mon_text_join(&profile_directory,
		    mon_os_is_absolute(directory) ? "" : starting_directory,
		    directory);
	return true;
}

bool
mon_has_profile_directory(void)
{
	return profile_directory.size > 0;
}

const char *
mon_profile_directory(void)
{
	return profile_directory.data;
}

const char *
mon_starting_directory(void)
{
	return starting_directory;
}

uint64_t
mon_first_rank(void)
{
	return mon_is_forked() || mon_has_profile_directory();
}

static void
add_suffix(struct mon_text *path, uint64_t number)
{
	mon_text_add(path, ".");
	mon_text_add_number(path, number);
}

void
mon_name_profile(
    struct mon_text *path, const char *directory, uint64_t pid, uint64_t rank)
{
	if (mon_has_profile_directory()) {
		mon_text_join(path, profile_directory.data, "");
		mon_text_add_number(path, pid);
		mon_text_add(path, ".");
		mon_text_add(path, mon_os_program_name());
	} else {
		mon_text_join(path, directory, MON_PLAIN_NAME);
		if (rank > 0)
			add_suffix(path, pid);
	}
	if (rank > 1)
		add_suffix(path, rank);
}
