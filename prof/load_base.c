/* Finds the build that made the profile to compare with. */
#include <stdlib.h>
#include <string.h>

#include "input/input.h"
#include "symbols/symbols.h"

static bool
is_maker(const char *path, const struct mon_image *image,
    const struct options *options)
{
	struct arena memory = {0};
	struct object object;
	bool matches = false;

	if (is_regular_file(path) &&
	    read_object(path, options, &memory, &object)) {
		matches = is_object_of(&object, image);
		free(object.symbols);
	}
	arena_free(&memory);
	return matches;
}

/* NULL if it refuses.  A profile that names no build is of the program. */
static const char *
find_maker(
    const struct options *options, const char *program, struct arena *arena)
{
	const struct hints hints = {0};
	struct input input;

	if (!is_regular_file(options->diff))
		return program;
	if (read_input(options->diff, &hints, &input) &&
	    input.profile.origin == FROM_NOTES) {
		const struct mon_image *image = input.profile.mon.images;
		const char *ran = arena_printf(arena, "%s", image->path);
		const char *const places[] = {program, ran,
		    path_beside(arena, options->diff, base_name(ran))};

		program = NULL;
		for (size_t i = 0; program == NULL && i < COUNT_OF(places); i++)
			if (is_maker(places[i], image, options))
				program = places[i];
		if (program == NULL)
			set_refusal(
			    "%s: the build of %s that made it is gone, and "
			    "its names with it; keep a copy beside the "
			    "profile, or name one with --base-program",
			    options->diff, ran);
	}
	free_input(&input);
	return program;
}

bool
load_base(
    struct report *report, const struct options *options, struct report *base)
{
	struct options own = *options;
	const char *profile = options->diff, *program = options->base_program;
	bool loaded = true;

	/* Copies of the old libraries may be beside the profile too. */
	own.search_path = (struct strings){0};
	append_string(
	    &own.search_path, path_beside(&report->memory, profile, "."));
	for (size_t i = 0; i < options->search_path.count; i++)
		append_string(&own.search_path, options->search_path.items[i]);
	memset(base, 0, sizeof(*base));
	if (program == NULL && options->symbols == NULL) {
		program = find_maker(&own, report->program, &report->memory);
		loaded = program != NULL;
	}
	loaded = loaded &&
	    load_report(&own, program, (struct strings){&profile, 1}, base);
	free(own.search_path.items);
	return loaded;
}
