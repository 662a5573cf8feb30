/* Encodes an image's names and lines, as mon.out(5) specifies. */
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "format/support.h"
#include "input/input.h"
#include "output/draft.h"
#include "output/save.h"
#include "symbols/saved.h"

/* A block's parts, in their order.  Each is a count and that many items. */
enum part {
	STRINGS,
	SYMBOLS,
	FUNCTIONS,
	FRAMES,
	PLACES,
	PARTLY_INLINED,
	PARTS
};

struct encoder {
	struct draft parts[PARTS];
	size_t counts[PARTS];
	struct table strings, functions, frames;
};

static void
put_item(struct encoder *encoder, enum part part, const uint64_t *fields,
    size_t count)
{
	for (size_t i = 0; i < count; i++)
		put_leb128(&encoder->parts[part], fields[i]);
	encoder->counts[part]++;
}

/* Strings, functions and frames are numbered from 1, and NULL is 0. */
static uint64_t
string_number(struct encoder *encoder, const char *text)
{
	uint32_t number;

	if (text == NULL)
		return 0;
	if (table_add(
		&encoder->strings, (uint64_t[]){hash_text(text)}, &number)) {
		put_raw(&encoder->parts[STRINGS], text, strlen(text) + 1);
		encoder->counts[STRINGS]++;
	}
	return number + 1;
}

static uint64_t
function_number(struct encoder *encoder, const struct source_function *function)
{
	uint32_t number;

	if (function == NULL)
		return 0;
	if (table_add(&encoder->functions, (uint64_t[]){(uintptr_t)function},
		&number)) {
		const uint64_t name = string_number(encoder, function->name);
		const uint64_t fields[] = {
		    function->has_inlined_copy ? SAVED_INLINED_COPY : 0, name,
		    string_number(encoder, function->file), function->line,
		    function->address};

		put_item(encoder, FUNCTIONS, fields, COUNT_OF(fields));
	}
	return number + 1;
}

static uint64_t
frame_number(
    struct encoder *encoder, const struct source_frame *frame, uint64_t outer)
{
	const uint64_t function = function_number(encoder, frame->function);
	const uint64_t fields[] = {
	    function, string_number(encoder, frame->file), frame->line, outer};
	uint32_t number;

	if (table_add(&encoder->frames, fields, &number))
		put_item(encoder, FRAMES, fields, COUNT_OF(fields));
	return number + 1;
}

/* Puts a list from its outermost frame in, and numbers the innermost. */
static uint64_t
put_frames(struct encoder *encoder, const struct source_frame *frame)
{
	struct source_frame *list = NULL;
	uint64_t number = 0;
	size_t count = 0;

	for (; frame != NULL; frame = frame->outer) {
		list = make_room(list, count, sizeof(*list));
		list[count++] = *frame;
	}
	while (count > 0)
		number = frame_number(encoder, &list[--count], number);
	free(list);
	return number;
}

/* As in a symbol table, a MARK has no size, and its function's covers it. */
static uint64_t
size_of(const struct kept_names *names, size_t index)
{
	const struct function *functions = names->functions;
	size_t last = index;

	if (functions[index].kind == MARKED_CODE)
		return 0;
	while (last + 1 < names->function_count &&
	    functions[last + 1].kind == MARKED_CODE)
		last++;
	return functions[last].end - functions[index].address;
}

static void
put_symbols(struct encoder *encoder, const struct kept_names *names)
{
	uint64_t previous = 0;

	for (size_t i = 0; i < names->function_count; i++) {
		const struct function *function = &names->functions[i];
		uint64_t fields[5] = {
		    (function->is_static ? SAVED_STATIC : 0U) |
		    (function->is_stub ? SAVED_STUB : 0U) |
		    (function->is_runtime ? SAVED_RUNTIME : 0U)};

		if (!names->is_kept[i])
			continue;
		fields[1] = string_number(encoder, function->name);
		fields[2] = string_number(encoder, function->file);
		fields[3] = function->address - previous;
		fields[4] = size_of(names, i);
		put_item(encoder, SYMBOLS, fields, COUNT_OF(fields));
		previous = function->address;
	}
}

static void
put_source(struct encoder *encoder, const struct kept_names *names,
    struct advice *advice)
{
	const struct object *object = names->object;
	const struct source_query query = {.object = object,
	    .addresses = names->addresses,
	    .count = names->address_count,
	    .wants_survey = names->has_counts};
	struct source_answer answer;
	struct arena memory = {0};
	struct refusal why;
	uint64_t previous = 0;

	if (query.count == 0 ||
	    (object->saved == NULL && object->debug_path == NULL))
		return;
	if (object->saved != NULL)
		look_up_saved(object->saved, &query, &memory, &answer);
	else if (!look_up_source(&query, &memory, &answer, advice, &why))
		advise_once(advice, "its lines are not saved: %s", why.text);
	for (size_t i = 0; i < query.count; i++) {
		const uint64_t fields[] = {query.addresses[i] - previous,
		    put_frames(encoder, answer.frames[i])};

		if (answer.frames[i] == NULL)
			continue;
		put_item(encoder, PLACES, fields, COUNT_OF(fields));
		previous = query.addresses[i];
	}
	for (size_t i = 0; i < answer.partly_inlined_count; i++)
		put_item(encoder, PARTLY_INLINED, &answer.partly_inlined[i], 1);
	arena_free(&memory);
}

struct mon_bytes
encode_names(const struct kept_names *names, struct advice *advice)
{
	struct encoder encoder = {
	    .strings.width = 1, .functions.width = 1, .frames.width = 4};
	struct draft block = {0};

	put_symbols(&encoder, names);
	put_source(&encoder, names, advice);

	extend(&block, BLOCK_HEADER_SIZE);
	put_leb128(&block,
	    (names->object->is_stripped ? SAVED_STRIPPED : 0U) |
		names->object->remarks);
	for (size_t i = 0; i < PARTS; i++) {
		const struct mon_bytes part = encoder.parts[i].bytes;

		put_leb128(&block, encoder.counts[i]);
		put_raw(&block, part.data, part.size);
		free(part.data);
	}
	mon_store(block.bytes.data, BLOCK_HEADER_SIZE, false,
	    block.bytes.size - BLOCK_HEADER_SIZE);
	table_free(&encoder.strings);
	table_free(&encoder.functions);
	table_free(&encoder.frames);
	return block.bytes;
}
