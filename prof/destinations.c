#include "destinations.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "input/gaps.h"
#include "input/input.h"
#include "load/program.h"
#include "load/window.h"
#include "output/source_file.h"
#include "system/system.h"

struct occupant
occupant_of(const char *path)
{
	struct occupant occupant = {false, false, false};
	struct arena memory = {0};
	struct mon_profile mon;
	struct mon_bytes file;

	if (!is_regular_file(path) || !peek_at_file(path, PROFILE_LIMIT, &file))
		return occupant;
	occupant.is_profile = mon_is_live(file);
	if (mon_decode(file, arena_allocator(&memory), &mon) == MON_OK)
		occupant = (struct occupant){
		    true, mon.images->names.size > 0, has_ended(mon.run)};
	arena_free(&memory);
	free(file.data);
	return occupant;
}

/* A profile is renamed into place, so it needs the directory. */
static bool
check_directory(const char *path, struct refusal *why)
{
	struct arena memory = {0};
	bool is_good;

	if (path == NULL)
		return true;
	if (file_exists(path) && !is_regular_file(path))
		return refuse(why,
		    "%s: not a regular file, so a profile cannot replace it",
		    path);
	is_good = is_writable(path_beside(&memory, path, ".")) ||
	    refuse(why, "%s: %s", path, strerror(errno));
	arena_free(&memory);
	return is_good;
}

static bool
check_output_file(const char *path, struct refusal *why)
{
	if (!file_exists(path))
		return check_directory(path, why);
	if (is_directory(path))
		return refuse(why, "%s: %s", path, strerror(EISDIR));
	return is_writable(path) ||
	    refuse(why, "%s: %s", path, strerror(errno));
}

/* The first operand may be a profile too. */
static bool
is_named_to_read(const char *path, const struct options *options)
{
	const bool has_first =
	    options->program != NULL && !looks_like_program(options->program);

	if (reads_processes(options))
		return false;
	return (has_first && is_same_file(path, options->program)) ||
	    ((options->names_profiles || !has_first) &&
		is_among(path, options->profiles));
}

static bool
is_profile_operand(const char *word)
{
	return word != NULL && word[0] != '-' && is_regular_file(word) &&
	    !looks_like_program(word);
}

/* "--sum run*.mon" gives the option the first of the runs. */
static bool
check_loose(const char *option, char *const *value, bool is_suspect,
    const struct options *options, struct refusal *why)
{
	return !is_suspect || is_named_to_read(*value, options) ||
	    refuse(why,
		"%s: --%s would replace it, and not read it; name a new file "
		"first, or write --%s=%s if you mean that",
		*value, option, option, *value);
}

static bool
check_loose_values(const struct options *options, struct refusal *why)
{
	char *const *sum = options->loose_sum,
		    *const *save = options->loose_save;
	char *const *output = options->loose_output;

	return (sum == NULL ||
		   check_loose("sum", sum,
		       file_size(*sum) > 0 &&
			   (is_profile_operand(sum[1]) ||
			       (sum[1] == NULL && !options->names_profiles)),
		       options, why)) &&
	    (save == NULL ||
		check_loose("save", save,
		    is_profile_operand(save[1]) &&
			occupant_of(*save).is_profile,
		    options, why)) &&
	    (output == NULL ||
		check_loose("output", output,
		    is_profile_operand(output[1]) &&
			occupant_of(*output).is_profile,
		    options, why));
}

static bool
check_sum_keeps_names(const struct options *options, struct refusal *why)
{
	const char *sum = options->sum;

	return sum == NULL || is_named_to_read(sum, options) ||
	    is_moment(options, sum) || !occupant_of(sum).is_saved ||
	    refuse(why,
		"%s: a saved profile, which --sum would replace with one that "
		"has no names; use --save",
		sum);
}

bool
check_destinations(const struct options *options, struct refusal *why)
{
	return check_directory(options->sum, why) &&
	    check_directory(options->save, why) &&
	    check_loose_values(options, why) &&
	    check_sum_keeps_names(options, why) &&
	    (options->output == NULL ||
		(options->command == NULL && options->for_ns == 0) ||
		check_output_file(options->output, why));
}

/* Sources are read only as the report is written. */
static bool
is_source(const char *path, const struct report *report,
    const struct options *options)
{
	const struct strings *files = &report->frames->positions.files;
	bool is_found = false;

	for (size_t i = 0; !is_found && i < files->count; i++) {
		struct arena memory = {0};
		const char *found = *files->items[i] == '\0' ?
		    NULL :
		    find_source(report, options, files->items[i], &memory);

		is_found = found != NULL && is_same_file(path, found);
		arena_free(&memory);
	}
	return is_found;
}

static bool
is_input(const char *path, const struct report *report,
    const struct options *options)
{
	return is_regular_file(path) &&
	    (was_input(path) || is_source(path, report, options));
}

/* A profile that the user chose to read loses nothing in the sum. */
bool
check_profile_destination(const char *path, const struct inputs *inputs,
    const struct report *report, const struct options *options,
    struct refusal *why)
{
	return (is_among(path, inputs->named) && !wants_window(options)) ||

	    (options->diff != NULL && is_same_file(path, options->diff)) ||
	    !is_input(path, report, options) ||
	    refuse(why,
		"%s: the profile would replace a file that it was made from; "
		"choose another name",
		path);
}

bool
check_report_destination(const struct report *report,
    const struct options *options, struct refusal *why)
{
	const char *path = options->output;

	return path == NULL || !is_regular_file(path) ||
	    !(is_input(path, report, options) ||
		is_among(path, options->profiles) ||
		is_destination(options, path)) ||
	    refuse(why,
		"%s: the report would replace its own input; choose another "
		"name",
		path);
}
