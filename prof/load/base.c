/* Finds the build that made the base, and what of it can be compared. */
#include <stdlib.h>
#include <string.h>

#include "format/remarks.h"
#include "input/gaps.h"
#include "input/input.h"
#include "load/load.h"
#include "load/program.h"

static bool
is_recorded_build(const char *path, const struct mon_image *image,
    const struct options *options, struct advice *advice)
{
	struct arena memory = {0};
	struct object object;
	bool matches = false;

	if (is_regular_file(path) &&
	    read_object(path, options, &memory, &object, advice, NULL)) {
		matches = is_object_of(&object, image);
		free(object.symbols);
	}
	arena_free(&memory);
	return matches;
}

/* Leaves *program as it is if the base does not record its own program. */
static bool
find_base_program(const struct options *options, const char **program,
    struct arena *arena, struct advice *advice, struct refusal *why)
{
	const char *places[3] = {*program};
	struct recorded_program recorded;

	if (!read_recorded_program(options->diff, arena, &recorded))
		return true;
	*program = NULL;
	if (recorded.is_optional)
		return true;
	places[1] = recorded.image.path;
	places[2] = path_beside(arena, options->diff, base_name(places[1]));
	for (size_t i = 0; *program == NULL && i < COUNT_OF(places); i++)
		if (places[i] != NULL &&
		    is_recorded_build(
			places[i], &recorded.image, options, advice))
			*program = places[i];
	return *program != NULL ||
	    refuse(why,
		"%s: the build of %s that made it is gone, and its names with "
		"it; name a copy with --base-program, or make the base with "
		"--save",
		options->diff, recorded.image.path);
}

bool
load_base(const struct options *options, const char *program,
    struct inputs *base, struct advice *advice, struct refusal *why)
{
	struct options own = *options;
	const char *profile = options->diff,
		   *base_program = options->base_program;
	struct arena paths = {0};
	bool loaded = true;

	/* Copies of the old libraries may be beside the profile too. */
	own.search_path = (struct strings){0};
	append_string(&own.search_path, path_beside(&paths, profile, "."));
	for (size_t i = 0; i < options->search_path.count; i++)
		append_string(&own.search_path, options->search_path.items[i]);
	own.command = NULL;
	own.pid = own.for_ns = 0;
	own.since = NULL;
	memset(base, 0, sizeof(*base));
	if (options->symbols != NULL && strcmp(options->symbols, "-") == 0)
		loaded = refuse(why,
		    "standard input can be read only once; for --diff, put the "
		    "listing in a file");
	if (reads_processes(options) && !file_exists(profile))
		loaded = refuse(why,
		    "%s: no such file; make it first, with --save", profile);
	if (loaded && base_program == NULL && options->symbols == NULL) {
		base_program = program;
		loaded =
		    find_base_program(&own, &base_program, &paths, advice, why);
	}
	loaded = loaded &&
	    load_inputs(&own, base_program, (struct strings){&profile, 1}, base,
		advice, why);
	free(own.search_path.items);
	arena_free(&paths);
	return loaded;
}

/*
 * A library that is missing on one side has one unnamed row there.  Comparing
 * that with named functions would show a false change, so refuse.
 */
static bool
check_named_on_both_sides(
    const struct inputs *side, const struct inputs *other, struct refusal *why)
{
	const struct mon_profile *mon = &side->profile.mon;
	bool *is_used = find_used_images(mon);
	struct table named = {.width = 1};
	size_t lacking = 0;
	uint32_t number;

	for (size_t i = PROGRAM_IMAGE; i < other->object_count; i++)
		if (other->objects[i].path != NULL)
			table_add(&named,
			    (uint64_t[]){
				hash_image_name(&other->profile.mon, i)},
			    &number);
	for (size_t i = PROGRAM_IMAGE; lacking == 0 && i < side->object_count;
	     i++)
		if (is_used[i] && side->troubles[i] != NULL &&
		    table_find(
			&named, (uint64_t[]){hash_image_name(mon, i)}, &number))
			lacking = i;
	table_free(&named);
	free(is_used);
	return lacking == 0 ||
	    refuse(why,
		"%s: %s %s, so its functions cannot be compared; give the "
		"directory of the one that ran with --search-path, or keep "
		"profiles with --save",
		side->profile.path, mon->images[lacking - 1].path,
		side->troubles[lacking]);
}

bool
check_comparable(
    const struct inputs *inputs, const struct inputs *base, struct refusal *why)
{
	return check_named_on_both_sides(base, inputs, why) &&
	    check_named_on_both_sides(inputs, base, why);
}

/* Whether each image's calls of its libraries were counted.  For free(). */
static bool *
find_counting_images(const struct inputs *side)
{
	const struct mon_profile *mon = &side->profile.mon;
	bool *counts = allocate(side->object_count, sizeof(*counts));

	for (size_t i = PROGRAM_IMAGE; i < side->object_count; i++)
		counts[i] =
		    (side->objects[i].remarks & MON_REMARK_IMPORTS) != 0 &&
		    (mon->run[MON_FLAGS] & MON_RESTRICTED) == 0;
	for (size_t i = 0; i < mon->arc_count; i++)
		counts[mon->arcs[i].callee.image] |= mon->arcs[i].is_import;
	return counts;
}

/* An image that only one side has counts as the rest of the other side does. */
static bool *
find_comparable_images(const struct inputs *side, const struct inputs *other)
{
	bool *counts = find_counting_images(other), counts_any = false;
	bool *is_comparable = allocate(side->object_count, sizeof(bool));
	bool *name_counts = allocate(other->object_count, sizeof(bool));
	struct table names = {.width = 1};
	uint32_t number;

	for (size_t i = PROGRAM_IMAGE; i < other->object_count; i++) {
		table_add(&names,
		    (uint64_t[]){hash_image_name(&other->profile.mon, i)},
		    &number);
		name_counts[number] |= counts[i];
		counts_any |= counts[i];
	}
	for (size_t i = PROGRAM_IMAGE; i < side->object_count; i++)
		is_comparable[i] =
		    table_find(&names,
			(uint64_t[]){hash_image_name(&side->profile.mon, i)},
			&number) ?
		    name_counts[number] :
		    counts_any;
	table_free(&names);
	free(name_counts);
	free(counts);
	return is_comparable;
}

struct profile
comparable_part(const struct inputs *side, const struct inputs *other,
    struct arena *memory, struct advice *advice)
{
	const struct mon_profile *whole = &side->profile.mon;
	bool *is_comparable = find_comparable_images(side, other);
	struct profile part = side->profile;
	size_t lacking = 0;

	part.mon.arcs =
	    arena_allocate(memory, whole->arc_count, sizeof(*whole->arcs));
	part.mon.arc_count = 0;
	for (size_t i = 0; i < whole->arc_count; i++)
		if (!whole->arcs[i].is_import ||
		    is_comparable[whole->arcs[i].callee.image])
			part.mon.arcs[part.mon.arc_count++] = whole->arcs[i];
		else
			lacking = whole->arcs[i].callee.image;
	free(is_comparable);
	if (lacking != 0 && count_calls(&other->profile.mon) > 0 &&
	    (other->profile.mon.run[MON_FLAGS] &
		(MON_TIMED | MON_RESTRICTED)) == 0)
		advise(advice,
		    "%s: it has no counts of the calls from %s to libraries, "
		    "so those are not compared; see LIBRARY CALLS in moncc(1)",
		    other->profile.path,
		    base_name(whole->images[lacking - 1].path));
	return part;
}
