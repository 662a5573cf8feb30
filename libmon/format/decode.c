/* Finds the notes in a mon.out and reads them. */
#include <string.h>

#include "format/support.h"

/* After a fault every read gives 0, so callers check once, at the end. */
struct cursor {
	const uint8_t *slots;
	size_t word_size;
	size_t at, end;
	enum mon_status status;
	struct mon_allocator *memory;
	struct mon_profile *profile;
};

enum {
	LEAST_ENTRY_SIZE = 6 /* of an arc or a context */
};

static uint64_t
damaged(struct cursor *cursor)
{
	if (cursor->status == MON_OK)
		cursor->status = MON_DAMAGED;
	cursor->at = cursor->end;
	return 0;
}

static uint8_t
get_byte(struct cursor *cursor)
{
	if (cursor->at >= cursor->end)
		return (uint8_t)damaged(cursor);
	return cursor->slots[mon_notes_offset(cursor->at++, cursor->word_size)];
}

static uint64_t
get_fixed(struct cursor *cursor, size_t size)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value |= (uint64_t)get_byte(cursor) << 8 * i;
	return value;
}

static uint64_t
get_number(struct cursor *cursor)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint8_t byte = get_byte(cursor);

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	return damaged(cursor);
}

static uint32_t
get_below(struct cursor *cursor, uint64_t limit)
{
	uint64_t value = get_number(cursor);

	return (uint32_t)(value < limit && value <= UINT32_MAX ?
		value :
		damaged(cursor));
}

/* The number of things that follow, each of at least the given size. */
static size_t
get_count(struct cursor *cursor, size_t size)
{
	uint64_t count = get_number(cursor);

	return (size_t)(count <= (cursor->end - cursor->at) / size ?
		count :
		damaged(cursor));
}

static void *
take(struct cursor *cursor, size_t count, size_t size)
{
	void *array = mon_take_array(cursor->memory, count, size);

	if (array == NULL)
		cursor->status = MON_NO_MEMORY;
	return array;
}

/* A NUL follows the copy. */
static struct mon_bytes
get_string(struct cursor *cursor)
{
	size_t size = get_count(cursor, 1);
	uint8_t *data = take(cursor, size + 1, 1);

	for (size_t i = 0; data != NULL && i < size; i++)
		data[i] = get_byte(cursor);
	return (struct mon_bytes){data, size};
}

static const char *
get_text(struct cursor *cursor)
{
	return (const char *)get_string(cursor).data;
}

static struct mon_place
get_place(struct cursor *cursor, uint64_t base)
{
	uint32_t image = get_below(cursor, cursor->profile->image_count + 1);

	return (struct mon_place){
	    image, base + mon_unfold_sign(get_number(cursor))};
}

static void
get_run(struct cursor *cursor)
{
	struct mon_profile *profile = cursor->profile;

	profile->classic.big_endian = get_below(cursor, 2) != 0;
	profile->classic.range.image = get_below(cursor, UINT32_MAX);
	profile->classic.slots = get_below(cursor, INT32_MAX);
	for (size_t i = 0; i < MON_FACTS && cursor->at < cursor->end; i++)
		profile->run[i] = get_number(cursor);
}

static void
get_image(struct cursor *cursor, struct mon_image *image)
{
	image->flags = get_below(cursor, UINT64_MAX);
	image->low = get_number(cursor);
	image->high = get_number(cursor);
	image->bias = get_number(cursor);
	image->id_size = get_below(cursor, MON_ID_MAX + 1);
	for (size_t i = 0; i < image->id_size; i++)
		image->id[i] = get_byte(cursor);
	image->path = get_text(cursor);
}

static void
get_names(struct cursor *cursor)
{
	struct mon_profile *profile = cursor->profile;
	uint32_t image = get_below(cursor, profile->image_count + 1);

	if (image == 0)
		damaged(cursor);
	else
		profile->images[image - 1].names = get_string(cursor);
}

static void
get_range(struct cursor *cursor, struct mon_range *range)
{
	range->image = get_below(cursor, cursor->profile->image_count + 1);
	range->low = get_number(cursor);
	range->high = get_number(cursor);
}

static void
get_thread(struct cursor *cursor, struct mon_thread *thread)
{
	const size_t processes = cursor->profile->process_count;

	thread->id = get_number(cursor);
	thread->merged = get_number(cursor);
	thread->name = get_text(cursor);
	if (cursor->at == cursor->end)
		return;
	thread->flags = get_below(cursor, UINT64_MAX);
	thread->process = get_below(cursor, processes > 0 ? processes : 1);
}

static void
get_process(struct cursor *cursor, struct mon_process *process)
{
	process->id = get_number(cursor);
	process->merged = get_number(cursor);
	process->started = get_number(cursor);
	process->excess_ns = get_number(cursor);
	process->name = get_text(cursor);
}

static void
get_arcs(struct cursor *cursor, bool of_imports)
{
	struct mon_profile *profile = cursor->profile;
	uint64_t previous = 0;

	for (size_t left = get_count(cursor, LEAST_ENTRY_SIZE); left > 0;
	     left--) {
		struct mon_arc *arc = &profile->arcs[profile->arc_count++];

		arc->thread = get_below(cursor, profile->thread_count);
		arc->callee = get_place(cursor, previous);
		arc->site = get_place(cursor, arc->callee.address);
		arc->calls = get_number(cursor);
		if ((arc->is_import = of_imports)) {
			get_range(cursor, &arc->target);
			arc->target.high = mon_saturating_add(
			    arc->target.low, arc->target.high);
		}
		previous = arc->callee.address;
	}
}

static void
get_contexts(struct cursor *cursor)
{
	struct mon_profile *profile = cursor->profile;
	uint64_t previous = 0;

	for (size_t left = get_count(cursor, LEAST_ENTRY_SIZE); left > 0;
	     left--) {
		struct mon_context *context =
		    &profile->contexts[profile->context_count++];
		uint32_t kind = get_below(cursor, UINT8_MAX);
		uint32_t back = get_below(cursor, profile->context_count);

		context->elided = (kind & MON_NOTES_ELIDED) != 0;
		context->kind = (uint8_t)(kind & ~(uint32_t)MON_NOTES_ELIDED);
		if (context->kind < MON_PC || context->kind > MON_ENTRY)
			damaged(cursor);
		if (back > 0)
			context->parent =
			    (uint32_t)profile->context_count - back;
		context->thread = get_below(cursor, profile->thread_count);
		context->place = get_place(cursor, previous);
		if (context->kind == MON_ENTRY)
			context->site =
			    get_place(cursor, context->place.address);
		context->count = get_number(cursor);
		context->self_ns = get_number(cursor);
		previous = context->place.address;
	}
}

static void
get_waits(struct cursor *cursor)
{
	const struct mon_profile *profile = cursor->profile;

	for (size_t i = 0;
	     i < profile->context_count && cursor->status == MON_OK; i++) {
		profile->contexts[i].blocked_ns = get_number(cursor);
		profile->contexts[i].queued_ns = get_number(cursor);
	}
}

static void
get_longest(struct cursor *cursor)
{
	struct mon_profile *profile = cursor->profile;

	profile->run[MON_FLAGS] |= MON_HAS_LONGEST;
	for (size_t i = 0;
	     i < profile->context_count && cursor->status == MON_OK; i++)
		profile->contexts[i].longest_ns = get_number(cursor);
}

/* Steps over a record, and gives a cursor for its fields. */
static uint64_t
next_record(struct cursor *records, struct cursor *fields)
{
	uint64_t tag = get_number(records);
	size_t size = get_count(records, 1);

	*fields = *records;
	records->at += size;
	fields->end = records->at;
	return tag;
}

static enum mon_status
make_room(struct cursor records)
{
	struct mon_profile *profile = records.profile;
	size_t counts[MON_TAG_PROCESS + 1] = {0};
	struct cursor fields;

	while (records.at < records.end) {
		uint64_t tag = next_record(&records, &fields);

		if (tag == MON_TAG_IMPORTS)
			tag = MON_TAG_ARCS;
		if (tag == MON_TAG_ARCS || tag == MON_TAG_CONTEXTS)
			counts[tag] += get_count(&fields, LEAST_ENTRY_SIZE);
		else if (tag <= MON_TAG_PROCESS)
			counts[tag]++;
	}
	if (records.status != MON_OK || counts[MON_TAG_RUN] != 1 ||
	    counts[MON_TAG_IMAGE] == 0)
		return MON_DAMAGED;
	profile->images =
	    take(&records, counts[MON_TAG_IMAGE], sizeof(*profile->images));
	profile->ranges =
	    take(&records, counts[MON_TAG_RANGE], sizeof(*profile->ranges));
	profile->processes = take(
	    &records, counts[MON_TAG_PROCESS], sizeof(*profile->processes));
	profile->threads =
	    take(&records, counts[MON_TAG_THREAD], sizeof(*profile->threads));
	profile->arcs =
	    take(&records, counts[MON_TAG_ARCS], sizeof(*profile->arcs));
	profile->contexts = take(
	    &records, counts[MON_TAG_CONTEXTS], sizeof(*profile->contexts));
	return records.status;
}

static enum mon_status
get_records(struct cursor records)
{
	struct mon_profile *profile = records.profile;
	struct cursor fields = {.status = make_room(records)};

	while (fields.status == MON_OK && records.at < records.end) {
		switch (next_record(&records, &fields)) {
		case MON_TAG_RUN:
			get_run(&fields);
			break;
		case MON_TAG_IMAGE:
			get_image(
			    &fields, &profile->images[profile->image_count++]);
			break;
		case MON_TAG_RANGE:
			get_range(
			    &fields, &profile->ranges[profile->range_count++]);
			break;
		case MON_TAG_THREAD:
			get_thread(&fields,
			    &profile->threads[profile->thread_count++]);
			break;
		case MON_TAG_ARCS:
			get_arcs(&fields, false);
			break;
		case MON_TAG_IMPORTS:
			get_arcs(&fields, true);
			break;
		case MON_TAG_LONGEST:
			get_longest(&fields);
			break;
		case MON_TAG_CONTEXTS:
			get_contexts(&fields);
			break;
		case MON_TAG_NAMES:
			get_names(&fields);
			break;
		case MON_TAG_PROCESS:
			get_process(&fields,
			    &profile->processes[profile->process_count++]);
			break;
		case MON_TAG_WAITS:
			get_waits(&fields);
			break;
		default:
			break;
		}
	}
	return fields.status;
}

static bool
find_notes_of_width(struct mon_bytes file, size_t word, struct cursor *cursor)
{
	const size_t slot = MON_SLOT_WORDS * word;
	size_t at = MON_HEADER_WORDS * word;

	while (at + slot <= file.size &&
	    mon_load(file.data + at + word, word, false) != 0)
		at += slot;
	at += slot;
	if (at > file.size)
		return false;
	cursor->slots = file.data + at;
	cursor->word_size = word;
	cursor->at = 0;
	cursor->end = (file.size - at) / slot * word;
	cursor->status = MON_OK;
	return get_fixed(cursor, MON_MAGIC_SIZE) ==
	    mon_load((const uint8_t *)MON_NOTES_MAGIC, MON_MAGIC_SIZE, false);
}

/* Leaves the cursor after the magic number, if the file has one. */
static bool
find_notes(struct mon_bytes file, struct cursor *cursor)
{
	return find_notes_of_width(file, sizeof(uint64_t), cursor) ||
	    find_notes_of_width(file, sizeof(uint32_t), cursor);
}

static uint32_t
checksum(struct mon_bytes file, const struct cursor *cursor)
{
	const uint8_t zero[sizeof(uint32_t)] = {0};
	size_t before = (size_t)(cursor->slots - file.data) +
	    mon_notes_offset(MON_NOTES_CRC_AT, cursor->word_size);
	size_t after = before + sizeof(zero);
	uint32_t crc = mon_crc32(0, file.data, before);

	crc = mon_crc32(crc, zero, sizeof(zero));
	return mon_crc32(crc, file.data + after, file.size - after);
}

static enum mon_status
get_classic(struct mon_bytes file, size_t word, struct mon_profile *profile)
{
	struct mon_classic *classic = &profile->classic;
	size_t body = file.size - MON_HEADER_WORDS * word;
	uint64_t slots =
	    mon_load(file.data + 2 * word, word, classic->big_endian);

	if (slots > body / (MON_SLOT_WORDS * word) || classic->slots > slots ||
	    classic->range.image > profile->image_count)
		return MON_DAMAGED;
	classic->word_size = (uint32_t)word;
	classic->range.low = mon_load(file.data, word, classic->big_endian);
	classic->range.high =
	    mon_load(file.data + word, word, classic->big_endian);
	classic->buckets =
	    (body - slots * MON_SLOT_WORDS * word) / MON_BUCKET_SIZE;
	return MON_OK;
}

enum mon_status
mon_decode(struct mon_bytes file, struct mon_allocator *memory,
    struct mon_profile *profile)
{
	struct cursor cursor = {.memory = memory, .profile = profile};
	uint64_t version, crc, size, file_size;
	enum mon_status status;

	memset(profile, 0, sizeof(*profile));
	if (!find_notes(file, &cursor))
		return MON_ABSENT;
	version = get_fixed(&cursor, sizeof(uint32_t));
	crc = get_fixed(&cursor, sizeof(uint32_t));
	size = get_fixed(&cursor, sizeof(uint64_t));
	file_size = get_fixed(&cursor, sizeof(uint64_t));
	if (cursor.status != MON_OK || file.size < file_size)
		return MON_CUT;
	if (file.size > file_size || crc != checksum(file, &cursor) ||
	    size > cursor.end - cursor.at)
		return MON_DAMAGED;
	if (version > MON_NOTES_VERSION)
		return MON_TOO_NEW;
	cursor.end = cursor.at + (size_t)size;
	status = get_records(cursor);
	return status != MON_OK ? status :
				  get_classic(file, cursor.word_size, profile);
}

/* Every writer puts the run's record first. */
enum mon_status
mon_decode_facts(struct mon_bytes file, uint64_t run[MON_FACTS])
{
	struct mon_profile profile = {0};
	struct cursor cursor = {.profile = &profile}, fields;

	if (!find_notes(file, &cursor))
		return MON_ABSENT;
	if (get_fixed(&cursor, sizeof(uint32_t)) > MON_NOTES_VERSION)
		return MON_TOO_NEW;
	cursor.at = MON_NOTES_HEADER_SIZE;
	if (cursor.at >= cursor.end)
		return MON_CUT;
	if (next_record(&cursor, &fields) != MON_TAG_RUN)
		return MON_DAMAGED;
	get_run(&fields);
	memcpy(run, profile.run, sizeof(profile.run));
	return fields.status;
}
