#include "symbols/saved.h"

#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "format/support.h"
#include "input/input.h"

struct saved_place {
	uint64_t address;
	const struct source_frame *frame;
};

struct saved_source {
	struct saved_place *places; /* in order of address */
	size_t place_count;
	uint64_t *partly_inlined;
	size_t partly_inlined_count;
};

/* After a fault every read gives 0, so callers check once, at the end. */
struct reader {
	struct mon_bytes rest;
	bool is_damaged;
	struct arena *arena;
	struct object *object;

	/* Of this block.  Item n is at [n], and number 0 stands for none. */
	const char **strings;
	const struct source_function **functions;
	const struct source_frame **frames;
	size_t string_count, function_count, frame_count;

	/* Of all the blocks, of which a sum has several. */
	struct saved_source source;
	struct table known;
	struct source_function **known_functions;
};

static uint64_t
damaged(struct reader *reader)
{
	reader->is_damaged = true;
	reader->rest.size = 0;
	return 0;
}

static uint64_t
get_number(struct reader *reader)
{
	uint64_t value;

	return mon_take_leb128(&reader->rest, &value) ? value : damaged(reader);
}

static size_t
get_at_most(struct reader *reader, size_t most)
{
	const uint64_t value = get_number(reader);

	return (size_t)(value <= most ? value : damaged(reader));
}

/* Each item takes at least a byte. */
static size_t
get_count(struct reader *reader)
{
	return get_at_most(reader, reader->rest.size);
}

static const char *
get_string(struct reader *reader)
{
	return reader->strings[get_at_most(reader, reader->string_count)];
}

static const char *
get_name(struct reader *reader)
{
	const char *name = get_string(reader);

	if (name == NULL)
		damaged(reader);
	return name == NULL ? "" : name;
}

static void
get_strings(struct reader *reader)
{
	struct mon_bytes *rest = &reader->rest;

	reader->string_count = get_count(reader);
	reader->strings = arena_allocate(
	    reader->arena, reader->string_count + 1, sizeof(const char *));
	for (size_t i = 1; i <= reader->string_count; i++) {
		uint8_t *end = memchr(rest->data, '\0', rest->size);

		if (end == NULL) {
			damaged(reader);
			return;
		}
		reader->strings[i] = (const char *)rest->data;
		rest->size -= (size_t)(end + 1 - rest->data);
		rest->data = end + 1;
	}
}

static void
get_symbols(struct reader *reader)
{
	struct symbol symbol = {.limit = UINT64_MAX};

	for (size_t left = get_count(reader); left > 0; left--) {
		const uint64_t flags = get_number(reader);

		symbol.binding = (flags & SAVED_STATIC) != 0 ? LOCAL : GLOBAL;
		symbol.is_stub = (flags & SAVED_STUB) != 0;
		symbol.is_runtime = (flags & SAVED_RUNTIME) != 0;
		symbol.name = get_name(reader);
		symbol.file = get_string(reader);
		symbol.address += get_number(reader);
		symbol.size = get_number(reader);
		add_symbol(reader->object, symbol);
	}
}

/* A function that several blocks name gets one record. */
static const struct source_function *
get_function(struct reader *reader)
{
	struct source_function function = {
	    .has_inlined_copy = (get_number(reader) & SAVED_INLINED_COPY) != 0};
	struct source_function *record;
	uint32_t number;

	function.name = get_name(reader);
	function.file = get_string(reader);
	function.line = (uint32_t)get_at_most(reader, UINT32_MAX);
	function.address = get_number(reader);
	if (!table_add(&reader->known,
		(uint64_t[]){hash_text(function.name),
		    function.file == NULL ? 0 : hash_text(function.file),
		    function.line},
		&number))
		return reader->known_functions[number];
	record = arena_allocate(reader->arena, 1, sizeof(*record));
	*record = function;
	reader->known_functions = make_room(
	    reader->known_functions, number, sizeof(struct source_function *));
	return reader->known_functions[number] = record;
}

static void
get_functions(struct reader *reader)
{
	reader->function_count = get_count(reader);
	reader->functions = arena_allocate(reader->arena,
	    reader->function_count + 1, sizeof(struct source_function *));
	for (size_t i = 1; i <= reader->function_count; i++)
		reader->functions[i] = get_function(reader);
}

/* An outer frame comes first, so there can be no loop. */
static void
get_frames(struct reader *reader)
{
	const size_t count = get_count(reader);
	struct source_frame *frames =
	    arena_allocate(reader->arena, count, sizeof(*frames));

	reader->frame_count = count;
	reader->frames = arena_allocate(
	    reader->arena, count + 1, sizeof(struct source_frame *));
	for (size_t i = 0; i < count; i++) {
		const size_t function =
		    get_at_most(reader, reader->function_count);
		struct source_frame *frame = &frames[i];

		frame->function = reader->functions[function];
		frame->file = get_string(reader);
		frame->line = (uint32_t)get_at_most(reader, UINT32_MAX);
		frame->outer = reader->frames[get_at_most(reader, i)];
		if (frame->outer != NULL && frame->function == NULL)
			damaged(reader);
		reader->frames[i + 1] = frame;
	}
}

static void
get_places(struct reader *reader)
{
	struct saved_source *source = &reader->source;
	struct saved_place place = {0};

	for (size_t left = get_count(reader); left > 0; left--) {
		place.address += get_number(reader);
		place.frame =
		    reader->frames[get_at_most(reader, reader->frame_count)];
		source->places = make_room(
		    source->places, source->place_count, sizeof(place));
		source->places[source->place_count++] = place;
	}
}

static void
get_partly_inlined(struct reader *reader)
{
	struct saved_source *source = &reader->source;

	for (size_t left = get_count(reader); left > 0; left--) {
		source->partly_inlined = make_room(source->partly_inlined,
		    source->partly_inlined_count, sizeof(uint64_t));
		source->partly_inlined[source->partly_inlined_count++] =
		    get_number(reader);
	}
}

/* What follows the known parts is for later versions. */
static void
get_block(struct reader *reader)
{
	const uint64_t flags = get_number(reader);

	reader->object->is_stripped &= (flags & SAVED_STRIPPED) != 0;
	reader->object->remarks |= (unsigned)flags & ~(unsigned)SAVED_STRIPPED;
	get_strings(reader);
	get_symbols(reader);
	get_functions(reader);
	get_frames(reader);
	get_places(reader);
	get_partly_inlined(reader);
}

static const struct saved_source *
keep_source(struct saved_source source, struct arena *arena)
{
	struct saved_source *kept =
	    arena_copy(arena, &source, 1, sizeof(source));

	kept->places = move_to_arena(
	    arena, source.places, source.place_count, sizeof(*source.places));
	kept->partly_inlined = move_to_arena(arena, source.partly_inlined,
	    source.partly_inlined_count, sizeof(uint64_t));
	qsort(kept->places, kept->place_count, sizeof(*kept->places),
	    compare_keys);
	return kept;
}

bool
read_saved(
    const struct mon_image *image, struct arena *arena, struct object *object)
{
	struct reader reader = {
	    .arena = arena, .object = object, .known.width = 3};
	struct mon_bytes blocks = image->names;

	*object = (struct object){.path = image->path,
	    .is_stripped = true,
	    .code_low = image->low,
	    .code_high = image->high};
	while (!reader.is_damaged && take_block(&blocks, &reader.rest))
		get_block(&reader);
	object->names_seen = object->symbol_count;
	object->saved = keep_source(reader.source, arena);
	table_free(&reader.known);
	free(reader.known_functions);
	if (!reader.is_damaged && blocks.size == 0)
		return true;
	free(object->symbols);
	*object = (struct object){0};
	return false;
}

void
look_up_saved(const struct saved_source *saved,
    const struct source_query *query, struct arena *arena,
    struct source_answer *answer)
{
	*answer =
	    (struct source_answer){.frames = arena_allocate(arena, query->count,
				       sizeof(struct source_frame *)),
		.partly_inlined = saved->partly_inlined,
		.partly_inlined_count =
		    query->wants_survey ? saved->partly_inlined_count : 0};
	for (size_t i = 0; i < query->count; i++) {
		const struct saved_place *place =
		    bsearch(&(struct saved_place){query->addresses[i], NULL},
			saved->places, saved->place_count, sizeof(*place),
			compare_keys);

		if (place != NULL)
			answer->frames[i] = place->frame;
	}
}
