/* Finds the files that hold an image's symbols. */
#include <sys/stat.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/object.h"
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

static bool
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

static bool
has_crc(const char *path, uint32_t expected)
{
	FILE *file = open_input(path);
	char block[65536];
	uint32_t crc = 0;
	size_t size;

	if (file == NULL)
		return false;
	while ((size = fread(block, 1, sizeof(block), file)) > 0)
		crc = mon_crc32(crc, block, size);
	fclose(file);
	return crc == expected;
}

static bool
try_debug_file(const struct search *search, const char *path)
{
	struct object *object = search->object, debug;

	if (!open_object(path, search->arena, &debug, NULL))
		return false;
	if (debug.is_stripped || debug.build_id_size != object->build_id_size ||
	    memcmp(debug.build_id, object->build_id, MON_ID_MAX) != 0 ||
	    (debug.build_id_size == 0 &&
		!has_crc(path, object->debug_link_crc))) {
		free(debug.symbols);
		return false;
	}
	/* Stubs are named from their code, which the debug file lacks. */
	for (size_t i = 0; i < object->symbol_count; i++)
		if (object->symbols[i].is_stub)
			add_symbol(&debug, object->symbols[i]);
	free(object->symbols);
	object->starts = debug.starts;
	object->ends = debug.ends;
	object->symbols = debug.symbols;
	object->symbol_count = debug.symbol_count;
	object->names_seen = debug.names_seen;
	object->traits |= debug.traits;
	object->remarks |= debug.remarks;
	object->debug_path = path;
	object->is_stripped = false;
	return true;
}

const char *
path_by_build_id(
    const char *directory, struct mon_bytes id, struct arena *arena)
{
	char digits[2 * MON_ID_MAX + 1];

	for (size_t i = 0; i < id.size && i < MON_ID_MAX; i++)
		snprintf(digits + 2 * i, 3, "%02x", id.data[i]);
	return arena_printf(
	    arena, "%s/.build-id/%.2s/%s.debug", directory, digits, digits + 2);
}

static bool
try_debug_directory(const struct search *search, const char *directory)
{
	struct object *object = search->object;
	struct arena *arena = search->arena;
	const struct mon_bytes id = {object->build_id, object->build_id_size};

	if (id.size > 0 &&
	    try_debug_file(search, path_by_build_id(directory, id, arena)))
		return true;
	return object->debug_link != NULL &&
	    (try_debug_file(search,
		 arena_printf(arena, "%s/%s", directory, object->debug_link)) ||
		try_debug_file(search,
		    arena_printf(arena, "%s/%s", directory,
			path_beside(arena, object->path, object->debug_link))));
}

/* The places are those in which gdb looks, and the search path. */
static void
find_debug_file(const struct search *search)
{
	const struct strings *directories = &search->options->search_path;
	const char *path = search->object->path;
	const char *link = search->object->debug_link;
	struct arena *arena = search->arena;

	if (link != NULL &&
	    (try_debug_file(search, path_beside(arena, path, link)) ||
		try_debug_file(search,
		    path_beside(
			arena, path, arena_printf(arena, ".debug/%s", link)))))
		return;
	for (size_t i = 0; i < directories->count; i++)
		if (try_debug_directory(search, directories->items[i]) ||
		    try_debug_directory(search,
			arena_printf(arena, "%s" DEBUG_DIRECTORY,
			    directories->items[i])))
			return;
	try_debug_directory(search, DEBUG_DIRECTORY);
}

bool
read_object(const char *path, const struct options *options,
    struct arena *arena, struct object *object, struct advice *advice,
    struct refusal *why)
{
	if (!open_object(path, arena, object, why))
		return object->path != NULL && !object->is_binary &&
		    read_through_nm(path, arena, object, advice, why);
	if (object->is_stripped)
		find_debug_file(
		    &(struct search){options, arena, object, advice});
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
		    &trouble)))
		return NULL;
	return trouble;
}
