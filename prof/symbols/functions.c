/* The table of functions in all images, and how to find and name one. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "format/support.h"
#include "symbols/symbols.h"

#define UNNAMED "<no-symbol>"

uint32_t
add_function(struct report *report, struct function function)
{
	if (report->function_count >= NO_FUNCTION)
		out_of_memory();
	report->functions = make_room(
	    report->functions, report->function_count, sizeof(function));
	function.owner = (uint32_t)report->function_count++;
	report->functions[function.owner] = function;
	return function.owner;
}

static uint64_t
hash_with_file(const struct function *function)
{
	const char *file = function->file == NULL ? "" : function->file;

	return hash_bytes(hash_text(function->name), file, strlen(file));
}

static void
join_copies_of_marks(struct report *report, const struct image *image)
{
	struct table marks = {.width = 1};
	uint32_t *firsts = allocate(image->count, sizeof(*firsts));

	for (uint32_t i = image->first; i < image->first + image->count; i++) {
		struct function *function = &report->functions[i];
		uint64_t key;
		uint32_t number;

		if (function->kind != MARKED_CODE)
			continue;
		key = hash_with_file(function);
		if (table_add(&marks, &key, &number))
			firsts[number] = i;
		function->owner = firsts[number];
	}
	free(firsts);
	table_free(&marks);
}

static void
fold_statics(struct report *report, const struct image *image)
{
	uint32_t owner = image->unnamed;

	for (uint32_t i = image->first; i < image->first + image->count; i++) {
		if (!report->functions[i].is_static)
			owner = i;
		report->functions[i].owner = owner;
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

/* Those that share a name: by source file, and by address if need be. */
static void
qualify(struct report *report, const uint32_t *suspects, size_t count)
{
	uint32_t *numbers = allocate(count, 2 * sizeof(*numbers));
	uint32_t *counts = allocate(count, 2 * sizeof(*counts));
	struct table table = {.width = 1};

	for (size_t i = 0; i < count; i++) {
		const struct function *function =
		    &report->functions[suspects[i]];

		numbers[2 * i] =
		    count_key(&table, counts, hash_text(function->name));
		numbers[2 * i + 1] =
		    count_key(&table, counts, hash_with_file(function));
	}
	for (size_t i = 0; i < count; i++) {
		struct function *function = &report->functions[suspects[i]];
		const char *file = function->file;

		if (counts[numbers[2 * i]] == 1)
			continue;
		if (counts[numbers[2 * i + 1]] == 1 &&
		    (file != NULL || !function->is_static))
			function->qualifier = file;
		else
			function->qualifier = arena_printf(&report->memory,
			    "%s%s0x%" PRIx64, file == NULL ? "" : file,
			    file == NULL ? "" : ":", function->address);
	}
	free(numbers);
	free(counts);
	table_free(&table);
}

/*
 * Most names are unique.  Sorting their digests finds the others with far fewer
 * misses in the cache than a table of them all would.
 */
static void
tell_namesakes_apart(struct report *report, const struct image *image)
{
	struct mon_pair *pairs = allocate(image->count, 2 * sizeof(*pairs));
	uint32_t *suspects = NULL;
	size_t count = 0, suspect_count = 0;

	for (uint32_t i = image->first; i < image->first + image->count; i++)
		if (report->functions[i].owner == i)
			pairs[count++] = (struct mon_pair){
			    (uint32_t)hash_text(report->functions[i].name), i};
	mon_sort(pairs, pairs + count, count);
	for (size_t i = 0; i < count; i++) {
		if ((i == 0 || pairs[i - 1].key != pairs[i].key) &&
		    (i + 1 == count || pairs[i + 1].key != pairs[i].key))
			continue;
		suspects =
		    make_room(suspects, suspect_count, sizeof(*suspects));
		suspects[suspect_count++] = (uint32_t)pairs[i].value;
	}
	qualify(report, suspects, suspect_count);
	free(suspects);
	free(pairs);
}

/* What a Windows image jumps through to reach the hooks in mon.dll. */
static bool
is_hook_thunk(const char *name)
{
	return *name == '_' &&
	    (strcmp(name, "__fentry__") == 0 ||
		strcmp(name, "__cyg_profile_func_enter") == 0 ||
		strcmp(name, "__cyg_profile_func_exit") == 0);
}

/* The hook has one row, in whichever image its code lies. */
static void
join_hook(struct report *report, const struct image *image)
{
	const char *name = report->functions[report->hook].name;

	for (uint32_t i = image->first; i < image->first + image->count; i++) {
		struct function *function = &report->functions[i];

		if (is_hook_thunk(function->name) ||
		    (*function->name == *name &&
			strcmp(function->name, name) == 0))
			function->owner = report->hook;
	}
}

/* object is NULL for an image without symbols. */
static void
add_image(struct report *report, uint32_t number, const struct object *object,
    const struct options *options)
{
	struct image *image = &report->images[number];

	image->unnamed = add_function(report,
	    (struct function){
		.name = UNNAMED, .image = number, .kind = UNNAMED_CODE});
	image->first = (uint32_t)report->function_count;
	image->tag = *image->name == '[' ?
	    image->name :
	    arena_printf(&report->memory, "[%s]", image->name);
	if (object == NULL)
		return;
	image->path = object->path;
	image->debug_path = object->debug_path;
	cut_code(report, object, number);
	image->count = (uint32_t)report->function_count - image->first;
	if (options->demangle)
		demangle_names(report, image);
	if (options->fold_statics)
		fold_statics(report, image);
	else
		join_copies_of_marks(report, image);
	if (report->profile.origin == FROM_NOTES)
		join_hook(report, image);
	tell_namesakes_apart(report, image);
}

/* By the file's name, by its path if two share that, or else by number too. */
static void
name_images(struct report *report)
{
	const struct mon_profile *mon = &report->profile.mon;
	uint32_t *numbers = allocate(mon->image_count, sizeof(*numbers));
	struct table names = {.width = 1}, paths = {.width = 1};
	uint32_t *counts = allocate(mon->image_count, sizeof(*counts));

	report->images[0].name = "<no-image>";
	for (size_t i = 0; i < mon->image_count; i++)
		numbers[i] = count_key(
		    &names, counts, hash_text(base_name(mon->images[i].path)));
	for (size_t i = 0; i < mon->image_count; i++) {
		const char *path = mon->images[i].path;
		uint64_t key = hash_text(path);
		uint32_t number;

		if (counts[numbers[i]] == 1)
			path =
			    base_name(*path == '\0' ? report->program : path);
		else if (!table_add(&paths, &key, &number))
			path = arena_printf(
			    &report->memory, "%s#%zu", path, i + 1);
		report->images[i + 1].name = path;
	}
	free(numbers);
	free(counts);
	table_free(&names);
	table_free(&paths);
}

void
list_functions(struct report *report, const struct object *program,
    const struct options *options)
{
	const struct mon_profile *mon = &report->profile.mon;

	report->images = arena_allocate(
	    &report->memory, mon->image_count + 1, sizeof(*report->images));
	name_images(report);
	report->hook = add_function(report,
	    (struct function){.name = has_flag(report, MON_TIMED) ?
		    "__cyg_profile_func" :
		    "mcount",
		.kind = HOOK_CODE});
	add_image(report, 0, NULL, options);
	add_image(report, PROGRAM_IMAGE, program, options);
	for (uint32_t i = 1; i < mon->image_count; i++) {
		struct object library;
		bool found = (mon->images[i].flags & MON_IMAGE_NO_FILE) == 0 &&
		    find_library(&mon->images[i], options, report, &library);

		add_image(report, i + 1, found ? &library : NULL, options);
		if (found)
			free(library.symbols);
	}
}

uint32_t
code_at(const struct report *report, struct mon_place place)
{
	const struct image *image = &report->images[place.image];
	const struct function *functions = report->functions;
	uint32_t low = image->first, high = image->first + image->count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (place.address < functions[middle].address)
			high = middle;
		else if (place.address >= functions[middle].end)
			low = middle + 1;
		else
			return middle;
	}
	return image->unnamed;
}

uint32_t
function_at(const struct report *report, struct mon_place place)
{
	return report->functions[code_at(report, place)].owner;
}

uint32_t
function_before(const struct report *report, struct mon_place place)
{
	place.address--;
	return function_at(report, place);
}

const char *
image_name(const struct report *report, uint32_t function)
{
	const struct function *named = &report->functions[function];

	if (named->kind == NO_CODE)
		return "";
	return named->kind == HOOK_CODE ? "libmon" :
					  report->images[named->image].name;
}

/* NULL for the program, and for the hook. */
static const char *
library_of(const struct report *report, const struct function *function)
{
	if (function->image == PROGRAM_IMAGE || function->kind == HOOK_CODE)
		return NULL;
	return report->images[function->image].tag;
}

static void
put_part(const char *before, const char *text, const char *after, FILE *to)
{
	if (text == NULL)
		return;
	fputs(before, to);
	put_printable(text, to);
	fputs(after, to);
}

void
put_label(const struct report *report, uint32_t function, FILE *to)
{
	const struct function *named = &report->functions[function];

	put_printable(named->name, to);
	put_part(" (", named->qualifier, ")", to);
	put_part(" ", library_of(report, named), "", to);
}

const char *
label_of(const struct report *report, uint32_t function, struct arena *arena)
{
	const struct function *named = &report->functions[function];
	const char *label = named->name, *library = library_of(report, named);

	if (named->qualifier != NULL)
		label = arena_printf(arena, "%s (%s)", label, named->qualifier);
	if (library != NULL)
		label = arena_printf(arena, "%s %s", label, library);
	return label;
}
