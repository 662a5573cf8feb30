/* Gets each image's symbols, from the profile or from the image's file. */
#include <stdlib.h>

#include "input/input.h"
#include "load/load.h"
#include "load/nameless.h"
#include "symbols/saved.h"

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
		advise_once(advice,
		    "%s %s, and only some of the profiles carry its names, so "
		    "its other functions share one row",
		    image->path, trouble);
	free(object->symbols);
	return read_saved(image, &inputs->memory, object) ||
	    refuse(why, "%s: the names saved for %s are damaged; copy it again",
		inputs->profile.path, image->path);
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
	bind_imports(inputs);
	mention_nameless(options, inputs, advice);
	return true;
}

void
free_inputs(struct inputs *inputs)
{
	free(inputs->named.items);
	free_total(&inputs->profile);
	free_total(&inputs->whole);
	for (size_t i = 0; i < inputs->object_count; i++)
		free(inputs->objects[i].symbols);
	arena_free(&inputs->memory);
}
