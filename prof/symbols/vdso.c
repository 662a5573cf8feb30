/*
 * The vDSO is a library that Linux maps into every process; it has no file.
 * prof reads its own process's copy, if that has the build id in the profile.
 */
#include <stdlib.h>

#include "symbols/machine_code.h"
#include "system/system.h"

#define VDSO_FILE "vdso.so"

enum {
	JUMP_SIZE = 5,
	LONGEST_THUNK = 16
};

/*
 * In some kernels clock_gettime is only a jump to a static function, which does
 * the work and has no symbol.  Give the name to that function.
 */
static void
follow_jumps(struct object *object, FILE *file)
{
	for (size_t i = 0; i < object->symbol_count; i++) {
		struct symbol *symbol = &object->symbols[i];
		const uint64_t end = symbol->address + symbol->size;
		uint8_t code[JUMP_SIZE];
		uint64_t target;

		if (symbol->size < JUMP_SIZE || symbol->size > LONGEST_THUNK ||
		    !read_code(object, file, end - JUMP_SIZE, code, JUMP_SIZE))
			continue;
		target = target_of_jump(object, code, end);
		if (target != 0 && object->code_low <= target &&
		    target < symbol->limit) {
			symbol->address = target;
			symbol->size = 0;
		}
	}
}

/* Closes the file, which may be NULL. */
static bool
read_vdso(FILE *file, const struct mon_image *image, struct arena *arena,
    struct object *object)
{
	bool is_read;

	if (file == NULL)
		return false;
	is_read =
	    read_elf(file, stream_size(file), image->path, arena, object, NULL);
	if (is_read && !is_object_of(object, image)) {
		free(object->symbols);
		is_read = false;
	}
	if (is_read && object->is_stripped)
		follow_jumps(object, file);
	object->debug_path = NULL;
	fclose(file);
	return is_read;
}

bool
find_vdso(const struct mon_image *image, const struct options *options,
    struct arena *arena, struct object *object)
{
	if (image->id_size == 0)
		return false;
	for (size_t i = 0; i < options->search_path.count; i++) {
		const char *path = arena_printf(
		    arena, "%s/" VDSO_FILE, options->search_path.items[i]);

		if (is_regular_file(path) &&
		    read_vdso(open_input(path), image, arena, object))
			return true;
	}
	return read_vdso(open_own_vdso(), image, arena, object);
}
