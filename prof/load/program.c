#include "load/program.h"

#include <stdlib.h>
#include <string.h>

#include "format/elf.h"
#include "input/input.h"
#include "system/system.h"

static bool
is_of_several_programs(const struct mon_profile *mon)
{
	for (size_t i = 1; i < mon->image_count; i++)
		if ((mon->images[i].flags & MON_IMAGE_PROGRAM) != 0)
			return true;
	return (mon->run[MON_FLAGS] & MON_FROM_RUN) != 0;
}

bool
read_recorded_program(
    const char *profile, struct arena *arena, struct recorded_program *recorded)
{
	struct input input;
	const struct mon_profile *mon = &input.profile.mon;
	bool has_notes;

	if (!is_regular_file(profile))
		return false;
	has_notes = read_input(profile, &(struct hints){0}, &input, NULL) &&
	    input.profile.origin == FROM_NOTES;
	if (has_notes) {
		recorded->image = mon->images[0];
		recorded->image.path =
		    arena_printf(arena, "%s", recorded->image.path);
		recorded->image.names = (struct mon_bytes){0};
		recorded->is_optional =
		    mon->images->names.size > 0 || is_of_several_programs(mon);
	}
	free_input(&input);
	return has_notes;
}

bool
looks_like_program(const char *path)
{
	return starts_with(path, MON_ELF_MAGIC) || starts_with(path, "MZ") ||
	    starts_with(path, "#!");
}

static bool
read_named_program(const char *path, const struct options *options,
    struct arena *arena, struct object *program, struct advice *advice,
    struct refusal *why)
{
	struct recorded_program recorded;

	if (!file_exists(path))
		return refuse(why,
		    "%s: no such file; name the program that was run, "
		    "or give its nm listing with --symbols",
		    path);
	if (!looks_like_program(path) &&
	    read_recorded_program(path, arena, &recorded))
		return refuse(why,
		    "%s: a profile, not a program; the program comes "
		    "first: prof %s %s",
		    path, path_here(recorded.image.path, arena), path);
	return read_object(path, options, arena, program, advice, why);
}

/* libtool leaves a script where the program would be, and that in .libs. */
static const char *
program_behind(const char *script, const char *profile, const char *ran,
    struct advice *advice, struct refusal *why)
{
	if (ran != NULL && is_regular_file(ran)) {
		advise(advice,
		    "%s is a script, so this is the report of %s, which the "
		    "profile names",
		    script, ran);
		return ran;
	}
	if (ran != NULL)
		set_refusal(why,
		    "%s: a script, and %s, which made %s, is gone; name a copy "
		    "of that program",
		    script, ran, profile);
	else if (file_exists(profile))
		set_refusal(why,
		    "%s: a script, and %s names no program; name the one that "
		    "the script runs",
		    script, profile);
	else
		set_refusal(why,
		    "%s: no such file, and %s is a script; run it first, or "
		    "profile it with: prof --run %s%s",
		    profile, script, strchr(script, '/') ? "" : "./", script);
	return NULL;
}

bool
read_program(const char *path, const char *profile,
    const struct options *options, struct arena *arena, struct object *program,
    struct advice *advice, struct refusal *why)
{
	const char *live = arena_printf(arena, "%s" LIVE_SUFFIX, profile);
	const char *ran = NULL;
	struct recorded_program recorded;

	*program = (struct object){0};
	if (path == NULL && options->symbols != NULL)
		return read_listing(
		    options->symbols, arena, program, advice, why);
	if (path != NULL) {
		path =
		    with_program_suffix(arena_printf(arena, "%s", path), arena);
		if (file_exists(path) && !starts_with(path, "#!"))
			return read_named_program(
			    path, options, arena, program, advice, why);
	}
	if (read_recorded_program(
		file_exists(profile) ? profile : live, arena, &recorded)) {
		if (recorded.is_optional)
			return true;
		ran = path_here(recorded.image.path, arena);
	}
	if (path == NULL)
		path = ran != NULL && is_regular_file(ran) &&
			!file_exists("a.out") ?
		    ran :
		    with_program_suffix("a.out", arena);
	if (starts_with(path, "#!"))
		path = program_behind(path, profile, ran, advice, why);
	return path != NULL &&
	    read_named_program(path, options, arena, program, advice, why);
}

/* Why a program that is not linked with libmon left no profile, or NULL. */
static const char *
why_no_profile(
    const struct object *program, const char *profile, struct arena *arena)
{
	const char *gmon = path_beside(arena, profile, "gmon.out");

	if (!program->is_binary || (program->traits & HAS_LIBMON) != 0)
		return NULL;
	if (is_regular_file(gmon) &&
	    ((program->traits & STARTS_PROFILING) != 0 || program->is_stripped))
		return arena_printf(arena,
		    "%s was linked without libmon and left %s instead; link "
		    "with moncc -p or -lmon, or read that with: prof %s %s",
		    program->path, gmon, program->path, gmon);
	if ((program->traits & STARTS_PROFILING) != 0)
		return arena_printf(arena,
		    "%s was linked without libmon, so it writes gmon.out; link "
		    "with moncc -p or -lmon",
		    program->path);
	if ((program->traits & CALLS_HOOK) != 0)
		return arena_printf(arena,
		    "%s was compiled for profiling but not linked for it; link "
		    "with moncc -p or -lmon",
		    program->path);
	if (program->is_stripped)
		return NULL;
	return arena_printf(arena,
	    "%s was not built for profiling; compile and link it with moncc "
	    "-p, then run it, or sample it as it is with prof --run",
	    program->path);
}

bool
refuse_absent(const char *profile, const struct object *program,
    struct arena *arena, struct refusal *why)
{
	const char *reason = why_no_profile(program, profile, arena);
	const char *directory = getenv("PROFDIR");

	if (reason != NULL)
		return refuse(why, "%s: no such file: %s", profile, reason);
	if (directory != NULL && *directory == '\0')
		return refuse(why,
		    "%s: no such file; an empty PROFDIR turns profiling "
		    "off, so unset it and run the program",
		    profile);
	if (directory != NULL)
		return refuse(why,
		    "%s: no such file; PROFDIR sends profiles to %s, so "
		    "name one of those after the program",
		    profile, directory);
	return refuse(why,
	    "%s: no such file; run the program first, or name its profile with "
	    "-m%s",
	    profile,
	    program->is_stripped ? ", or sample it with prof --run" : "");
}

enum program_match
match_program(const struct profile *profile, const struct object *program,
    struct arena *arena, struct refusal *why)
{
	const char *ran = profile->mon.images[0].path, *reason;

	if (profile->origin != FROM_NOTES)
		return !program->is_binary ||
			fits_program(profile, program, why) ?
		    SAME_BUILD :
		    UNUSABLE;
	if (is_object_of(program, &profile->mon.images[0]))
		return SAME_BUILD;
	if (!is_same_file(ran, program->path) &&
	    (file_exists(ran) ||
		strcmp(base_name(ran), base_name(program->path)) != 0)) {
		set_refusal(why,
		    "%s: the profile of another program, %s, not of %s; "
		    "name that program, or run this one",
		    profile->path, ran, program->path);
		return OTHER_PROGRAM;
	}
	reason = why_no_profile(program, profile->path, arena);
	set_refusal(why,
	    "%s: stale: %s was rebuilt after this profile was made; %s",
	    profile->path, program->path,
	    reason != NULL ? reason : "run it again");
	return UNUSABLE;
}

/* A stripped program is accepted if the profiled code is in its libraries. */
bool
check_stripped(const struct object *program, const struct mon_profile *mon,
    struct refusal *why)
{
	bool is_host = mon->classic.range.image > PROGRAM_IMAGE ||
	    is_of_several_programs(mon);

	if (!program->is_stripped || mon->images->names.size > 0)
		return true;
	for (size_t i = 0; i < mon->arc_count; i++)
		is_host |= mon->arcs[i].callee.image > PROGRAM_IMAGE &&
		    !mon->arcs[i].is_import;
	for (size_t i = 0; i < mon->context_count; i++)
		is_host |= mon->contexts[i].kind == MON_ENTRY &&
		    mon->contexts[i].place.image > PROGRAM_IMAGE;
	return is_host ||
	    refuse(why,
		"%s: stripped, so it has no symbols; link it without -s, or "
		"name an unstripped copy",
		program->path);
}
