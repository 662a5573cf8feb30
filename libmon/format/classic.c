/* Writes the part of mon.out that every historical prof reads. */
#include "format/packed.h"
#include "format/support.h"

#define TICK_NS UINT64_C(10000000)

enum {
	RECENT_KEYS = 509
};

struct column {
	struct mon_pair *pairs;
	size_t count;
	size_t *recent; /* by a key's remainder, where that key may be */
};

static bool
begin_column(struct column *column, size_t most, struct mon_allocator *memory)
{
	column->pairs = mon_take_array(memory, most, sizeof(*column->pairs));
	column->recent = mon_take_array(memory, RECENT_KEYS, sizeof(size_t));
	return column->pairs != NULL && column->recent != NULL;
}

/* Adds to a recent pair of the same key if there is one, to save memory. */
static void
add_pair(struct column *column, uint64_t key, uint64_t value)
{
	size_t *at = &column->recent[key % RECENT_KEYS];

	if (*at < column->count && column->pairs[*at].key == key) {
		column->pairs[*at].value =
		    mon_saturating_add(column->pairs[*at].value, value);
	} else {
		*at = column->count++;
		column->pairs[*at] = (struct mon_pair){key, value};
	}
}

static bool
is_classic(const struct mon_profile *profile, struct mon_place place)
{
	return place.image == profile->classic.range.image &&
	    mon_in_range(profile, place);
}

/* Sorts by key and adds up the values of each. */
static bool
add_up(struct column *column, struct mon_allocator *memory)
{
	struct mon_pair *pairs = column->pairs;
	struct mon_pair *spare =
	    mon_take_array(memory, column->count, sizeof(*spare));
	size_t kept = 0;

	if (spare == NULL)
		return false;
	mon_sort(pairs, spare, column->count);
	for (size_t i = 0; i < column->count; i++) {
		if (kept > 0 && pairs[kept - 1].key == pairs[i].key)
			pairs[kept - 1].value = mon_saturating_add(
			    pairs[kept - 1].value, pairs[i].value);
		else
			pairs[kept++] = pairs[i];
	}
	column->count = kept;
	return true;
}

static bool
list_calls(const struct mon_profile *profile, struct mon_allocator *memory,
    struct column *calls)
{
	const size_t plain = profile->arc_count;
	const size_t arcs =
	    plain + (profile->packed ? profile->packed->total_count : 0);

	if (!begin_column(calls, arcs + profile->context_count, memory))
		return false;
	for (size_t i = 0; i < arcs; i++) {
		const struct mon_arc *arc = i < plain ?
		    &profile->arcs[i] :
		    &profile->packed->totals[i - plain];

		if (arc->calls > 0 && !arc->is_import &&
		    is_classic(profile, arc->callee))
			add_pair(calls, arc->callee.address, arc->calls);
	}
	for (size_t i = 0; i < profile->context_count; i++) {
		const struct mon_context *context = &profile->contexts[i];

		/* System V's prof ignores a slot at a function's first byte. */
		if (context->kind == MON_ENTRY && context->count > 0 &&
		    is_classic(profile, context->place))
			add_pair(
			    calls, context->place.address + 1, context->count);
	}
	return add_up(calls, memory);
}

/*
 * A timed function's time goes to the first bucket that starts inside it,
 * unless buckets are so wide that this may be some other function's.
 */
static uint64_t
bucket_of(const struct mon_classic *classic, const struct mon_context *context)
{
	uint64_t size = classic->range.high - classic->range.low;
	uint64_t offset = context->place.address - classic->range.low;
	uint64_t bucket;

	if (context->kind == MON_ENTRY && size / classic->buckets <= 16)
		offset += (size - 1) / classic->buckets;
	bucket = mon_scale(offset, classic->buckets, size);
	return bucket < classic->buckets ? bucket : classic->buckets - 1;
}

static bool
list_times(const struct mon_profile *profile, struct mon_allocator *memory,
    struct column *times)
{
	const struct mon_classic *classic = &profile->classic;

	if (!begin_column(times, profile->context_count, memory))
		return false;
	for (size_t i = 0; i < profile->context_count; i++) {
		const struct mon_context *context = &profile->contexts[i];

		if (context->self_ns > 0 && classic->buckets > 0 &&
		    is_classic(profile, context->place) &&
		    classic->range.low <= context->place.address &&
		    context->place.address < classic->range.high)
			add_pair(times, bucket_of(classic, context),
			    context->self_ns);
	}
	return add_up(times, memory);
}

static uint8_t *
put_word(const struct mon_classic *classic, uint8_t *at, uint64_t value)
{
	mon_store(at, classic->word_size, classic->big_endian, value);
	return at + classic->word_size;
}

/* Buckets hold whole ticks; the rest is carried, to keep the total right. */
static void
put_buckets(uint8_t *buckets, bool big_endian, struct column times)
{
	uint64_t carried = TICK_NS / 2;

	for (size_t i = 0; i < times.count; i++) {
		uint64_t ns = mon_saturating_add(times.pairs[i].value, carried);
		uint64_t ticks = ns / TICK_NS;

		carried = ns % TICK_NS;
		mon_store(buckets + times.pairs[i].key * MON_BUCKET_SIZE,
		    MON_BUCKET_SIZE, big_endian,
		    ticks < UINT16_MAX ? ticks : UINT16_MAX);
	}
}

enum mon_status
mon_lay_out_classic(const struct mon_profile *profile, uint64_t bias,
    size_t notes_size, struct mon_allocator *memory, struct mon_bytes *file,
    size_t *notes_at)
{
	const struct mon_classic *classic = &profile->classic;
	const size_t word = classic->word_size;
	/* Historical readers take a count as signed. */
	const uint64_t most_calls = word == 4 ? INT32_MAX : INT64_MAX;
	struct column calls = {0}, times = {0};
	uint64_t slots, buckets_at, size;
	uint8_t *at;

	if (!list_calls(profile, memory, &calls) ||
	    !list_times(profile, memory, &times))
		return MON_NO_MEMORY;
	slots = calls.count;
	if (notes_size > 0)
		slots += 1 + (notes_size + word - 1) / word;
	if (slots < classic->slots)
		slots = classic->slots;
	if (slots > INT32_MAX || classic->buckets > INT32_MAX)
		return MON_NO_MEMORY;
	buckets_at = (MON_HEADER_WORDS + MON_SLOT_WORDS * slots) * word;
	size = buckets_at + classic->buckets * MON_BUCKET_SIZE;
	file->data = mon_take_array(memory, size, 1);
	file->size = (size_t)size;
	if (file->data == NULL)
		return MON_NO_MEMORY;

	at = put_word(classic, file->data, classic->range.low + bias);
	at = put_word(classic, at, classic->range.high + bias);
	at = put_word(classic, at, slots);
	for (size_t i = 0; i < calls.count; i++) {
		uint64_t count = calls.pairs[i].value;

		at = put_word(classic, at, calls.pairs[i].key + bias);
		at = put_word(
		    classic, at, count < most_calls ? count : most_calls);
	}
	*notes_at = (size_t)(at - file->data) + MON_SLOT_WORDS * word;
	put_buckets(file->data + buckets_at, classic->big_endian, times);
	return MON_OK;
}

enum mon_status
mon_encode_classic(const struct mon_profile *profile, uint64_t bias,
    struct mon_allocator *memory, struct mon_bytes *file)
{
	size_t notes_at;

	return mon_lay_out_classic(profile, bias, 0, memory, file, &notes_at);
}
