/* Finds the files that hold an image's symbols. */
#include <sys/stat.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "symbols/symbols.h"
#include "system/system.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"
#define PE_LIMIT (2047 * MEBIBYTE)

struct search {
	const struct options *options;
	struct arena *arena;
	struct object *object;
};

static bool
read_pe(const char *path, struct arena *arena, struct object *object)
{
	struct mon_bytes contents;
	bool read;

	if (!read_file(path, PE_LIMIT, &contents))
		return false;
	read = parse_pe(path, contents, arena, object);
	free(contents.data);
	return read;
}

static bool
open_object(const char *path, struct arena *arena, struct object *object)
{
	struct stat status;
	FILE *file;
	char magic[2];
	bool is_pe, read;

	*object = (struct object){0};
	if (stat(path, &status) != 0)
		return refuse("%s: %s", path, strerror(errno));
	if (!S_ISREG(status.st_mode))
		return refuse("%s: not a regular file", path);
	if ((file = fopen(path, "rb")) == NULL)
		return refuse("%s: %s", path, strerror(errno));
	is_pe = fread(magic, 1, sizeof(magic), file) == sizeof(magic) &&
	    memcmp(magic, "MZ", sizeof(magic)) == 0;
	rewind(file);
	read = is_pe ?
	    read_pe(path, arena, object) :
	    read_elf(file, (uint64_t)status.st_size, path, arena, object);
	fclose(file);
	return read;
}

static bool
has_crc(const char *path, uint32_t expected)
{
	FILE *file = fopen(path, "rb");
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

	if (!open_object(path, search->arena, &debug))
		return false;
	if (debug.is_stripped || debug.build_id_size != object->build_id_size ||
	    memcmp(debug.build_id, object->build_id, MON_ID_MAX) != 0 ||
	    (debug.build_id_size == 0 &&
		!has_crc(path, object->debug_link_crc))) {
		free(debug.symbols);
		return false;
	}
	free(object->symbols);
	object->symbols = debug.symbols;
	object->symbol_count = debug.symbol_count;
	object->names_seen = debug.names_seen;
	object->traits |= debug.traits;
	object->debug_path = path;
	object->is_stripped = false;
	return true;
}

static bool
try_debug_directory(const struct search *search, const char *directory)
{
	const struct object *object = search->object;
	struct arena *arena = search->arena;
	char id[2 * MON_ID_MAX + 1];

	for (size_t i = 0; i < object->build_id_size; i++)
		snprintf(id + 2 * i, 3, "%02x", object->build_id[i]);
	if (object->build_id_size > 0 &&
	    try_debug_file(search,
		arena_printf(arena, "%s/.build-id/%.2s/%s.debug", directory, id,
		    id + 2)))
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
    struct arena *arena, struct object *object)
{
	if (!open_object(path, arena, object))
		return object->path != NULL && !object->is_elf &&
		    read_through_nm(path, arena, object);
	if (object->is_stripped)
		find_debug_file(&(struct search){options, arena, object});
	return true;
}

/* *trouble says what was wrong with a file that was there. */
static bool
try_library(const struct search *search, const struct mon_image *image,
    const char *path, const char **trouble)
{
	if (!is_regular_file(path))
		return false;
	if (!read_object(
		path, search->options, search->arena, search->object)) {
		*trouble = "cannot be read";
		return false;
	}
	if (is_object_of(search->object, image))
		return true;
	free(search->object->symbols);
	*trouble = "has changed since the run";
	return false;
}

bool
find_library(const struct mon_image *image, const struct options *options,
    struct report *report, struct object *object)
{
	struct arena *arena = &report->memory;
	const struct search search = {options, arena, object};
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
			return true;
	}
	if (try_library(
		&search, image, path_here(image->path, arena), &trouble) ||
	    (image->id_size > 0 &&
		try_library(&search, image,
		    path_beside(arena, report->program, name), &trouble)))
		return true;
	advise("%s: the library %s, so its functions share one row; give the "
	       "directory of the one that ran with --search-path",
	    image->path, trouble);
	return false;
}
