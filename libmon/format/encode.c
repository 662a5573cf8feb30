/* Writes the notes into the spare slots of a classic mon.out. */
#include <string.h>

#include "format/packed.h"
#include "format/support.h"

/* Writes the notes or, without slots, only counts their bytes. */
struct pen {
	uint8_t *slots;
	size_t word_size;
	size_t written;
};

typedef void put_fields(struct pen *, const struct mon_profile *, size_t);

static void
put_byte(struct pen *pen, uint8_t byte)
{
	if (pen->slots != NULL)
		pen->slots[mon_notes_offset(pen->written, pen->word_size)] =
		    byte;
	pen->written++;
}

static void
put_fixed(struct pen *pen, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++, value >>= 8)
		put_byte(pen, (uint8_t)value);
}

static void
put_number(struct pen *pen, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		put_byte(pen, (uint8_t)(value | 0x80));
	put_byte(pen, (uint8_t)value);
}

static void
put_string(struct pen *pen, const void *string, size_t size)
{
	put_number(pen, size);
	for (size_t i = 0; i < size; i++)
		put_byte(pen, ((const uint8_t *)string)[i]);
}

static void
put_place(struct pen *pen, struct mon_place place, uint64_t base)
{
	put_number(pen, place.image);
	put_number(pen, mon_fold_sign(place.address - base));
}

static void
put_run(struct pen *pen, const struct mon_profile *profile, size_t facts)
{
	put_number(pen, profile->classic.big_endian);
	put_number(pen, profile->classic.range.image);
	put_number(pen, profile->classic.slots);
	for (size_t i = 0; i < facts; i++)
		put_number(pen, profile->run[i]);
}

static void
put_image(struct pen *pen, const struct mon_profile *profile, size_t index)
{
	const struct mon_image *image = &profile->images[index];

	put_number(pen, image->flags);
	put_number(pen, image->low);
	put_number(pen, image->high);
	put_number(pen, image->bias);
	put_string(pen, image->id, image->id_size);
	put_string(pen, image->path, strlen(image->path));
}

static void
put_names(struct pen *pen, const struct mon_profile *profile, size_t index)
{
	const struct mon_bytes names = profile->images[index].names;

	put_number(pen, index + 1);
	put_string(pen, names.data, names.size);
}

static void
put_range(struct pen *pen, const struct mon_profile *profile, size_t index)
{
	put_number(pen, profile->ranges[index].image);
	put_number(pen, profile->ranges[index].low);
	put_number(pen, profile->ranges[index].high);
}

static void
put_thread(struct pen *pen, const struct mon_profile *profile, size_t index)
{
	const struct mon_thread *thread = &profile->threads[index];

	put_number(pen, thread->id);
	put_number(pen, thread->merged);
	put_string(pen, thread->name, strlen(thread->name));
	put_number(pen, thread->flags);
	put_number(pen, thread->process);
}

static void
put_process(struct pen *pen, const struct mon_profile *profile, size_t index)
{
	const struct mon_process *process = &profile->processes[index];

	put_number(pen, process->id);
	put_number(pen, process->merged);
	put_number(pen, process->started);
	put_number(pen, process->excess_ns);
	put_string(pen, process->name, strlen(process->name));
}

static size_t
count_imports(const struct mon_profile *profile)
{
	struct mon_arc_walk walk = {.profile = profile};
	const struct mon_arc *arc;
	size_t count = 0;

	while ((arc = mon_next_arc(&walk)) != NULL)
		count += arc->is_import;
	return count;
}

static void
put_some_arcs(struct pen *pen, const struct mon_profile *profile, size_t count,
    bool of_imports)
{
	struct mon_arc_walk walk = {.profile = profile};
	const struct mon_arc *arc;
	uint64_t previous = 0;

	put_number(pen, count);
	while (count > 0 && (arc = mon_next_arc(&walk)) != NULL) {
		if (arc->is_import != of_imports)
			continue;
		put_number(pen, arc->thread);
		put_place(pen, arc->callee, previous);
		put_place(pen, arc->site, arc->callee.address);
		put_number(pen, arc->calls);
		if (of_imports) {
			put_number(pen, arc->target.image);
			put_number(pen, arc->target.low);
			put_number(pen, arc->target.high - arc->target.low);
		}
		previous = arc->callee.address;
	}
}

static void
put_arcs(struct pen *pen, const struct mon_profile *profile, size_t count)
{
	put_some_arcs(pen, profile, count, false);
}

static void
put_imports(struct pen *pen, const struct mon_profile *profile, size_t count)
{
	put_some_arcs(pen, profile, count, true);
}

static void
put_contexts(struct pen *pen, const struct mon_profile *profile, size_t count)
{
	uint64_t previous = 0;

	put_number(pen, count);
	for (size_t i = 0; i < count; i++) {
		const struct mon_context *context = &profile->contexts[i];

		put_number(pen,
		    context->kind + (context->elided ? MON_NOTES_ELIDED : 0U));
		put_number(
		    pen, context->parent == 0 ? 0 : i + 1 - context->parent);
		put_number(pen, context->thread);
		put_place(pen, context->place, previous);
		if (context->kind == MON_ENTRY)
			put_place(pen, context->site, context->place.address);
		put_number(pen, context->count);
		put_number(pen, context->self_ns);
		previous = context->place.address;
	}
}

static void
put_waits(struct pen *pen, const struct mon_profile *profile, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		put_number(pen, profile->contexts[i].blocked_ns);
		put_number(pen, profile->contexts[i].queued_ns);
	}
}

static void
put_longest(struct pen *pen, const struct mon_profile *profile, size_t count)
{
	for (size_t i = 0; i < count; i++)
		put_number(pen, profile->contexts[i].longest_ns);
}

static void
put_record(struct pen *pen, enum mon_tag tag, put_fields *put,
    const struct mon_profile *profile, size_t argument)
{
	struct pen ruler = {0};

	put(&ruler, profile, argument);
	put_number(pen, tag);
	put_number(pen, ruler.written);
	if (pen->slots != NULL)
		put(pen, profile, argument);
	else
		pen->written += ruler.written;
}

static void
put_records(struct pen *pen, const struct mon_profile *profile, size_t imports)
{
	put_record(pen, MON_TAG_RUN, put_run, profile, MON_FACTS);
	for (size_t i = 0; i < profile->image_count; i++)
		put_record(pen, MON_TAG_IMAGE, put_image, profile, i);
	for (size_t i = 0; i < profile->range_count; i++)
		put_record(pen, MON_TAG_RANGE, put_range, profile, i);
	for (size_t i = 0; i < profile->process_count; i++)
		put_record(pen, MON_TAG_PROCESS, put_process, profile, i);
	for (size_t i = 0; i < profile->thread_count; i++)
		put_record(pen, MON_TAG_THREAD, put_thread, profile, i);
	put_record(pen, MON_TAG_ARCS, put_arcs, profile,
	    profile->arc_count + profile->packed_count - imports);
	if (imports > 0)
		put_record(pen, MON_TAG_IMPORTS, put_imports, profile, imports);
	put_record(pen, MON_TAG_CONTEXTS, put_contexts, profile,
	    profile->context_count);
	if ((profile->run[MON_FLAGS] & MON_WATCHED) != 0)
		put_record(pen, MON_TAG_WAITS, put_waits, profile,
		    profile->context_count);
	if ((profile->run[MON_FLAGS] & MON_HAS_LONGEST) != 0)
		put_record(pen, MON_TAG_LONGEST, put_longest, profile,
		    profile->context_count);
	for (size_t i = 0; i < profile->image_count; i++)
		if (profile->images[i].names.size > 0)
			put_record(pen, MON_TAG_NAMES, put_names, profile, i);
}

enum mon_status
mon_encode(const struct mon_profile *profile, struct mon_allocator *memory,
    struct mon_bytes *file)
{
	struct pen ruler = {0}, pen = {.word_size = profile->classic.word_size};
	const size_t imports = count_imports(profile);
	enum mon_status status;
	size_t notes_at;

	put_records(&ruler, profile, imports);
	status = mon_lay_out_classic(profile, 0,
	    MON_NOTES_HEADER_SIZE + ruler.written, memory, file, &notes_at);
	if (status != MON_OK)
		return status;

	pen.slots = file->data + notes_at;
	for (size_t i = 0; i < MON_MAGIC_SIZE; i++)
		put_byte(&pen, (uint8_t)MON_NOTES_MAGIC[i]);
	put_fixed(&pen, MON_NOTES_VERSION, sizeof(uint32_t));
	put_fixed(&pen, 0, sizeof(uint32_t));
	put_fixed(&pen, ruler.written, sizeof(uint64_t));
	put_fixed(&pen, file->size, sizeof(uint64_t));
	put_records(&pen, profile, imports);

	pen.written = MON_NOTES_CRC_AT;
	put_fixed(&pen, mon_crc32(0, file->data, file->size), sizeof(uint32_t));
	return MON_OK;
}
