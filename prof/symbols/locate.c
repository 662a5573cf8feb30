/* Finds and reads an image's file. */
#include <sys/stat.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/debuginfod.h"
#include "symbols/search.h"
#include "system/system.h"

struct search {
	const struct options *options;
	struct arena *arena;
	struct object *object;
	struct advice *advice;
};

static bool
read_pe(const char *path, struct arena *arena, struct object *object,
    struct refusal *why)
{
	struct mon_bytes contents;
	bool read;

	if (!read_file(path, PE_LIMIT, &contents, why))
		return false;
	read = parse_pe(path, contents, arena, object, why);
	free(contents.data);
	return read;
}

bool
open_object(const char *path, struct arena *arena, struct object *object,
    struct refusal *why)
{
	struct stat status;
	FILE *file;
	bool read;

	*object = (struct object){0};
	if (stat(path, &status) != 0)
		return refuse(why, "%s: %s", path, strerror(errno));
	if (!S_ISREG(status.st_mode))
		return refuse(why, "%s: not a regular file", path);
	if (starts_with(path, "MZ"))
		return read_pe(path, arena, object, why);
	if ((file = open_input(path)) == NULL)
		return refuse(why, "%s: %s", path, strerror(errno));
	read =
	    read_elf(file, (uint64_t)status.st_size, path, arena, object, why);
	fclose(file);
	return read;
}

bool
read_object(const char *path, const struct options *options,
    struct arena *arena, struct object *object, struct advice *advice,
    struct refusal *why)
{
	if (!open_object(path, arena, object, why))
		return object->path != NULL && !object->is_binary &&
		    read_through_nm(path, arena, object, advice, why);
	add_debug_files(object, &options->search_path, arena);
	resolve_descriptors(object);
	return true;
}

/* *trouble says what was wrong with a file that was there. */
static bool
try_library(const struct search *search, const struct mon_image *image,
    const char *path, const char **trouble)
{
	if (!is_regular_file(path))
		return false;
	if (!read_object(path, search->options, search->arena, search->object,
		search->advice, NULL)) {
		*trouble = "cannot be read";
		return false;
	}
	if (is_object_of(search->object, image))
		return true;
	free(search->object->symbols);
	*trouble = "has changed since the run";
	return false;
}

/* A debug file has the same build id as the library, but none of its code. */
static bool
has_code(const struct object *object)
{
	return object->extent_count > 0 &&
	    object->extents->offset != NOT_IN_FILE;
}

/* Tries the files that have the image's id, and debug files only at the end. */
static bool
try_by_id(const struct search *search, const struct mon_image *image)
{
	const struct strings *directories = &search->options->search_path;
	const struct mon_bytes id = {(uint8_t *)image->id, image->id_size};
	const bool is_code_id = (image->flags & MON_IMAGE_CODE_ID) != 0;
	const char *debug_file = NULL, *cached, *trouble;
	struct strings paths = {0};
	bool is_found = false;

	list_copies(directories, id, is_code_id, &paths);
	if (!is_code_id) {
		cached = cached_file(id, "executable", search->arena);
		if (cached != NULL)
			append_string(&paths, cached);
		list_debug_paths(directories, id, search->arena, &paths);
	}
	for (size_t i = 0; !is_found && i < paths.count; i++) {
		if (!try_library(search, image, paths.items[i], &trouble))
			continue;
		is_found = has_code(search->object);
		if (!is_found) {
			free(search->object->symbols);
			debug_file = paths.items[i];
		}
	}
	free(paths.items);
	return is_found ||
	    (debug_file != NULL &&
		try_library(search, image, debug_file, &trouble));
}

const char *
find_image(const struct mon_image *image, const struct options *options,
    const char *program, struct arena *arena, struct object *object,
    struct advice *advice)
{
	const struct search search = {options, arena, object, advice};
	const char *name = base_name(image->path), *trouble = "is missing";

	for (size_t i = 0; i < options->search_path.count; i++) {
		const char *directory = options->search_path.items[i];

		if (try_library(&search, image,
			arena_printf(arena, "%s/%s", directory,
			    without_drive(image->path)),
			&trouble) ||
		    try_library(&search, image,
			arena_printf(arena, "%s/%s", directory, name),
			&trouble))
			return NULL;
	}
	if (try_library(
		&search, image, path_here(image->path, arena), &trouble) ||
	    (image->id_size > 0 &&
		try_library(&search, image, path_beside(arena, program, name),
		    &trouble)) ||
	    try_by_id(&search, image))
		return NULL;
	return trouble;
}
