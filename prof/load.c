/* Brings a program and its profiles together, if they belong together. */
#include <stdlib.h>
#include <string.h>

#include "analysis/analysis.h"
#include "input/input.h"
#include "output/output.h"
#include "symbols/symbols.h"
#include "system/system.h"

#define LIVE_SUFFIX ".live"

struct loader {
	const struct options *options;
	struct report *report;
	struct strings named; /* the profiles as they were given */
	struct strings read;  /* the files that were read for them */
	struct object program;
	struct hints hints;
	struct sum sum;
	const char *parent; /* the first profile of a process that forked */
};

/* Why a program that is not linked with libmon left no profile, or NULL. */
static const char *
missing_step(const struct loader *loader, const char *profile)
{
	const struct object *program = &loader->program;
	struct arena *arena = &loader->report->memory;
	const char *gmon = path_beside(arena, profile, "gmon.out");

	if (!program->is_elf || (program->traits & HAS_LIBMON) != 0)
		return NULL;
	if (is_regular_file(gmon) &&
	    ((program->traits & STARTS_PROFILING) != 0 || program->is_stripped))
		return arena_printf(arena,
		    "%s was linked without libmon and left %s instead; link "
		    "with "
		    "moncc -p or -lmon, or read that with: prof %s %s",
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
	    "-p, "
	    "then run it",
	    program->path);
}

static bool
refuse_absent(const struct loader *loader, const char *path)
{
	const char *step = missing_step(loader, path);
	const char *directory = getenv("PROFDIR");

	if (step != NULL)
		return refuse("%s: no such file: %s", path, step);
	if (directory != NULL && *directory == '\0')
		return refuse(
		    "%s: no such file; an empty PROFDIR turns profiling "
		    "off, so unset it and run the program",
		    path);
	if (directory != NULL)
		return refuse(
		    "%s: no such file; PROFDIR sends profiles to %s, so "
		    "name one of those after the program",
		    path, directory);
	return refuse("%s: no such file; run the program first, or name its "
		      "profile with -m",
	    path);
}

static bool
belongs(const struct loader *loader, const struct profile *profile)
{
	const struct object *program = &loader->program;
	const char *ran = profile->mon.images[0].path, *step;

	if (profile->origin != FROM_NOTES)
		return !program->is_elf || fits_program(profile, program);
	if (is_object_of(program, &profile->mon.images[0]))
		return true;
	if (!is_same_file(ran, program->path) &&
	    (file_exists(ran) ||
		strcmp(base_name(ran), base_name(program->path)) != 0))
		return refuse(
		    "%s: the profile of another program, %s, not of %s; "
		    "name that program, or run this one",
		    profile->path, ran, program->path);
	step = missing_step(loader, profile->path);
	return refuse(
	    "%s: stale: %s was rebuilt after this profile was made; %s",
	    profile->path, program->path, step != NULL ? step : "run it again");
}

/* If it refuses, there is nothing to free. */
static bool
read_own(const struct loader *loader, const char *path, struct input *input)
{
	if (read_input(path, &loader->hints, input) &&
	    belongs(loader, &input->profile))
		return true;
	free_input(input);
	return false;
}

/* The live file may stand in for a profile unless that would lose or repeat. */
static bool
may_stand_in(const struct loader *loader, const char *live, const char *path)
{
	const char *sum = loader->options->sum;

	if (!is_regular_file(live) || (sum != NULL && is_same_file(sum, path)))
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
read_chosen(const struct loader *loader, const char *path, struct input *input)
{
	struct arena *arena = &loader->report->memory;
	const char *live = arena_printf(arena, "%s" LIVE_SUFFIX, path), *why;
	bool is_foreign;

	if (!may_stand_in(loader, live, path))
		return file_exists(path) ? read_own(loader, path, input) :
					   refuse_absent(loader, path);
	if (!file_exists(path))
		return read_own(loader, live, input);
	if (modification_time(live) >= modification_time(path)) {
		if (read_own(loader, live, input))
			return true;
		advise("%s is used, not the newer %s", path, last_refusal());
		return read_own(loader, path, input);
	}
	is_foreign = read_input(path, &loader->hints, input);
	if (is_foreign && belongs(loader, &input->profile))
		return true;
	free_input(input);
	why = arena_printf(arena, "%s", last_refusal());
	return (is_foreign && read_own(loader, live, input)) ||
	    refuse("%s", why);
}

static bool
add_profile(struct loader *loader, const char *path)
{
	struct input input;
	const struct profile *part = &input.profile;
	bool added;

	if (!read_chosen(loader, path, &input))
		return false;
	append_string(&loader->read, part->path);
	if (loader->parent == NULL && part->mon.run[MON_CHILDREN] > 0 &&
	    part->mon.run[MON_PID] != 0)
		loader->parent = part->path;
	explain_file(part, loader->options, &loader->program);
	added = add_to_sum(&loader->sum, part);
	free_input(&input);
	return added;
}

/* The program that a file names, if it is one of libmon's profiles. */
static const char *
program_named_by(const char *path, struct arena *arena)
{
	const struct hints hints = {0};
	const char *program = NULL;
	struct input input;

	if (!is_regular_file(path))
		return NULL;
	if (read_input(path, &hints, &input) &&
	    input.profile.origin == FROM_NOTES)
		program = arena_printf(arena, "%s",
		    path_here(input.profile.mon.images[0].path, arena));
	free_input(&input);
	return program;
}

static const char *
default_program(const char *profile, struct arena *arena)
{
	const char *program;

	if (file_exists("a.out"))
		return "a.out";
	if (!file_exists(profile))
		profile = arena_printf(arena, "%s" LIVE_SUFFIX, profile);
	program = program_named_by(profile, arena);
	return program != NULL && is_regular_file(program) ? program : "a.out";
}

static bool
read_program(struct loader *loader, const char *path)
{
	struct arena *arena = &loader->report->memory;
	const char *why, *ran;

	if (path == NULL && loader->options->symbols != NULL)
		return read_listing(
		    loader->options->symbols, arena, &loader->program);
	if (path == NULL)
		path = default_program(loader->named.items[0], arena);
	path = with_program_suffix(path, arena);
	if (!file_exists(path))
		return refuse(
		    "%s: no such file; name the program that was run, "
		    "or give its nm listing with --symbols",
		    path);
	if (read_object(path, loader->options, arena, &loader->program))
		return true;
	why = arena_printf(arena, "%s", last_refusal());
	if (!loader->program.is_elf &&
	    (ran = program_named_by(path, arena)) != NULL)
		return refuse("%s: a profile, not a program; the program comes "
			      "first: prof %s %s",
		    path, ran, path);
	return refuse("%s", why);
}

/* A stripped program will do as the mere host of profiled libraries. */
static bool
check_stripped(const struct report *report, const struct object *program)
{
	const struct mon_profile *mon = &report->profile.mon;
	bool is_host = mon->classic.range.image > PROGRAM_IMAGE;

	if (!program->is_stripped)
		return true;
	for (size_t i = 0; i < mon->arc_count; i++)
		is_host |= mon->arcs[i].callee.image > PROGRAM_IMAGE;
	for (size_t i = 0; i < mon->context_count; i++)
		is_host |= mon->contexts[i].kind == MON_ENTRY &&
		    mon->contexts[i].place.image > PROGRAM_IMAGE;
	if (!is_host)
		return refuse(
		    "%s: stripped, so it has no symbols; link it without "
		    "-s, or name an unstripped copy",
		    program->path);
	advise("%s: stripped, so the functions that it does not export share "
	       "one row",
	    program->path);
	return true;
}

bool
load_report(const struct options *options, const char *program,
    struct strings profiles, struct report *report)
{
	struct loader loader = {
	    .options = options, .report = report, .named = profiles};
	bool loaded;

	memset(report, 0, sizeof(*report));
	loaded = read_program(&loader, program);
	loader.hints =
	    (struct hints){options->layout, loader.program.layout, options->hz};
	for (size_t i = 0; loaded && i < profiles.count; i++)
		loaded = add_profile(&loader, profiles.items[i]);
	finish_sum(&loader.sum, &report->profile);
	if (loaded && !loader.program.is_elf) {
		settle_radix(&loader.program, &report->profile.mon);
		loaded = fits_program(&report->profile, &loader.program);
	}
	loaded = loaded && check_stripped(report, &loader.program);
	if (loaded) {
		report->program = loader.program.path;
		report->symbol_count = loader.program.names_seen;
		list_functions(report, &loader.program, options);
		spread_histograms(report);
		attribute_costs(report);
		if (loader.parent != NULL)
			mention_children(
			    loader.parent, &report->profile.mon, loader.read);
	}
	free(loader.program.symbols);
	free(loader.read.items);
	return loaded;
}

void
analyse_report(struct report *report, const struct options *options)
{
	if (options->lines || options->annotate ||
	    (options->format->needs & NEEDS_LINES) != 0)
		list_lines(report, options);
	if (needs_graph(options))
		build_graph(report, options);
	list_rows(report, options);
}

void
free_report(struct report *report)
{
	free_total(&report->profile);
	free(report->functions);
	free_lines(&report->lines);
	free_graph(report);
	free(report->diff.changes);
	arena_free(&report->memory);
}
