/*
 * Finds whether a listing is in octal, decimal or hexadecimal.  Its digits may
 * rule some out.  Of the rest, choose the one that puts the most symbols next
 * to the profile's counted addresses and the ends of its range.
 */
#include <stdlib.h>

#include "format/support.h"
#include "symbols/object.h"

enum {
	LONGEST_PROLOGUE = 96,
	ROUNDING = 16, /* of a range's ends by start-up code */
	ARCS_TO_TRY = 1000
};

/* Symbols' addresses, in an order that is the same in every radix. */
struct addresses {
	struct mon_pair *pairs;
	size_t count;
};

static uint64_t
in_radix(uint64_t digits, unsigned radix)
{
	uint64_t value = 0;

	if (radix == 16 || digits == UINT64_MAX)
		return digits;
	for (int shift = 60; shift >= 0; shift -= 4)
		value = value * radix + (digits >> shift & 0xf);
	return value;
}

/* From the last symbol that is not above an address; UINT64_MAX if none. */
static uint64_t
distance_to(struct addresses symbols, unsigned radix, uint64_t address)
{
	size_t low = 0, high = symbols.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (in_radix(symbols.pairs[middle].key, radix) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low == 0 ? UINT64_MAX :
			  address - in_radix(symbols.pairs[low - 1].key, radix);
}

static size_t
score_radix(
    struct addresses symbols, unsigned radix, const struct mon_profile *mon)
{
	const struct mon_image *program = mon->images;
	const uint64_t low = program->low, high = program->high;
	size_t points = 0;

	for (size_t i = 0; i < mon->arc_count && i < ARCS_TO_TRY; i++)
		points += mon->arcs[i].callee.image == PROGRAM_IMAGE &&
		    distance_to(symbols, radix, mon->arcs[i].callee.address) <=
			LONGEST_PROLOGUE;
	points += distance_to(symbols, radix, high) <= high - low;
	points += distance_to(symbols, radix, high) < ROUNDING;
	points += distance_to(symbols, radix, low) == 0;
	return points;
}

static unsigned
best_radix(const struct object *object, const struct mon_profile *mon)
{
	const unsigned radixes[] = {object->usual_radix, 16, 10, 8};
	const size_t count = object->symbol_count;
	struct addresses symbols = {
	    allocate(count, 2 * sizeof(struct mon_pair)), count};
	unsigned best = 0;
	size_t most = 0;

	for (size_t i = 0; i < count; i++)
		symbols.pairs[i].key = object->symbols[i].address;
	mon_sort(symbols.pairs, symbols.pairs + count, count);
	for (size_t i = 0; i < COUNT_OF(radixes); i++) {
		size_t points;

		if (radixes[i] < object->least_radix)
			continue;
		points = score_radix(symbols, radixes[i], mon);
		if (best == 0 || points > most) {
			best = radixes[i];
			most = points;
		}
	}
	free(symbols.pairs);
	return best;
}

void
settle_radix(struct object *object, const struct mon_profile *mon)
{
	unsigned radix;

	if (object->is_binary || object->least_radix > 10)
		return;
	radix = best_radix(object, mon);
	for (size_t i = 0; i < object->symbol_count; i++) {
		struct symbol *symbol = &object->symbols[i];

		symbol->address = in_radix(symbol->address, radix);
		symbol->size = in_radix(symbol->size, radix);
		symbol->limit = in_radix(symbol->limit, radix);
	}
	for (size_t i = 0; i < COUNT_OF(object->ends.addresses); i++) {
		object->starts.addresses[i] =
		    in_radix(object->starts.addresses[i], radix);
		object->ends.addresses[i] =
		    in_radix(object->ends.addresses[i], radix);
	}
	object->code_low = in_radix(object->code_low, radix);
	object->code_high = in_radix(object->code_high, radix);
}
