/* GNU's gmon.out: a header, and then tagged records without padding. */
#include <ctype.h>
#include <string.h>

#include "format/support.h"
#include "input/gmon.h"
#include "input/unnoted.h"

enum {
	INT_SIZE = 4,
	MOST_HISTOGRAMS = 256, /* that differ in range */
	WHOLE_SCORE = 100
};

struct record {
	uint8_t tag;
	uint64_t first, second; /* low and high, or caller and callee */
	uint64_t count;		/* of buckets, calls or blocks */
	uint64_t hz;
	const uint8_t *unit, *buckets;
};

struct cursor {
	struct mon_bytes rest;
	const struct layout *layout;
	bool is_cut;
};

/* NULL at the end of the file. */
static const uint8_t *
take_bytes(struct cursor *cursor, uint64_t size)
{
	const uint8_t *bytes = cursor->rest.data;

	if (size > cursor->rest.size) {
		cursor->is_cut = true;
		return NULL;
	}
	cursor->rest.data += size;
	cursor->rest.size -= (size_t)size;
	return bytes;
}

static uint64_t
take_number(struct cursor *cursor, size_t size)
{
	const uint8_t *bytes = take_bytes(cursor, size);

	return bytes == NULL ?
	    0 :
	    mon_load(bytes, size, cursor->layout->big_endian);
}

static struct record
take_record(struct cursor *cursor)
{
	const size_t word = cursor->layout->word_size;
	struct record record = {.tag = (uint8_t)take_number(cursor, 1)};

	if (record.tag == GMON_HISTOGRAM || record.tag == GMON_ARC) {
		record.first = take_number(cursor, word);
		record.second = take_number(cursor, word);
	}
	record.count = take_number(cursor, INT_SIZE);
	if (record.tag == GMON_HISTOGRAM) {
		record.hz = take_number(cursor, INT_SIZE);
		record.unit = take_bytes(cursor, GMON_UNIT_SIZE);
		record.buckets =
		    take_bytes(cursor, record.count * MON_BUCKET_SIZE);
	}
	if (record.tag == GMON_BLOCKS)
		take_bytes(cursor, record.count * 2 * word);
	return record;
}

static struct cursor
first_record(struct mon_bytes file, const struct layout *layout)
{
	struct cursor cursor = {file, layout, false};

	take_bytes(&cursor, GMON_HEADER_SIZE);
	return cursor;
}

/* Histograms of one range and size add up; true if this is the first such. */
static bool
is_new_shape(
    struct table *shapes, const struct record *record, uint32_t *number)
{
	return table_add(shapes,
	    (uint64_t[]){record->first, record->second, record->count}, number);
}

struct fit
fit_of_gnu_gmon(struct mon_bytes file, const struct layout *layout)
{
	struct cursor cursor = first_record(file, layout);
	struct fit fit = {FITS, 0};
	struct table shapes = {.width = 3};
	uint64_t hz = 0;
	uint32_t number;

	if (layout->word_size < INT_SIZE ||
	    file.size < GMON_MAGIC_SIZE + INT_SIZE ||
	    memcmp(file.data, GMON_MAGIC, GMON_MAGIC_SIZE) != 0 ||
	    mon_load(file.data + GMON_MAGIC_SIZE, INT_SIZE,
		layout->big_endian) != GMON_VERSION)
		return (struct fit){NO_FIT, 0};
	while (fit.verdict == FITS && !cursor.is_cut && cursor.rest.size > 0) {
		const struct record record = take_record(&cursor);

		if (record.tag > GMON_BLOCKS)
			fit.verdict = FITS_BUT_DAMAGED;
		if (record.tag != GMON_HISTOGRAM)
			continue;
		is_new_shape(&shapes, &record, &number);
		if (record.first > record.second ||
		    (!cursor.is_cut && hz != 0 && record.hz != hz) ||
		    shapes.count > MOST_HISTOGRAMS)
			fit.verdict = FITS_BUT_DAMAGED;
		else if (hz == 0)
			fit.score = score_range(
			    record.first, record.second, record.count);
		hz = record.hz;
	}
	table_free(&shapes);
	/* Every writer emits a histogram, so a bare header means a cut file. */
	if (fit.verdict == FITS &&
	    (cursor.is_cut || file.size == GMON_HEADER_SIZE))
		fit.verdict = FITS_BUT_CUT;
	if (fit.verdict == FITS)
		fit.score += WHOLE_SCORE;
	return fit;
}

/* Writers pad the name with zeros or spaces, and spell seconds as they like. */
static void
take_unit(const uint8_t *field, struct profile *profile)
{
	static const char *const seconds[] = {
	    "seconds", "second", "secs", "sec", "s"};
	char *unit = profile->unit;
	size_t length = 0;

	for (; length < GMON_UNIT_SIZE - 1 && isprint(field[length]); length++)
		unit[length] = (char)tolower(field[length]);
	while (length > 0 && unit[length - 1] == ' ')
		length--;
	unit[length] = '\0';
	for (size_t i = 0; i < COUNT_OF(seconds); i++)
		if (strcmp(unit, seconds[i]) == 0)
			unit[0] = '\0';
}

void
read_gnu_gmon(struct mon_bytes file, struct profile *profile)
{
	struct cursor cursor = first_record(file, profile->layout);
	struct table shapes = {.width = 3};
	size_t arc_count = 0;

	while (cursor.rest.size > 0)
		arc_count += take_record(&cursor).tag == GMON_ARC;
	profile->mon.arcs = arena_allocate(
	    &profile->memory, arc_count, sizeof(*profile->mon.arcs));
	profile->histograms = arena_allocate(
	    &profile->memory, MOST_HISTOGRAMS, sizeof(*profile->histograms));
	for (cursor = first_record(file, profile->layout);
	     cursor.rest.size > 0;) {
		const struct record record = take_record(&cursor);
		uint32_t number;

		if (record.tag == GMON_ARC)
			append_arc(
			    profile, record.first, record.second, record.count);
		if (record.tag != GMON_HISTOGRAM)
			continue;
		if (is_new_shape(&shapes, &record, &number))
			append_histogram(profile, record.first, record.second,
			    (size_t)record.count);
		add_buckets(profile->layout, record.buckets,
		    &profile->histograms[number]);
		if (record.hz > 0)
			profile->hz = (double)record.hz;
		if (record.unit != NULL)
			take_unit(record.unit, profile);
	}
	table_free(&shapes);
}
