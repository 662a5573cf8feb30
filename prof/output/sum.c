/* Writes the sum of the profiles in the format that they came in. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "format/support.h"
#include "input/gmon.h"
#include "output/output.h"
#include "system/system.h"

/* A count too large for its field is written in pieces, up to so many. */
enum {
	MOST_PIECES = 1 << 20
};

struct draft {
	const struct layout *layout;
	struct mon_bytes bytes;
	size_t capacity;
};

static uint8_t *
extend(struct draft *draft, size_t size)
{
	struct mon_bytes *bytes = &draft->bytes;

	if (bytes->data == NULL || size > draft->capacity - bytes->size) {
		draft->capacity = 2 * draft->capacity + size;
		bytes->data = resize(bytes->data, draft->capacity, 1);
	}
	bytes->size += size;
	return memset(bytes->data + bytes->size - size, 0, size);
}

static void
put(struct draft *draft, uint64_t value, size_t size)
{
	mon_store(extend(draft, size), size, draft->layout->big_endian, value);
}

/* Takes as much from *left as a field can hold. */
static uint64_t
piece_of(uint64_t *left, uint64_t most)
{
	const uint64_t piece = *left < most ? *left : most;

	*left -= piece;
	return piece;
}

/* Each round holds what the rounds before it could not.  True if more is left.
 */
static bool
put_buckets(
    struct draft *draft, const struct histogram *histogram, uint64_t round)
{
	bool has_more = false;

	for (size_t i = 0; i < histogram->count; i++) {
		uint64_t left = histogram->ticks[i];

		piece_of(&left, round * UINT16_MAX);
		put(draft, piece_of(&left, UINT16_MAX), MON_BUCKET_SIZE);
		has_more |= left > 0;
	}
	return has_more;
}

/* The last slot is empty, since BSD's prof reads no count otherwise. */
static bool
draft_classic(struct draft *draft, const struct profile *profile)
{
	const struct layout *layout = profile->layout;
	const size_t word = layout->word_size;
	const uint64_t most = layout->count_size == 4 ? INT32_MAX : INT64_MAX;
	uint64_t slots = 1;

	put(draft, profile->histograms->low, word);
	put(draft, profile->histograms->high, word);
	put(draft, 0, word);
	for (size_t i = 0; i < profile->mon.arc_count; i++) {
		const struct mon_arc *arc = &profile->mon.arcs[i];

		for (uint64_t left = arc->calls; left > 0; slots++) {
			put(draft, arc->callee.address, word);
			store_count(layout, extend(draft, layout->count_size),
			    piece_of(&left, most));
		}
	}
	extend(draft, slot_size(layout));
	mon_store(
	    draft->bytes.data + 2 * word, word, layout->big_endian, slots);
	return (word > 2 || slots <= UINT16_MAX) &&
	    !put_buckets(draft, profile->histograms, 0);
}

static void
put_gmon_histogram(
    struct draft *draft, const struct histogram *histogram, double hz)
{
	const size_t word = draft->layout->word_size;
	uint64_t round = 0;

	do {
		put(draft, GMON_HISTOGRAM, 1);
		put(draft, histogram->low, word);
		put(draft, histogram->high, word);
		put(draft, histogram->count, sizeof(uint32_t));
		put(draft, (uint64_t)(hz + 0.5), sizeof(uint32_t));
		memcpy(extend(draft, GMON_UNIT_SIZE),
		    "seconds\0\0\0\0\0\0\0\0s", GMON_UNIT_SIZE);
	} while (put_buckets(draft, histogram, round++));
}

/* GNU's form, whose readers add up records that repeat. */
static bool
draft_gmon(struct draft *draft, const struct profile *profile)
{
	const size_t word = profile->layout->word_size;
	size_t extra_pieces = 0;

	memcpy(extend(draft, GMON_MAGIC_SIZE), GMON_MAGIC, GMON_MAGIC_SIZE);
	put(draft, GMON_VERSION, sizeof(uint32_t));
	extend(draft, GMON_HEADER_SIZE - draft->bytes.size);
	for (size_t i = 0; i < profile->histogram_count; i++)
		put_gmon_histogram(draft, &profile->histograms[i], profile->hz);
	for (size_t i = 0; i < profile->mon.arc_count; i++) {
		const struct mon_arc *arc = &profile->mon.arcs[i];

		for (uint64_t left = arc->calls; left > 0;) {
			put(draft, GMON_ARC, 1);
			put(draft, arc->site.address, word);
			put(draft, arc->callee.address, word);
			put(draft, piece_of(&left, UINT32_MAX),
			    sizeof(uint32_t));
			if (left > 0 && ++extra_pieces > MOST_PIECES)
				return false;
		}
	}
	return true;
}

bool
write_sum(const struct report *report, const struct options *options)
{
	const struct profile *profile = &report->profile;
	const char *path = options->sum;
	struct draft draft = {.layout = profile->layout};
	struct arena memory = {0};
	struct mon_bytes file;
	bool written;

	if (file_exists(path) && !is_regular_file(path))
		return refuse(
		    "%s: not a regular file, so the sum cannot replace "
		    "it",
		    path);
	if (is_same_file(path, report->program))
		return refuse("%s: the sum would replace the symbols; choose "
			      "another name",
		    path);
	if (profile->origin == FROM_NOTES) {
		written = mon_encode(&profile->mon, arena_allocator(&memory),
			      &file) == MON_OK;
	} else {
		written = profile->origin == FROM_GMON ?
		    draft_gmon(&draft, profile) :
		    draft_classic(&draft, profile);
		file = draft.bytes;
	}
	if (!written)
		set_refusal(
		    "%s: the sum is too large for this kind of profile; "
		    "keep the profiles apart and name them all",
		    path);
	else if (!replace_file(path, file))
		written = refuse("%s: %s", path, strerror(errno));
	free(draft.bytes.data);
	arena_free(&memory);
	return written;
}
