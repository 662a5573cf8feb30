/* Decides which name stands for each address, and how far its code goes. */
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "symbols/symbols.h"

#define MARK_PREFIX "M."

/* Symbols are not stored in order of address, so prefetch this many ahead. */
enum {
	LOOK_AHEAD = 16
};

static bool
is_mark(const struct symbol *symbol)
{
	return symbol->binding == LOCAL && symbol->size == 0 &&
	    symbol->name[0] == MARK_PREFIX[0] &&
	    symbol->name[1] == MARK_PREFIX[1];
}

/* The compiler may copy a mark, and each copy has a number. */
static const char *
name_of_mark(const char *label, struct arena *arena)
{
	const char *name = label + strlen(MARK_PREFIX);

	return arena_printf(
	    arena, MARK_PREFIX "%.*s", (int)strcspn(name, "."), name);
}

/* Of two names for one address, whether a programmer would write the first. */
static bool
is_better_name(const struct symbol *one, const struct symbol *other)
{
	const size_t hidden = strspn(one->name, "_");
	const size_t other_hidden = strspn(other->name, "_");

	if (one->is_label != other->is_label)
		return other->is_label;
	if ((one->binding == LOCAL) != (other->binding == LOCAL))
		return other->binding == LOCAL;
	if (hidden != other_hidden)
		return hidden < other_hidden;
	if (one->binding != other->binding)
		return one->binding == GLOBAL;
	if (strlen(one->name) != strlen(other->name))
		return strlen(one->name) < strlen(other->name);
	return strcmp(one->name, other->name) < 0;
}

/* The state of cut_code(), which divides an image's code among its symbols. */
struct cutter {
	struct symbols *symbols;
	uint32_t image;
	struct function *last; /* NULL at first */
	bool last_is_sized;
};

static void
begin_code(struct cutter *cutter, struct function function)
{
	uint32_t index;

	if (cutter->last != NULL && cutter->last->end > function.address)
		cutter->last->end = function.address;
	/* A mark that was moved up a byte may have no code left. */
	if (cutter->last != NULL && cutter->last->address == function.address)
		cutter->symbols->function_count--;
	function.image = cutter->image;
	index = add_function(&cutter->symbols->functions,
	    &cutter->symbols->function_count, function);
	cutter->last = &cutter->symbols->functions[index];
}

static void
begin_function(
    struct cutter *cutter, const struct symbol *symbol, uint64_t size)
{
	const uint64_t end = mon_saturating_add(symbol->address, size);

	/* A label without a size inside a function does not start a new one. */
	if (size == 0 && cutter->last_is_sized &&
	    symbol->address < cutter->last->end)
		return;
	begin_code(cutter,
	    (struct function){.name = symbol->name,
		.file = symbol->file,
		.address = symbol->address,
		.end = size > 0 && end < symbol->limit ? end : symbol->limit,
		.kind = NAMED_CODE,
		.is_static = symbol->binding == LOCAL,
		.is_weak = symbol->binding == WEAK,
		.is_runtime = symbol->is_runtime,
		.is_stub = symbol->is_stub});
	cutter->last_is_sized = size > 0;
}

/*
 * Starts a MARK's row.  If the mark is at the first byte of a function or of
 * another mark, start it one byte later, so that the other keeps its row.
 */
static void
begin_mark(struct cutter *cutter, const struct symbol *symbol)
{
	uint64_t address = symbol->address;

	if (cutter->last == NULL || address >= cutter->last->end)
		return;
	if (address <= cutter->last->address)
		address = cutter->last->address + 1;
	if (address < cutter->last->end)
		begin_code(cutter,
		    (struct function){.name = name_of_mark(symbol->name,
					  &cutter->symbols->memory),
			.file = symbol->file,
			.address = address,
			.end = cutter->last->end,
			.kind = MARKED_CODE,
			.is_static = true});
}

/* Starts a function, a mark or both, given all the symbols of one address. */
static void
cut_at(struct cutter *cutter, const struct symbol *symbols,
    const struct mon_pair *pairs, size_t count)
{
	const struct symbol *best = NULL, *mark = NULL;
	uint64_t size = 0;

	for (size_t i = 0; i < count; i++) {
		const struct symbol *symbol = &symbols[pairs[i].value];

		if (is_mark(symbol))
			mark = symbol;
		else if (best == NULL || is_better_name(symbol, best))
			best = symbol;
		if (symbol->size > size)
			size = symbol->size;
	}
	if (best != NULL)
		begin_function(cutter, best, size);
	if (mark != NULL)
		begin_mark(cutter, mark);
}

void
cut_code(struct symbols *symbols, const struct object *object, uint32_t image)
{
	const size_t count = object->symbol_count;
	struct mon_pair *pairs = allocate(count, 2 * sizeof(*pairs));
	struct cutter cutter = {.symbols = symbols, .image = image};

	for (size_t i = 0; i < count; i++)
		pairs[i] = (struct mon_pair){object->symbols[i].address, i};
	mon_sort(pairs, pairs + count, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && pairs[end].key == pairs[first].key)
			end++;
		if (end + LOOK_AHEAD < count)
			__builtin_prefetch(
			    &object->symbols[pairs[end + LOOK_AHEAD].value]);
		cut_at(&cutter, object->symbols, pairs + first, end - first);
	}
	free(pairs);
}
