/*
 * A count that only grows can be copied at any time.  But when a thread ends,
 * the runtime moves its counts: out of its areas, and then into a packed chunk
 * or the shared row.  A copy made meanwhile could have them twice, or not at
 * all.  So the start of each chunk is read before and after the copy, to see
 * which threads were not steady.
 *
 * If one of those is older than the snapshot, the copy is made again; each ends
 * only once, so this comes to an end however fast threads come and go.  A
 * younger one is just left out of the copy.
 */
#include "input/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "format/live.h"
#include "input/input.h"
#include "system/system.h"

enum {
	/* A process that is stopped or killed may never finish a move. */
	MOST_PAUSES = 2000,
	PAUSE_NS = 1000000
};

/* The start of a chunk, in this machine's byte order. */
struct head {
	uint64_t offset, type, size;
	uint64_t thread; /* whose counts it holds, or MON_LIVE_NO_THREAD */
	bool has_claims; /* of an area */
};

struct row {
	uint64_t offset, id;
	bool is_used, has_ended;
};

struct survey {
	struct head *heads;
	struct row *rows;
	size_t head_count, row_count;
	uint64_t started, size;
};

struct copier {
	const struct live_source *source;
	bool is_swapped;
	struct survey first, last; /* before any copy; after the last one */
	struct survey before, after;

	/*
	 * One of the first two.  A survey is not instantaneous, so it may show
	 * a move as done, and yet lack the chunk that took the counts.  Hence
	 * a thread must have been steady since an earlier one.
	 */
	const struct survey *baseline;
	struct mon_bytes copy;
	bool *is_unsteady; /* of each row in before */
};

static bool
read_at(
    const struct live_source *source, uint64_t offset, void *to, uint64_t size)
{
	if (source->mappings == NULL)
		return seek_to(source->stream, offset) &&
		    fread(to, 1, (size_t)size, source->stream) == size;
	for (size_t i = 0; size > 0 && i < source->mapping_count; i++) {
		const struct live_mapping *mapping = &source->mappings[i];
		const uint64_t skipped = offset - mapping->offset;
		uint64_t part = mapping->size - skipped;

		if (skipped >= mapping->size)
			continue;
		part = part < size ? part : size;
		if (!seek_to(source->stream, mapping->address + skipped) ||
		    fread(to, 1, (size_t)part, source->stream) != part)
			return false;
		to = (uint8_t *)to + part;
		offset += part;
		size -= part;
	}
	return size == 0;
}

static uint64_t
word(bool is_swapped, uint64_t stored)
{
	return is_swapped ? __builtin_bswap64(stored) : stored;
}

/* All but the ranges. */
static bool
read_header(const struct live_source *source, struct mon_live_header *header,
    bool *is_swapped)
{
	if (!read_at(
		source, 0, header, offsetof(struct mon_live_header, ranges)))
		return false;
	*is_swapped = header->byte_order != MON_LIVE_BYTE_ORDER;
	return memcmp(header->magic, MON_LIVE_MAGIC, MON_MAGIC_SIZE) == 0;
}

bool
read_live_facts(const struct live_source *source, uint64_t run[MON_FACTS])
{
	struct mon_live_header header;
	bool is_swapped;

	if (!read_header(source, &header, &is_swapped))
		return false;
	for (size_t i = 0; i < MON_FACTS; i++)
		run[i] = word(is_swapped, header.run[i]);
	return true;
}

static bool
survey_chunk(const struct copier *copier, struct survey *survey)
{
	const bool is_swapped = copier->is_swapped;
	struct head head = {survey->size, .thread = MON_LIVE_NO_THREAD};
	struct mon_live_thread thread;
	struct mon_live_area area;
	uint64_t callee = 0;

	if (!read_at(copier->source, head.offset, &thread, sizeof(thread)))
		return false;
	memcpy(&area, &thread, sizeof(area));
	head.type = word(is_swapped, thread.chunk.type);
	head.size = word(is_swapped, thread.chunk.size);
	/* All these kinds of chunk begin with the thread. */
	if (head.type == MON_LIVE_ARCS || head.type == MON_LIVE_PACKED ||
	    head.type == MON_LIVE_AREA)
		head.thread = word(is_swapped, area.thread);
	/* The first claim is the last to be freed. */
	if (head.type == MON_LIVE_AREA && area.claim_count != 0 &&
	    !read_at(copier->source, head.offset + sizeof(area), &callee,
		sizeof(callee)))
		return false;
	head.has_claims = callee != 0;
	survey->heads =
	    make_room(survey->heads, survey->head_count, sizeof(head));
	survey->heads[survey->head_count++] = head;
	if (head.type == MON_LIVE_THREAD) {
		survey->rows = make_room(
		    survey->rows, survey->row_count, sizeof(struct row));
		survey->rows[survey->row_count++] = (struct row){head.offset,
		    word(is_swapped, thread.id), thread.merged != 0,
		    (word(is_swapped, thread.flags) & MON_THREAD_ENDED) != 0};
	}
	survey->size += head.size;
	return head.size != 0 && head.size % MON_LIVE_ALIGN == 0 &&
	    head.size <= PROFILE_LIMIT && survey->size <= PROFILE_LIMIT;
}

static void
free_survey(struct survey *survey)
{
	free(survey->heads);
	free(survey->rows);
}

static bool
take_survey(struct copier *copier, struct survey *survey)
{
	struct mon_live_header header;

	free_survey(survey);
	*survey = (struct survey){.size = sizeof(header)};
	if (!read_header(copier->source, &header, &copier->is_swapped))
		return false;
	survey->started = header.run[MON_STARTED];
	while (survey->size < word(copier->is_swapped, header.used))
		if (!survey_chunk(copier, survey))
			return false;
	return true;
}

/* Padding may be a hole, which reading through a process would fill. */
static bool
copy_chunk(struct copier *copier, const struct head *head, bool is_wanted)
{
	uint8_t *to = copier->copy.data + head->offset;

	if (is_wanted && head->type != MON_LIVE_PADDING)
		return read_at(copier->source, head->offset, to, head->size);
	*(struct mon_live_chunk *)to =
	    (struct mon_live_chunk){word(copier->is_swapped, MON_LIVE_PADDING),
		word(copier->is_swapped, head->size)};
	return true;
}

/* Of the chunks that come meanwhile, older ones may refer to the images. */
static bool
make_copy(struct copier *copier)
{
	const struct survey *before = &copier->before, *after = &copier->after;
	struct mon_bytes *copy = &copier->copy;
	bool is_read = true;

	copy->data = resize(copy->data, (size_t)before->size, 1);
	for (size_t i = 0; is_read && i < before->head_count; i++)
		is_read = copy_chunk(copier, &before->heads[i], true);
	if (!is_read ||
	    !read_at(copier->source, 0, copy->data,
		sizeof(struct mon_live_header)) ||
	    !take_survey(copier, &copier->after) ||
	    after->size < before->size ||
	    after->row_count < before->row_count ||
	    after->head_count < before->head_count)
		return false;
	copy->size = (size_t)after->size;
	copy->data = resize(copy->data, copy->size, 1);
	for (size_t i = before->head_count; is_read && i < after->head_count;
	     i++)
		is_read = copy_chunk(copier, &after->heads[i],
		    after->heads[i].type == MON_LIVE_IMAGE);
	((struct mon_live_header *)copy->data)->used =
	    word(copier->is_swapped, after->size);
	return is_read;
}

static bool
is_same_thread(const struct row *one, const struct row *other)
{
	return one->is_used && other->is_used && one->id == other->id;
}

static bool
is_old(const struct copier *copier, size_t row)
{
	return row < copier->first.row_count &&
	    row < copier->baseline->row_count &&
	    is_same_thread(
		&copier->first.rows[row], &copier->baseline->rows[row]);
}

/* A young thread that has ended may be in the middle of its move. */
static bool
is_steady(const struct copier *copier, size_t row)
{
	const struct row *now = &copier->after.rows[row], *then;

	if (now->id == 0) /* the shared row */
		return true;
	if (row >= copier->baseline->row_count)
		return false;
	then = &copier->baseline->rows[row];
	return is_same_thread(then, now) && then->has_ended == now->has_ended &&
	    (!then->has_ended || is_old(copier, row));
}

static void
mark_unsteady(struct copier *copier, uint64_t row)
{
	if (row < copier->before.row_count)
		copier->is_unsteady[row] = true;
}

/* Marks the unsteady threads, and drops the chunks that changed hands. */
static void
find_changes(struct copier *copier)
{
	const struct survey *before = &copier->before, *after = &copier->after;

	for (size_t i = 0; i < before->row_count; i++)
		copier->is_unsteady[i] = !is_steady(copier, i);
	for (size_t i = 0; i < before->head_count; i++) {
		const struct head *head = &before->heads[i];

		if (head->thread == after->heads[i].thread)
			continue;
		mark_unsteady(copier, head->thread);
		copy_chunk(copier, head, false);
	}
	for (size_t i = before->head_count; i < after->head_count; i++)
		if (after->heads[i].type == MON_LIVE_PACKED)
			mark_unsteady(copier, after->heads[i].thread);
}

/* A table is given up just before its packed chunk shows, and then cleared. */
static bool
is_being_packed(const struct copier *copier, const struct head *head)
{
	const struct mon_live_arcs *table =
	    (void *)(copier->copy.data + head->offset);
	const size_t count = ((size_t)head->size - sizeof(*table)) /
	    sizeof(struct mon_live_cell);

	if (head->type != MON_LIVE_ARCS || head->thread != MON_LIVE_NO_THREAD ||
	    word(copier->is_swapped, table->chunk.type) != MON_LIVE_ARCS)
		return false;
	for (size_t i = 0; i < count; i++)
		if (table->cells[i].calls != 0)
			return true;
	return false;
}

/* Whether an old thread had ended before the copy, but its counts not moved. */
static bool
has_unfinished_move(const struct copier *copier)
{
	const struct survey *baseline = copier->baseline;

	for (size_t i = MON_KEPT_THREADS; i < baseline->row_count; i++)
		if (baseline->rows[i].has_ended && is_old(copier, i))
			return true;
	for (size_t i = 0; i < baseline->head_count; i++) {
		const struct head *head = &baseline->heads[i];

		if (head->has_claims && head->thread < baseline->row_count &&
		    baseline->rows[head->thread].has_ended &&
		    is_old(copier, (size_t)head->thread))
			return true;
	}
	for (size_t i = 0; i < copier->before.head_count; i++)
		if (is_being_packed(copier, &copier->before.heads[i]))
			return true;
	return false;
}

/* Leaves out the young threads that are unsteady.  False for an old one. */
static bool
drop_unsteady(struct copier *copier)
{
	const struct survey *before = &copier->before;
	bool is_whole = before->started == copier->after.started;

	copier->is_unsteady = allocate(before->row_count, sizeof(bool));
	find_changes(copier);
	for (size_t i = 0; i < before->row_count; i++) {
		struct mon_live_thread *row =
		    (void *)(copier->copy.data + before->rows[i].offset);

		if (!copier->is_unsteady[i])
			continue;
		is_whole &= !is_old(copier, i);
		row->merged = 0;
	}
	free(copier->is_unsteady);
	return is_whole;
}

bool
take_snapshot(
    const struct live_source *source, struct mon_bytes *copy, uint64_t *date)
{
	struct copier copier = {.source = source, .baseline = &copier.first};
	bool is_read = take_survey(&copier, &copier.first);

	for (int pauses = 0; is_read; copier.baseline = &copier.last) {
		is_read = take_survey(&copier, &copier.before);
		*date = date_ns();
		is_read = is_read && make_copy(&copier);
		if (is_read && drop_unsteady(&copier)) {
			if (!has_unfinished_move(&copier) ||
			    pauses++ == MOST_PAUSES)
				break;
			pause_for(PAUSE_NS);
		}
		free_survey(&copier.last);
		copier.last = copier.after;
		copier.after = (struct survey){0};
	}
	free_survey(&copier.last);
	free_survey(&copier.first);
	free_survey(&copier.before);
	free_survey(&copier.after);
	if (is_read)
		*copy = copier.copy;
	else
		free(copier.copy.data);
	return is_read;
}
