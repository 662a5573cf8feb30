/* Gets each image's symbols, from the profile or from the image's file. */
#include <stdlib.h>

#include "input/input.h"
#include "load/load.h"
#include "symbols/saved.h"

enum {
	MOST_MENTIONED = 5,
	NOTABLE_PART = 10 /* one in so many */
};

static const char *
find_file(const struct options *options, struct inputs *inputs, size_t number,
    struct advice *advice)
{
	const struct mon_image *image = &inputs->profile.mon.images[number - 1];
	const char *program = inputs->objects[PROGRAM_IMAGE].path, *trouble;
	struct object object;

	/* Another kernel's vDSO has no names here, and nothing can be done. */
	if ((image->flags & MON_IMAGE_NO_FILE) != 0) {
		if (find_vdso(image, options, &inputs->memory, &object))
			inputs->objects[number] = object;
		return NULL;
	}
	trouble = find_image(image, options,
	    program != NULL ? program : inputs->profile.path, &inputs->memory,
	    &object, advice);
	if (trouble == NULL)
		inputs->objects[number] = object;
	return trouble;
}

/* Saved names come first, unless the sum has addresses that they may lack. */
static bool
load_object(const struct options *options, struct inputs *inputs, size_t number,
    struct advice *advice, struct refusal *why)
{
	const struct mon_image *image = &inputs->profile.mon.images[number - 1];
	const bool is_part_named = (image->flags & MON_IMAGE_PART_NAMED) != 0;
	struct object *object = &inputs->objects[number];
	const char *trouble = NULL;

	if (image->names.size == 0 || is_part_named) {
		if (object->path == NULL)
			trouble = find_file(options, inputs, number, advice);
		if (object->path != NULL || image->names.size == 0) {
			inputs->troubles[number] = trouble;
			return true;
		}
	}
	if (trouble != NULL)
		advise(advice,
		    "%s %s, and only some of the profiles carry its names, so "
		    "its other functions share one row",
		    image->path, trouble);
	free(object->symbols);
	return read_saved(image, &inputs->memory, object) ||
	    refuse(why, "%s: the names saved for %s are damaged; copy it again",
		inputs->profile.path, image->path);
}

/* Warns of a stripped program or, under --run, of any costly stripped image. */
static void
mention_stripped(const struct inputs *inputs, struct advice *advice)
{
	const struct mon_profile *mon = &inputs->profile.mon;
	const bool is_from_run = (mon->run[MON_FLAGS] & MON_FROM_RUN) != 0;
	uint64_t *times = allocate(inputs->object_count, sizeof(*times));
	uint64_t total = 0;

	for (size_t i = 0; is_from_run && i < mon->context_count; i++) {
		times[mon->contexts[i].place.image] += mon->contexts[i].self_ns;
		total += mon->contexts[i].self_ns;
	}
	for (size_t i = PROGRAM_IMAGE; i < inputs->object_count; i++)
		if (inputs->objects[i].is_stripped &&
		    (mon->images[i - 1].flags & MON_IMAGE_NO_FILE) == 0 &&
		    (is_from_run ? times[i] > total / NOTABLE_PART :
				   i == PROGRAM_IMAGE))
			advise(advice, "%s: stripped, so %s share one row%s",
			    inputs->objects[i].path,
			    inputs->objects[i].symbol_count == 0 ?
				"its functions" :
				"the functions that it does not export",
			    is_from_run && inputs->objects[i].saved == NULL ?
				"; its debug symbols, if installed, would name "
				"them" :
				"");
	free(times);
}

/* Names only a few: make may remove hundreds of the programs that it ran. */
static void
mention_missing_files(const struct options *options,
    const struct inputs *inputs, struct advice *advice)
{
	const struct mon_profile *mon = &inputs->profile.mon;
	size_t count = 0;

	for (size_t i = 0; i < mon->image_count; i++) {
		const char *trouble = inputs->troubles[i + 1];

		if (trouble != NULL && count++ < MOST_MENTIONED)
			advise(advice,
			    "%s: the %s %s, so its functions share one row; %s",
			    mon->images[i].path,
			    (mon->images[i].flags & MON_IMAGE_PROGRAM) != 0 ?
				"program" :
				"library",
			    trouble,
			    options->command != NULL ?
				"it must outlast the command to have names" :
				"give the directory of the one that ran with "
				"--search-path");
	}
	if (count > MOST_MENTIONED)
		advise(advice,
		    "%zu more programs or libraries have one row each, for "
		    "such reasons",
		    count - MOST_MENTIONED);
}

bool
load_objects(const struct options *options, const struct object *program,
    struct inputs *inputs, struct advice *advice, struct refusal *why)
{
	const size_t count = inputs->profile.mon.image_count + 1;
	struct object *objects =
	    arena_allocate(&inputs->memory, count, sizeof(*objects));

	inputs->objects = objects;
	inputs->object_count = count;
	inputs->troubles =
	    arena_allocate(&inputs->memory, count, sizeof(const char *));
	if (program != NULL)
		objects[PROGRAM_IMAGE] = *program;
	for (size_t i = PROGRAM_IMAGE; i < count; i++)
		if (!load_object(options, inputs, i, advice, why))
			return false;
	mention_stripped(inputs, advice);
	mention_missing_files(options, inputs, advice);
	return true;
}

void
free_inputs(struct inputs *inputs)
{
	free(inputs->named.items);
	free_total(&inputs->profile);
	for (size_t i = 0; i < inputs->object_count; i++)
		free(inputs->objects[i].symbols);
	arena_free(&inputs->memory);
}
