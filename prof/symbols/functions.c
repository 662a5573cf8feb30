/* The table of functions in all images, and how to find one. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/prefix.h"
#include "base/table.h"
#include "format/support.h"
#include "symbols/symbols.h"

#define UNNAMED "<no-symbol>"

uint32_t
add_function(
    struct function **functions, size_t *count, struct function function)
{
	if (*count >= NO_FUNCTION)
		out_of_memory();
	*functions = make_room(*functions, *count, sizeof(function));
	function.raw_name = function.full_name = function.name;
	function.owner = (uint32_t)(*count)++;
	(*functions)[function.owner] = function;
	return function.owner;
}

static uint64_t
hash_with_file(const struct function *function)
{
	const char *file = function->file == NULL ? "" : function->file;

	return hash_bytes(hash_text(function->name), file, strlen(file));
}

/* A compiler may copy a mark, and an entry of the PLT may have a pad. */
static void
join_copies(struct symbols *symbols, const struct image *image, bool of_marks)
{
	struct table names = {.width = 1};
	uint32_t *firsts = allocate(image->count, sizeof(*firsts));

	for (uint32_t i = image->first; i < image->first + image->count; i++) {
		struct function *function = &symbols->functions[i];
		uint64_t key;
		uint32_t number;

		if (!(of_marks && function->kind == MARKED_CODE) &&
		    !(function->is_stub && !function->is_runtime &&
			function->owner == i))
			continue;
		key = hash_with_file(function);
		if (table_add(&names, &key, &number))
			firsts[number] = i;
		function->owner = firsts[number];
	}
	free(firsts);
	table_free(&names);
}

/* The C library's start files, which come before the program's first static. */
static bool
is_start_up(const struct function *function)
{
	static const char *const names[] = {"_init", "_start", "__start",
	    "___start", "_start_c", "__gmon_start__",
	    "_dl_relocate_static_pie"};

	for (size_t i = 0; *function->name == '_' && i < COUNT_OF(names); i++)
		if (strcmp(function->name, names[i]) == 0)
			return true;
	return false;
}

/* In a static program the C library, known by exit(), follows the runtime. */
static uint32_t
end_of_own_code(const struct symbols *symbols, const struct image *image)
{
	const uint32_t end = image->first + image->count;
	uint32_t runtime = end;

	for (uint32_t i = image->first; i < end; i++) {
		const struct function *function = &symbols->functions[i];

		if (function->is_runtime)
			runtime = i;
		else if (runtime != end && strcmp(function->name, "exit") == 0)
			return runtime;
	}
	return end;
}

/*
 * Gives each of a program's statics to the global function before it, unless
 * that is not the program's own.  Older profiles do not tell, and are folded as
 * they always were.
 */
static void
fold_statics(struct symbols *symbols, const struct image *image, bool has_notes)
{
	const uint32_t end = end_of_own_code(symbols, image);
	uint32_t owner = image->unnamed;

	for (uint32_t i = image->first; i < end; i++) {
		struct function *function = &symbols->functions[i];

		if (function->is_runtime || function->owner == symbols->hook ||
		    (has_notes && is_start_up(function)))
			owner = image->unnamed;
		else if (function->is_static && !function->is_stub)
			function->owner = owner;
		else if (!function->is_stub)
			owner = i;
	}
}

/* Numbers the key, and keeps in counts[number] how often it has come. */
static uint32_t
count_key(struct table *table, uint32_t *counts, uint64_t key)
{
	uint32_t number;

	table_add(table, &key, &number);
	counts[number]++;
	return number;
}

/*
 * Adds the source file to each function whose name is not unique, and the
 * address too if the file does not tell them apart.  A clash with one of
 * libmon.a's statics changes only libmon's label, not the user's.
 */
static void
qualify(struct symbols *symbols, const uint32_t *suspects, size_t count)
{
	uint32_t *runtime_counts = allocate(count, 2 * sizeof(uint32_t));
	uint32_t *numbers = allocate(count, 2 * sizeof(*numbers));
	uint32_t *counts = allocate(count, 2 * sizeof(*counts));
	struct table table = {.width = 1};

	for (size_t i = 0; i < count; i++) {
		const struct function *function =
		    &symbols->functions[suspects[i]];

		numbers[2 * i] =
		    count_key(&table, counts, hash_text(function->name));
		numbers[2 * i + 1] =
		    count_key(&table, counts, hash_with_file(function));
		runtime_counts[numbers[2 * i]] += function->is_runtime;
	}
	for (size_t i = 0; i < count; i++) {
		struct function *function = &symbols->functions[suspects[i]];
		const char *file = function->file;
		const uint32_t ignored =
		    function->is_runtime ? 0 : runtime_counts[numbers[2 * i]];

		if (counts[numbers[2 * i]] - ignored == 1)
			continue;
		if (counts[numbers[2 * i + 1]] == 1 &&
		    (file != NULL || !function->is_static))
			function->qualifier = file;
		else
			function->qualifier = arena_printf(&symbols->memory,
			    "%s%s0x%" PRIx64, file == NULL ? "" : file,
			    file == NULL ? "" : ":", function->address);
	}
	free(numbers);
	free(counts);
	free(runtime_counts);
	table_free(&table);
}

/*
 * Finds the functions that may share a name, and qualifies them.  Sorting the
 * hashes is faster than a hash table of all names, which would miss the cache.
 */
static void
tell_namesakes_apart(struct symbols *symbols, const struct image *image)
{
	struct mon_pair *pairs = allocate(image->count, 2 * sizeof(*pairs));
	uint32_t *suspects = NULL;
	size_t count = 0, suspect_count = 0;

	for (uint32_t i = image->first; i < image->first + image->count; i++)
		if (symbols->functions[i].owner == i)
			pairs[count++] = (struct mon_pair){
			    (uint32_t)hash_text(symbols->functions[i].name), i};
	mon_sort(pairs, pairs + count, count);
	for (size_t i = 0; i < count; i++) {
		if ((i == 0 || pairs[i - 1].key != pairs[i].key) &&
		    (i + 1 == count || pairs[i + 1].key != pairs[i].key))
			continue;
		suspects =
		    make_room(suspects, suspect_count, sizeof(*suspects));
		suspects[suspect_count++] = (uint32_t)pairs[i].value;
	}
	if (suspect_count > 0)
		qualify(symbols, suspects, suspect_count);
	free(suspects);
	free(pairs);
}

/* Whether a function is a stub that leads to libmon's hook. */
static bool
is_hook_thunk(const struct function *function)
{
	static const char *const names[] = {"__fentry__", "_mon_pad_miss",
	    "__cyg_profile_func_enter", "__cyg_profile_func_exit",
	    "__fentry__@plt", "__cyg_profile_func_enter@plt",
	    "__cyg_profile_func_exit@plt", "mcount@plt", "_mcount@plt",
	    "__gnu_mcount_nc@plt"};

	if (*function->name != '_' && !function->is_stub)
		return false;
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strcmp(function->name, names[i]) == 0)
			return true;
	return begins(function->name, "_mon_import_pads_");
}

/* The runtime's own work has one row, in whichever image its code lies. */
static void
join_hook(struct symbols *symbols, const struct image *image)
{
	const char *name = symbols->functions[symbols->hook].name;

	for (uint32_t i = image->first; i < image->first + image->count; i++) {
		struct function *function = &symbols->functions[i];

		if ((function->is_runtime && !function->is_stub) ||
		    is_hook_thunk(function) ||
		    (*function->name == *name &&
			strcmp(function->name, name) == 0))
			function->owner = symbols->hook;
	}
}

static void
add_image(struct symbols *symbols, uint32_t number, const struct object *object)
{
	struct image *image = &symbols->images[number];

	image->unnamed =
	    add_function(&symbols->functions, &symbols->function_count,
		(struct function){
		    .name = UNNAMED, .image = number, .kind = UNNAMED_CODE});
	image->first = (uint32_t)symbols->function_count;
	image->tag = *image->name == '[' ?
	    image->name :
	    arena_printf(&symbols->memory, "[%s]", image->name);
	if (object->path == NULL)
		return;
	image->path = object->path;
	image->object = object;
	cut_code(symbols, object, number);
	image->count = (uint32_t)symbols->function_count - image->first;
}

/*
 * Names each image by its file's name.  Two that share that get their paths,
 * and two that share a path get a number too.
 */
static void
name_images(
    struct symbols *symbols, const struct mon_profile *mon, const char *program)
{
	uint32_t *numbers = allocate(mon->image_count, sizeof(*numbers));
	struct table names = {.width = 1}, paths = {.width = 1};
	uint32_t *counts = allocate(mon->image_count, sizeof(*counts));

	symbols->images[0].name = "<no-image>";
	for (size_t i = 0; i < mon->image_count; i++)
		numbers[i] = count_key(
		    &names, counts, hash_text(base_name(mon->images[i].path)));
	for (size_t i = 0; i < mon->image_count; i++) {
		const char *path = mon->images[i].path;
		uint64_t key = hash_text(path);
		uint32_t number;

		if (counts[numbers[i]] == 1)
			path = base_name(
			    *path == '\0' && program != NULL ? program : path);
		else if (!table_add(&paths, &key, &number))
			path = arena_printf(
			    &symbols->memory, "%s#%zu", path, i + 1);
		symbols->images[i + 1].name = path;
	}
	free(numbers);
	free(counts);
	table_free(&names);
	table_free(&paths);
}

void
list_symbols(const struct profile *profile, const struct object *objects,
    const struct options *options, struct symbols *symbols)
{
	const bool is_timed = (profile->mon.run[MON_FLAGS] & MON_TIMED) != 0;
	const bool has_notes = profile->origin == FROM_NOTES;

	*symbols =
	    (struct symbols){.image_count = profile->mon.image_count + 1};
	symbols->images = arena_allocate(
	    &symbols->memory, symbols->image_count, sizeof(*symbols->images));
	name_images(symbols, &profile->mon, objects[PROGRAM_IMAGE].path);
	symbols->hook =
	    add_function(&symbols->functions, &symbols->function_count,
		(struct function){
		    .name = is_timed ? "__cyg_profile_func" : "mcount",
		    .kind = HOOK_CODE});
	for (uint32_t i = 0; i < symbols->image_count; i++) {
		struct image *image = &symbols->images[i];
		bool folds;

		image->is_program = i == PROGRAM_IMAGE ||
		    (i > PROGRAM_IMAGE &&
			(profile->mon.images[i - 1].flags &
			    MON_IMAGE_PROGRAM) != 0);
		symbols->has_several_programs |=
		    image->is_program && i > PROGRAM_IMAGE;
		folds = options->fold_statics && image->is_program;
		add_image(symbols, i, &objects[i]);
		mark_runtime(symbols, image, has_notes);
		if (has_notes)
			join_hook(symbols, image);
		if (folds)
			fold_statics(symbols, image, has_notes);
		join_copies(symbols, image, !folds);
		tell_namesakes_apart(symbols, image);
	}
	add_imports(symbols, &profile->mon);
}

void
free_symbols(struct symbols *symbols)
{
	free(symbols->functions);
	table_free(&symbols->routes);
	arena_free(&symbols->memory);
}

/* Of several that hold the address, the first. */
static uint32_t
find_among(const struct function *functions, uint32_t first, uint32_t count,
    uint64_t address)
{
	uint32_t low = first, high = first + count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (address >= functions[middle].end)
			low = middle + 1;
		else
			high = middle;
	}
	return low < first + count && address >= functions[low].address ?
	    low :
	    NO_FUNCTION;
}

uint32_t
code_at(const struct symbols *symbols, struct mon_place place)
{
	const struct image *image = &symbols->images[place.image];
	uint32_t code = find_among(
	    symbols->functions, image->first, image->count, place.address);

	if (code == NO_FUNCTION)
		code = find_among(symbols->functions, image->first_import,
		    image->import_count, place.address);
	return code != NO_FUNCTION ? code : image->unnamed;
}

uint32_t
function_at(const struct symbols *symbols, struct mon_place place)
{
	return symbols->functions[code_at(symbols, place)].owner;
}

uint32_t
function_before(const struct symbols *symbols, struct mon_place place)
{
	place.address--;
	return function_at(symbols, place);
}
