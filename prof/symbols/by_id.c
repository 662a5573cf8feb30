/* Finds files by what they hold, and not by the name that a profile has. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "symbols/debuginfod.h"
#include "symbols/search.h"

/* The ELF files of one directory, in order of key and then of path. */
struct catalogue {
	struct listed_file {
		uint64_t key;
		const char *path;
	} * files;
	size_t count;
};

static struct table directory_hashes = {.width = 1};
static struct catalogue *catalogues;
static struct arena path_memory;

static uint64_t
key_of(const uint8_t *id, size_t size, bool is_code_id)
{
	return hash_bytes(is_code_id, id, size);
}

static void
add_file(struct catalogue *catalogue, uint64_t key, const char *path)
{
	catalogue->files = make_room(
	    catalogue->files, catalogue->count, sizeof(*catalogue->files));
	catalogue->files[catalogue->count++] =
	    (struct listed_file){key, arena_printf(&path_memory, "%s", path)};
}

static void
examine_file(
    struct catalogue *catalogue, const char *directory, const char *name)
{
	struct arena memory = {0};
	const char *path = arena_printf(&memory, "%s/%s", directory, name);
	struct object object;

	if (read_elf_identity(path, &memory, &object)) {
		if (object.build_id_size > 0)
			add_file(catalogue,
			    key_of(
				object.build_id, object.build_id_size, false),
			    path);
		if (object.has_code_id)
			add_file(catalogue,
			    key_of(object.code_id, MON_CODE_ID_SIZE, true),
			    path);
	}
	arena_free(&memory);
}

static int
compare_files(const void *one, const void *other)
{
	const struct listed_file *a = one, *b = other;

	return a->key != b->key ? compare_keys(a, b) : strcmp(a->path, b->path);
}

static struct catalogue
catalogue_of(const char *path)
{
	struct catalogue catalogue = {0};
	const struct dirent *entry;
	DIR *directory;
	uint32_t number;

	if (!table_add(
		&directory_hashes, (uint64_t[]){hash_text(path)}, &number))
		return catalogues[number];
	if ((directory = opendir(path)) != NULL) {
		while ((entry = readdir(directory)) != NULL)
			examine_file(&catalogue, path, entry->d_name);
		closedir(directory);
	}
	if (catalogue.count > 1)
		qsort(catalogue.files, catalogue.count,
		    sizeof(*catalogue.files), compare_files);
	catalogues = make_room(catalogues, number, sizeof(catalogue));
	return catalogues[number] = catalogue;
}

void
list_copies(const struct strings *directories, struct mon_bytes id,
    bool is_code_id, struct strings *paths)
{
	const uint64_t key = key_of(id.data, id.size, is_code_id);

	for (size_t i = 0; id.size > 0 && i < directories->count; i++) {
		const struct catalogue catalogue =
		    catalogue_of(directories->items[i]);
		size_t next;

		if (catalogue.count == 0)
			continue;
		next = count_up_to(&catalogue.files->key, catalogue.count,
		    sizeof(*catalogue.files), key);
		while (next > 0 && catalogue.files[--next].key == key)
			append_string(paths, catalogue.files[next].path);
	}
}

void
list_debug_paths(const struct strings *directories, struct mon_bytes id,
    struct arena *arena, struct strings *paths)
{
	const char *digits, *name, *cached;

	if (id.size == 0)
		return;
	digits = id_as_text(id, arena);
	name =
	    arena_printf(arena, ".build-id/%.2s/%s.debug", digits, digits + 2);
	for (size_t i = 0; i < directories->count; i++) {
		append_string(paths,
		    arena_printf(arena, "%s/%s", directories->items[i], name));
		append_string(paths,
		    arena_printf(arena, "%s" DEBUG_DIRECTORY "/%s",
			directories->items[i], name));
	}
	append_string(paths, arena_printf(arena, DEBUG_DIRECTORY "/%s", name));
	if ((cached = cached_file(id, "debuginfo", arena)) != NULL)
		append_string(paths, cached);
}
