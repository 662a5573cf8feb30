/*
 * Finds the symbols and the debugging information that were taken out of an
 * object.  The places are those in which gdb looks, and the search path.
 */
#include <stdlib.h>
#include <string.h>

#include "symbols/search.h"
#include "system/system.h"

struct search {
	const struct strings *directories;
	struct arena *arena;
	struct object *object;

	/* Examines a file, and returns true if the search is over. */
	bool (*take)(const struct search *search, const char *path);
};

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

/* Replaces the object's symbols with those of the other, which has no more. */
static void
move_symbols(struct object *object, struct object *from)
{
	free(object->symbols);
	object->symbols = from->symbols;
	object->symbol_count = from->symbol_count;
	object->names_seen = from->names_seen;
	object->starts = from->starts;
	object->ends = from->ends;
	object->traits |= from->traits;
	object->remarks |= from->remarks;
	object->is_stripped = false;
	from->symbols = NULL;
}

static bool
is_complete(const struct object *object)
{
	return !object->is_stripped && object->has_debug_info;
}

/* One file may have the symbols, and a later one the lines. */
static bool
take_debug_file(const struct search *search, const char *path)
{
	struct object *object = search->object, debug;

	if (is_same_file(path, object->path) ||
	    !open_object(path, search->arena, &debug, NULL))
		return false;
	if (has_build_id(&debug, build_id_of(object)) &&
	    (debug.build_id_size > 0 ||
		has_crc(path, object->debug_link_crc))) {
		if (debug.has_debug_info && !object->has_debug_info) {
			object->has_debug_info = true;
			object->debug_path = path;
			object->shared = debug.shared;
		}
		if (!debug.is_stripped &&
		    (object->is_stripped ||
			debug.names_seen > object->names_seen)) {
			/* Stubs are named from code, which this file lacks. */
			for (size_t i = 0; i < object->symbol_count; i++)
				if (object->symbols[i].is_stub)
					add_symbol(&debug, object->symbols[i]);
			move_symbols(object, &debug);
		}
	}
	free(debug.symbols);
	return is_complete(object);
}

static bool
take_shared_file(const struct search *search, const char *path)
{
	struct shared_debug_file *shared = &search->object->shared;
	struct arena memory = {0};
	struct object file;

	if (read_elf_identity(path, &memory, &file) &&
	    has_build_id(&file, shared->id))
		shared->path = path;
	arena_free(&memory);
	return shared->path != NULL;
}

static bool
try_in(const struct search *search, const char *directory, const char *name)
{
	return search->take(
	    search, arena_printf(search->arena, "%s/%s", directory, name));
}

/* The file's last component in each directory, and its whole path under it. */
static bool
try_by_name(const struct search *search, const char *path)
{
	for (size_t i = 0; i < search->directories->count; i++) {
		const char *directory = search->directories->items[i];

		if (try_in(search, directory, base_name(path)) ||
		    try_in(search, directory, path) ||
		    try_in(search, directory,
			arena_printf(
			    search->arena, DEBUG_DIRECTORY "/%s", path)))
			return true;
	}
	return try_in(search, DEBUG_DIRECTORY, path) ||
	    try_in(search, DEBUG_DIRECTORY, base_name(path));
}

/* Frees the list. */
static bool
try_each(const struct search *search, struct strings paths)
{
	bool is_found = false;

	for (size_t i = 0; !is_found && i < paths.count; i++)
		is_found = search->take(search, paths.items[i]);
	free(paths.items);
	return is_found;
}

/* Reading whole directories is slow, so that comes last. */
static void
try_by_id(const struct search *search, struct mon_bytes id)
{
	struct strings usual = {0}, copies = {0};

	list_debug_paths(search->directories, id, search->arena, &usual);
	if (try_each(search, usual))
		return;
	list_copies(search->directories, id, false, &copies);
	try_each(search, copies);
}

static bool
try_debug_link(const struct search *search, const char *object_path)
{
	const char *link = search->object->debug_link;
	const char *beside = path_beside(search->arena, object_path, link);

	return search->take(search, beside) ||
	    try_in(search, path_beside(search->arena, object_path, ".debug"),
		link) ||
	    try_by_name(search, beside);
}

static void
find_debug_file(const struct search *search)
{
	const struct object *object = search->object;
	const char *real;

	if (object->debug_link != NULL) {
		real = real_path(object->path, search->arena);
		if (try_debug_link(search, object->path) ||
		    (strcmp(real, object->path) != 0 &&
			try_debug_link(search, real)))
			return;
	}
	try_by_id(search, build_id_of(object));
}

/* A relative name starts from the debug file itself, not from a link to it. */
static void
find_shared_file(const struct search *search)
{
	const struct object *object = search->object;
	const char *path = object->shared.name;

	if (*path != '/')
		path = path_beside(search->arena,
		    real_path(object->debug_path, search->arena), path);
	if (!search->take(search, path) && !try_by_name(search, path))
		try_by_id(search, object->shared.id);
}

/*
 * MiniDebugInfo is an ELF file, compressed by xz, with the symbols of the
 * functions that are not exported.
 */
static bool
add_mini_debug_info(struct object *object, struct arena *arena)
{
	static const char *const arguments[] = {
	    "xz", "--decompress", "--stdout", NULL};
	const struct mon_bytes packed = object->mini_debug_info;
	FILE *input = open_temporary(), *output = open_temporary();
	struct object mini;
	const bool is_read = input != NULL && output != NULL &&
	    fwrite(packed.data, 1, packed.size, input) == packed.size &&
	    run_tool(arguments, input, output) &&
	    read_elf(
		output, stream_size(output), object->path, arena, &mini, NULL);

	if (input != NULL)
		fclose(input);
	if (output != NULL)
		fclose(output);
	if (!is_read)
		return false;
	for (size_t i = 0; i < object->symbol_count; i++)
		add_symbol(&mini, object->symbols[i]);
	mini.names_seen += object->names_seen;
	if (!mini.is_stripped)
		move_symbols(object, &mini);
	free(mini.symbols);
	return true;
}

void
add_debug_files(struct object *object, const struct strings *directories,
    struct arena *arena)
{
	if (!is_complete(object))
		find_debug_file(&(struct search){
		    directories, arena, object, take_debug_file});
	if (object->shared.name != NULL)
		find_shared_file(&(struct search){
		    directories, arena, object, take_shared_file});
	if (object->is_stripped && object->mini_debug_info.size > 0)
		object->needs_xz = !add_mini_debug_info(object, arena);
}
