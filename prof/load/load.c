/* Chooses the profiles to read, and adds them up. */
#include "load/load.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "input/gaps.h"
#include "input/input.h"
#include "load/program.h"
#include "load/window.h"
#include "system/system.h"

#define PLAIN_IN_SHELL                                         \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" \
	"0123456789+,-./:=@_"

/* One profile of a job, by which those of its other processes are found. */
struct job_member {
	const char *path;
	struct mon_profile mon; /* only its facts and its program */
};

struct loader {
	const struct options *options;
	struct arena *arena;
	struct advice *advice;
	struct refusal *why;
	struct strings named;  /* the profiles as they were given */
	struct strings *read;  /* the files that those led to */
	struct object program; /* it has no path if none is needed */
	struct hints hints;
	struct sum sum;
	struct readings *readings; /* for a window, in place of the sum */
	bool is_running;	   /* the process of some part is */

	uint32_t program_image; /* in the sum; 0 until a profile is of it */
	const char *mismatch;	/* why the first of the others is not */

	struct table processes, jobs;
	struct job_member *members;
	size_t member_count;
};

static bool
is_saved(const struct profile *profile)
{
	return profile->mon.images->names.size > 0;
}

/* A saved profile needs no program.  With takes_others, any program will do. */
static bool
is_acceptable(const struct loader *loader, const struct profile *profile,
    bool takes_others)
{
	const enum program_match match = match_program(
	    profile, &loader->program, loader->arena, loader->why);

	return match == SAME_BUILD || is_saved(profile) ||
	    (match == OTHER_PROGRAM && takes_others);
}

/* If it refuses, there is nothing to free. */
static bool
read_acceptable(
    const struct loader *loader, const char *path, struct input *input)
{
	if (read_input(path, &loader->hints, input, loader->why) &&
	    is_acceptable(loader, &input->profile, loader->named.count > 1))
		return true;
	free_input(input);
	return false;
}

bool
is_destination(const struct options *options, const char *path)
{
	return (options->sum != NULL && is_same_file(options->sum, path)) ||
	    (options->save != NULL && is_same_file(options->save, path));
}

/* Not if prof is to write path, or if the user named the live file too. */
static bool
may_use_live_file(
    const struct loader *loader, const char *live, const char *path)
{
	if (!is_regular_file(live) || is_destination(loader->options, path))
		return false;
	for (size_t i = 0; i < loader->named.count; i++)
		if (strcmp(base_name(loader->named.items[i]),
			base_name(live)) == 0 &&
		    is_same_file(loader->named.items[i], live))
			return false;
	return true;
}

/* Reads a profile or its live file: the newer of those of this program. */
static bool
read_file_or_live(
    const struct loader *loader, const char *path, struct input *input)
{
	struct arena *arena = loader->arena;
	const char *live = arena_printf(arena, "%s" LIVE_SUFFIX, path);
	const char *reason;
	bool is_readable;

	if (!may_use_live_file(loader, live, path))
		return file_exists(path) ?
		    read_acceptable(loader, path, input) :
		    refuse_absent(path, &loader->program, arena, loader->why);
	if (!file_exists(path))
		return read_acceptable(loader, live, input);
	if (modification_time(live) >= modification_time(path)) {
		if (read_acceptable(loader, live, input))
			return true;
		advise(loader->advice, "%s is used, not the newer %s", path,
		    loader->why->text);
		return read_acceptable(loader, path, input);
	}
	is_readable = read_input(path, &loader->hints, input, loader->why);
	if (is_readable &&
	    is_acceptable(loader, &input->profile, loader->named.count > 1))
		return true;
	free_input(input);
	reason = arena_printf(arena, "%s", loader->why->text);
	return (is_readable && read_acceptable(loader, live, input)) ||
	    refuse(loader->why, "%s", reason);
}

/*
 * A run that finds mon.out.live in use takes a numbered name, so that is where
 * the latest crash may be.  It may also be the only one of this build.
 */
static bool
read_latest(const struct loader *loader, const char *path, struct input *input)
{
	const bool is_read = read_file_or_live(loader, path, input);
	const char *later;
	struct input other;

	if (loader->named.count > 1 ||
	    strcmp(base_name(path), "mon.out") != 0 ||
	    is_destination(loader->options, path) ||
	    (is_read && input->profile.mon.run[MON_PID] == 0))
		return is_read;
	later = find_later_run(
	    path, is_read ? &input->profile.mon : NULL, loader->arena);
	if (later == NULL)
		return is_read;
	if (!read_input(later, &loader->hints, &other, NULL) ||
	    match_program(&other.profile, &loader->program, loader->arena,
		NULL) != SAME_BUILD) {
		free_input(&other);
		return is_read;
	}
	if (is_read) {
		advise(loader->advice,
		    "%s is used, as its run began after that of %s", later,
		    input->profile.path);
		free_input(input);
	}
	*input = other;
	return true;
}

static void
explain_unfinished(const struct input *input, struct advice *advice)
{
	const char *path = input->profile.path;
	const uint64_t *run = input->profile.mon.run;

	if (run[MON_RUNS] > 1 || (run[MON_FLAGS] & MON_FROM_RUN) != 0)
		advise_once(advice,
		    "%s: the sum includes a run that did not finish", path);
	else if (input->is_running)
		advise_once(advice,
		    "%s: the run did not finish: it is still going, and this "
		    "is its profile so far",
		    path);
	else
		advise_once(advice,
		    "%s: the run did not finish: it was killed, crashed, "
		    "called _exit or exec, or was copied as it ran; this is "
		    "its profile so far%s",
		    path,
		    (run[MON_FLAGS] & MON_TIMED) != 0 ?
			"; a wait that was in progress at its end is missing" :
			"");
}

/* Advises on what concerns a file and not the sum. */
static void
explain_file(const struct input *input, const struct options *options,
    const struct object *program, struct advice *advice)
{
	const struct profile *profile = &input->profile;

	if (profile->origin == FROM_NOTES && options->hz > 0)
		advise_once(advice,
		    "%s: --hz is ignored, as this profile holds its own times",
		    profile->path);
	if (profile->origin != FROM_NOTES && program->is_binary &&
	    is_regular_file(profile->path) &&
	    modification_time(program->path) > modification_time(profile->path))
		advise_once(advice,
		    "%s: older than %s; if the program was rebuilt, this "
		    "report is wrong",
		    profile->path, program->path);
	if (profile->is_overrun)
		advise_once(advice,
		    "%s: the times cannot be trusted: more than its %" PRIu64
		    " slots were needed, and the counts that are missing here "
		    "overran the histogram",
		    profile->path, profile->slots);
}

/* A mere report is not worth a search for each of many jobs. */
static bool
needs_every_job(const struct options *options)
{
	return options->job || options->has_gate || options->save != NULL;
}

/* Remembers the first profile of each job, for add_rest_of_job(). */
static void
note_job(struct loader *loader, const struct profile *part)
{
	struct mon_image *program;
	struct job_member *member;
	uint32_t number;

	if ((loader->member_count > 0 && !needs_every_job(loader->options)) ||
	    !table_add(&loader->jobs, &part->mon.run[MON_JOB], &number))
		return;
	program = arena_allocate(loader->arena, 1, sizeof(*program));
	*program = part->mon.images[0];
	program->path = arena_printf(loader->arena, "%s", program->path);
	loader->members = make_room(loader->members, number, sizeof(*member));
	member = &loader->members[loader->member_count++];
	*member = (struct job_member){part->path, {.images = program}};
	memcpy(member->mon.run, part->mon.run, sizeof(member->mon.run));
}

/* Frees the input. */
static bool
add_input(struct loader *loader, struct input *input)
{
	const struct profile *part = &input->profile;
	bool added;

	if (loader->readings != NULL) {
		add_reading(loader->readings, input);
		return true;
	}
	loader->is_running |= input->is_running;
	if (input->is_running && !has_ended(part->mon.run))
		note_left_out(&loader->sum.profile, 0, "it is still running");
	if (!has_ended(part->mon.run))
		explain_unfinished(input, loader->advice);
	explain_file(input, loader->options, &loader->program, loader->advice);
	if (part->origin != FROM_NOTES && loader->program.is_binary)
		look_for_another_build(part, &loader->program, loader->advice);
	added = add_to_sum(&loader->sum, part, loader->why);
	if (added && loader->program.path != NULL) {
		if (match_program(part, &loader->program, loader->arena,
			loader->why) == SAME_BUILD)
			loader->program_image = loader->sum.last_program;
		else if (loader->mismatch == NULL && !is_saved(part))
			loader->mismatch = arena_printf(
			    loader->arena, "%s", loader->why->text);
	}
	free_input(input);
	return added;
}

static bool
add_named(struct loader *loader, const char *path)
{
	struct input input;

	if (!read_latest(loader, path, &input))
		return false;
	append_string(loader->read,
	    arena_printf(loader->arena, "%s", input.profile.path));
	if (input.profile.mon.run[MON_PID] == 0)
		return add_input(loader, &input);
	/* A process that gave up root may be unable to remove its live file. */
	if (!is_new_process(&loader->processes, &input.profile.mon) &&
	    is_live_name(path)) {
		free_input(&input);
		return true;
	}
	note_job(loader, &input.profile);
	return add_input(loader, &input);
}

static bool
add_from_job(struct loader *loader, const char *path)
{
	struct input input;

	if (read_input(path, &loader->hints, &input, loader->why) &&
	    is_acceptable(loader, &input.profile, true))
		return add_input(loader, &input);
	free_input(&input);
	return false;
}

/* The word after a space, and quoted if a shell would need that. */
static const char *
shell_word(const char *word, struct arena *arena)
{
	const char *quoted = " '";

	if (word[strspn(word, PLAIN_IN_SHELL)] == '\0')
		return arena_printf(arena, " %s", word);
	for (const char *end; (end = strchr(word, '\'')) != NULL;
	     word = end + 1)
		quoted = arena_printf(
		    arena, "%s%.*s'\\''", quoted, (int)(end - word), word);
	return arena_printf(arena, "%s%s'", quoted, word);
}

/* Advises --job, since mon.out* could also match the files of earlier jobs. */
static void
mention_job(
    const struct loader *loader, const char *member, struct strings rest)
{
	struct arena *arena = loader->arena;
	const char *symbols = loader->options->symbols, *program = "";
	const char *command;

	if (symbols != NULL)
		program = arena_printf(
		    arena, " --symbols%s", shell_word(symbols, arena));
	else if (loader->program.path != NULL)
		program = shell_word(loader->program.path, arena);
	command = arena_printf(
	    arena, "prof --job%s%s", program, shell_word(member, arena));
	if (rest.count == 1)
		advise(loader->advice,
		    "another process of this job left %s, which was not read; "
		    "to add it, run: %s",
		    rest.items[0], command);
	else
		advise(loader->advice,
		    "other processes of this job left %zu profiles that were "
		    "not read, such as %s; to add them, run: %s",
		    rest.count, rest.items[0], command);
}

static bool
add_rest_of_job(struct loader *loader, const struct job_member *member)
{
	uint64_t callers = 0;
	uint64_t *left_out = &loader->sum.profile.mon.run[MON_LEFT_OUT];
	const struct strings rest = find_rest_of_job(member->path, &member->mon,
	    &loader->processes, &callers, loader->arena);
	bool added = true;

	if (!loader->options->job && loader->readings != NULL) {
		if (rest.count > 0)
			advise(loader->advice,
			    "other processes of this job are not in the "
			    "window; to add them, give --job");
		callers = 0;
	} else if (!loader->options->job && rest.count > 0) {
		mention_job(loader, member->path, rest);
	}
	/* A member that was saved without these counted them as left out. */
	if (loader->options->job)
		*left_out -= callers < *left_out ? callers : *left_out;
	else if (callers > 0)
		note_left_out(&loader->sum.profile, callers,
		    "other processes of its job left profiles that were not "
		    "read; give --job");
	for (size_t i = 0; loader->options->job && added && i < rest.count; i++)
		added = add_from_job(loader, rest.items[i]);
	free(rest.items);
	return added;
}

static bool
add_profiles(struct loader *loader)
{
	const struct strings *named = &loader->named;

	for (size_t i = 0; i < named->count; i++)
		if (!is_live_name(named->items[i]) &&
		    !add_named(loader, named->items[i]))
			return false;
	for (size_t i = 0; i < named->count; i++)
		if (is_live_name(named->items[i]) &&
		    !add_named(loader, named->items[i]))
			return false;
	for (size_t i = 0; i < loader->member_count; i++)
		if (!add_rest_of_job(loader, &loader->members[i]))
			return false;
	return true;
}

static bool
add_window(struct loader *loader, struct window *window, uint64_t date)
{
	struct readings *readings = &window->readings;
	bool added;

	loader->readings = readings;
	loader->hints.is_for_window = true;
	added = read_since(window) && add_profiles(loader) &&
	    take_window_of_files(window, date);
	loader->readings = NULL;
	loader->sum.is_one_job = true;
	for (size_t i = 0; added && i < readings->count; i++)
		added = add_input(loader, &readings->items[i]);
	return added;
}

/* Makes the program the first image, or drops it if no profile needs it. */
static bool
put_program_first(struct loader *loader, struct profile *total)
{
	struct object *program = &loader->program;

	if (program->path == NULL)
		return true;
	if (loader->program_image == 0) {
		if (loader->mismatch != NULL)
			return refuse(loader->why, "%s", loader->mismatch);
		free(program->symbols);
		*program = (struct object){0};
		return true;
	}
	if (loader->program_image != PROGRAM_IMAGE)
		arrange_images(&total->mon, loader->program_image, NULL);
	if (!program->is_binary) {
		settle_radix(program, &total->mon);
		if (!fits_program(total, program, loader->why))
			return false;
		look_for_another_build(total, program, loader->advice);
	}
	return check_stripped(program, &total->mon, loader->why);
}

bool
load_inputs(const struct options *options, const char *program,
    struct strings profiles, struct inputs *inputs, struct advice *advice,
    struct refusal *why)
{
	struct loader loader = {.options = options,
	    .arena = &inputs->memory,
	    .advice = advice,
	    .why = why,
	    .named = profiles,
	    .read = &inputs->named,
	    .jobs.width = 1};
	struct window window = {options, inputs, advice, .why = why};
	uint64_t date;
	bool loaded;

	memset(inputs, 0, sizeof(*inputs));
	loaded = read_program(program, profiles.items[0], options, loader.arena,
	    &loader.program, advice, why);
	loader.hints = (struct hints){options->layout, loader.program.layout,
	    options->hz, true, .advice = advice};
	/* A listing cannot tell its own profiles from those of others. */
	loader.sum.takes_any_program =
	    loader.program.path == NULL || loader.program.is_binary;
	loader.sum.keeps_every_process = options->processes;
	date = date_ns();
	loaded = loaded &&
	    (wants_window(options) ? add_window(&loader, &window, date) :
				     add_profiles(&loader));
	finish_sum(&loader.sum, &inputs->profile);
	window.is_running = loader.is_running;
	finish_window(&window, date);
	loaded = loaded && put_program_first(&loader, &inputs->profile);
	table_free(&loader.processes);
	table_free(&loader.jobs);
	free(loader.members);
	if (loaded)
		return load_objects(
		    options, &loader.program, inputs, advice, why);
	free(loader.program.symbols);
	return false;
}

/* The first operand is the program, or a profile that records its program. */
bool
load_operands(const struct options *options, struct inputs *inputs,
    struct advice *advice, struct refusal *why)
{
	const char *first = options->program;
	struct strings profiles = {0};
	struct arena memory = {0};
	struct recorded_program recorded;
	bool loaded;

	if (first == NULL || looks_like_program(first) ||
	    (options->names_profiles &&
		looks_like_program(options->profiles.items[0])) ||
	    !read_recorded_program(first, &memory, &recorded))
		return load_inputs(
		    options, first, options->profiles, inputs, advice, why);
	append_string(&profiles, first);
	for (size_t i = 0;
	     options->names_profiles && i < options->profiles.count; i++)
		append_string(&profiles, options->profiles.items[i]);
	loaded = load_inputs(options, path_here(recorded.image.path, &memory),
	    profiles, inputs, advice, why);
	free(profiles.items);
	arena_free(&memory);
	return loaded;
}
