/*
 * Pairs the functions of two runs.  A new build moves functions, clones them,
 * inlines them or stops doing so, and may give their files new names.  None of
 * that is a change, so all the forms of a function share one pair.
 */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "frames/clones.h"
#include "frames/frames.h"
#include "input/input.h"

enum {
	SIDES = 2
};

struct side {
	struct frames *frames;
	uint64_t *image_keys;
	uint32_t *names; /* of each function, in pairing.names */
	uint32_t *files; /* likewise */
};

/* All the functions of an image, in either run, that have one name. */
struct name {
	bool has_inlined_copy;
	bool has_namesakes;	    /* in one run, told apart by their files */
	uint32_t lone_files[SIDES]; /* how many are not in the other run */
};

/* Those of them that come from one file. */
struct file {
	bool is_in[SIDES];
	uint32_t lone_number; /* from 1, if it is in one run only */
};

struct pairing {
	struct side sides[SIDES];
	struct table source_names, names, files, pairs;
	uint64_t *symbol_keys; /* of each of source_names */
	struct name *name_facts;
	struct file *file_facts;
};

static bool
has_image_key(const struct side *side, uint64_t key)
{
	for (size_t i = 0; i < side->frames->symbols->image_count; i++)
		if (side->image_keys[i] == key)
			return true;
	return false;
}

/* Images pair by name, but the two programs pair even if one was renamed. */
static void
pair_images(struct side *sides)
{
	for (struct side *side = sides; side < sides + SIDES; side++) {
		const size_t count = side->frames->symbols->image_count;

		side->image_keys = allocate(count, sizeof(uint64_t));
		for (size_t i = PROGRAM_IMAGE; i < count; i++)
			side->image_keys[i] =
			    hash_image_name(&side->frames->profile.mon, i);
	}
	if (!has_image_key(&sides[1], sides[0].image_keys[PROGRAM_IMAGE]) &&
	    !has_image_key(&sides[0], sides[1].image_keys[PROGRAM_IMAGE]))
		sides[1].image_keys[PROGRAM_IMAGE] =
		    sides[0].image_keys[PROGRAM_IMAGE];
}

static uint64_t
hash_name(
    const struct side *side, const struct function *function, const char *name)
{
	return hash_bytes(
	    function->kind == NO_CODE ? 0 : side->image_keys[function->image],
	    name, length_across_builds(name));
}

/*
 * An inlined function has the name that the debugging information gives it.
 * For a static C++ function or a lambda, that is not its symbol.
 */
static void
learn_source_names(struct pairing *pairing, const struct side *side)
{
	for (size_t i = 0; i < side->frames->function_count; i++) {
		const struct function *function = &side->frames->functions[i];
		const char *symbol = function->raw_name;
		uint32_t number;

		if (function->source_name != NULL &&
		    stands_for_original(symbol) &&
		    table_add(&pairing->source_names,
			(uint64_t[]){
			    hash_name(side, function, function->source_name)},
			&number))
			pairing->symbol_keys[number] =
			    hash_name(side, function, symbol);
	}
}

static uint32_t
name_of(struct pairing *pairing, const struct side *side, size_t index)
{
	const struct function *function = &side->frames->functions[index];
	uint64_t key = hash_name(side, function, function->raw_name);
	uint32_t number;

	for (size_t i = 0; function->kind == NO_CODE && i < DIVISIONS; i++) {
		const struct parts *parts = &side->frames->parts[i];

		if (index - parts->first_label < parts->count)
			key = parts->items[index - parts->first_label].key;
	}
	if (function->kind == INLINED_CODE &&
	    table_find(&pairing->source_names, &key, &number))
		key = pairing->symbol_keys[number];
	table_add(&pairing->names, &key, &number);
	return number;
}

static uint32_t
file_of(struct pairing *pairing, uint32_t name, const char *path)
{
	uint32_t number;

	table_add(&pairing->files,
	    (uint64_t[]){name, path == NULL ? 0 : hash_text(base_name(path))},
	    &number);
	return number;
}

static void
survey_names(struct pairing *pairing, size_t which)
{
	struct side *side = &pairing->sides[which];
	const size_t count = side->frames->function_count;
	struct table kinds = {.width = 2}, kinds_in_files = {.width = 2};

	side->names = allocate(count, sizeof(*side->names));
	side->files = allocate(count, sizeof(*side->files));
	for (size_t i = 0; i < count; i++) {
		const struct function *function = &side->frames->functions[i];
		const bool is_inlined = function->kind == INLINED_CODE;
		const uint32_t name = name_of(pairing, side, i);
		const uint32_t file = file_of(pairing, name, function->file);
		uint32_t number;

		side->names[i] = name;
		side->files[i] = file;
		pairing->file_facts[file].is_in[which] = true;
		pairing->name_facts[name].has_inlined_copy |= is_inlined;
		/* An inlined copy has its header's name, and others do not. */
		if (table_add(&kinds_in_files, (uint64_t[]){file, is_inlined},
			&number) &&
		    !table_add(&kinds, (uint64_t[]){name, is_inlined}, &number))
			pairing->name_facts[name].has_namesakes = true;
	}
	table_free(&kinds);
	table_free(&kinds_in_files);
}

/*
 * Namesakes pair by file.  Those whose file is in one run only may have been
 * renamed, and pair in order; or they may be the copies of one header's
 * function that the other run has inlined.
 */
static uint64_t
place_among_namesakes(struct pairing *pairing, size_t which, size_t function)
{
	const struct side *side = &pairing->sides[which];
	struct name *name = &pairing->name_facts[side->names[function]];
	struct file *file = &pairing->file_facts[side->files[function]];

	if (name->has_namesakes && file->is_in[0] && file->is_in[1])
		return ~(uint64_t)side->files[function];
	if (!name->has_namesakes || name->has_inlined_copy)
		return 0;
	if (file->lone_number == 0)
		file->lone_number = ++name->lone_files[which];
	return file->lone_number;
}

static void
number_pairs(struct pairing *pairing, size_t which)
{
	struct side *side = &pairing->sides[which];
	struct frames *frames = side->frames;

	frames->pairs = arena_allocate(
	    &frames->memory, frames->function_count, sizeof(*frames->pairs));
	for (size_t i = 0; i < frames->function_count; i++)
		table_add(&pairing->pairs,
		    (uint64_t[]){side->names[i],
			place_among_namesakes(pairing, which, i)},
		    &frames->pairs[i]);
	free(side->image_keys);
	free(side->names);
	free(side->files);
}

void
pair_functions(struct frames *now, struct frames *base)
{
	const size_t most = now->function_count + base->function_count;
	struct pairing pairing = {{{.frames = now}, {.frames = base}},
	    .source_names.width = 1, .names.width = 1, .files.width = 2,
	    .pairs.width = 2, .symbol_keys = allocate(most, sizeof(uint64_t)),
	    .name_facts = allocate(most, sizeof(struct name)),
	    .file_facts = allocate(most, sizeof(struct file))};

	pair_images(pairing.sides);
	for (size_t i = 0; i < SIDES; i++)
		learn_source_names(&pairing, &pairing.sides[i]);
	for (size_t i = 0; i < SIDES; i++)
		survey_names(&pairing, i);
	for (size_t i = 0; i < SIDES; i++)
		number_pairs(&pairing, i);
	now->pair_count = base->pair_count = pairing.pairs.count;
	table_free(&pairing.source_names);
	table_free(&pairing.names);
	table_free(&pairing.files);
	table_free(&pairing.pairs);
	free(pairing.symbol_keys);
	free(pairing.name_facts);
	free(pairing.file_facts);
}
