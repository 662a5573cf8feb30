/* pprof's profile.proto, in a gzip file as its readers expect. */
#include <stdlib.h>
#include <string.h>

#include "output/draft.h"
#include "output/output.h"

/* The numbers of the fields, by message. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_STARTED_NS = 9,
	PROFILE_DURATION_NS = 10,
	PROFILE_DEFAULT_TYPE = 14,
	TYPE_NAME = 1,
	TYPE_UNIT = 2,
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE = 2,
	SAMPLE_LABEL = 3,
	LABEL_KEY = 1,
	LABEL_TEXT = 2,
	ANY_ID = 1,
	MAPPING_PATH = 5,
	MAPPING_HAS_FUNCTIONS = 7,
	LOCATION_MAPPING = 2,
	LOCATION_LINE = 4,
	LINE_FUNCTION = 1,
	LINE_NUMBER = 2,
	FUNCTION_NAME = 2,
	FUNCTION_FILE = 4
};

enum {
	WIRE_NUMBER = 0,
	WIRE_BYTES = 2,
	LARGEST_STORED_BLOCK = 65535
};

struct encoder {
	const struct report *report;
	struct draft profile;
	struct table locations, functions;
	uint64_t string_count;
	struct arena labels;
};

/* pprof's fields are signed, so a larger value is clamped. */
static void
put_number(struct draft *to, uint64_t field, uint64_t value)
{
	put_leb128(to, field << 3 | WIRE_NUMBER);
	put_leb128(to, value < INT64_MAX ? value : INT64_MAX);
}

static void
put_bytes(struct draft *to, uint64_t field, const void *bytes, size_t size)
{
	put_leb128(to, field << 3 | WIRE_BYTES);
	put_leb128(to, size);
	put_raw(to, bytes, size);
}

/* This frees the message. */
static void
put_message(struct draft *to, uint64_t field, struct draft *message)
{
	put_bytes(to, field, message->bytes.data, message->bytes.size);
	free(message->bytes.data);
}

/* Returns its index. */
static uint64_t
add_string(struct encoder *encoder, const char *text)
{
	text = printable(text, &encoder->labels);
	put_bytes(&encoder->profile, PROFILE_STRING, text, strlen(text));
	return encoder->string_count++;
}

/* Returns the index of its name. */
static uint64_t
add_type(struct encoder *encoder, const char *name, const char *unit)
{
	const uint64_t index = add_string(encoder, name);
	struct draft type = {0};

	put_number(&type, TYPE_NAME, index);
	put_number(&type, TYPE_UNIT, add_string(encoder, unit));
	put_message(&encoder->profile, PROFILE_SAMPLE_TYPE, &type);
	return index;
}

/*
 * Adds a mapping for each image, the program first. has_functions tells pprof
 * not to look for the files and their symbols.
 */
static void
add_mappings(struct encoder *encoder)
{
	const struct report *report = encoder->report;

	for (size_t i = 1; i <= report->profile->mon.image_count; i++) {
		struct draft mapping = {0};

		put_number(&mapping, ANY_ID, i);
		put_number(&mapping, MAPPING_PATH,
		    add_string(encoder, report->images[i].name));
		put_number(&mapping, MAPPING_HAS_FUNCTIONS, true);
		put_message(&encoder->profile, PROFILE_MAPPING, &mapping);
	}
}

/* The system_name field is omitted, or pprof would demangle the name again. */
static uint64_t
function_id(struct encoder *encoder, uint32_t index, uint32_t position)
{
	const struct report *report = encoder->report;
	const uint64_t key =
	    (uint64_t)index << 32 | file_number_at(report->frames, position);
	struct draft function = {0};
	uint32_t number;

	if (!table_add(&encoder->functions, &key, &number))
		return number + 1;
	put_number(&function, ANY_ID, number + 1);
	put_number(&function, FUNCTION_NAME,
	    add_string(encoder,
		label_for(report->frames, &report->functions[index], false,
		    &encoder->labels)));
	put_number(&function, FUNCTION_FILE,
	    add_string(encoder, file_at(report->frames, position)));
	put_message(&encoder->profile, PROFILE_FUNCTION, &function);
	return number + 1;
}

static void
put_line(struct encoder *encoder, struct draft *location, uint32_t function,
    uint32_t position)
{
	struct draft line = {0};

	put_number(
	    &line, LINE_FUNCTION, function_id(encoder, function, position));
	put_number(
	    &line, LINE_NUMBER, line_at(encoder->report->frames, position));
	put_message(location, LOCATION_LINE, &line);
}

/*
 * pprof shows inlining through locations: one location lists a frame and the
 * frames that it was inlined into.  This moves *at past the frames that it
 * uses.
 */
static uint64_t
location_id(struct encoder *encoder, const struct stack *stacks, uint32_t *at)
{
	const struct report *report = encoder->report;
	const uint32_t top = *at,
		       image = report->functions[stacks[top].function].image;
	struct draft location = {0};
	uint64_t key[] = {0, 0}; /* the frames so far, and one more */
	uint32_t number;
	bool is_new, is_inlined;

	do {
		const struct stack *stack = &stacks[*at];

		*at = stack->parent;
		is_inlined =
		    report->functions[stack->function].kind == INLINED_CODE &&
		    *at != EMPTY_STACK;
		key[0] = key[0] << 1 | is_inlined;
		key[1] = (uint64_t)stack->function << 32 | stack->position;
		is_new = table_add(&encoder->locations, key, &number);
		key[0] = (uint64_t)number + 1;
	} while (is_inlined);
	if (!is_new)
		return key[0];
	put_number(&location, ANY_ID, key[0]);
	put_number(&location, LOCATION_MAPPING, image);
	for (uint32_t i = top; i != *at; i = stacks[i].parent)
		put_line(
		    encoder, &location, stacks[i].function, stacks[i].position);
	put_message(&encoder->profile, PROFILE_LOCATION, &location);
	return key[0];
}

static void
end_sample(struct encoder *encoder, struct draft *sample, uint64_t samples,
    uint64_t calls, uint64_t ns)
{
	put_number(sample, SAMPLE_VALUE, samples);
	put_number(sample, SAMPLE_VALUE, calls);
	put_number(sample, SAMPLE_VALUE, ns);
	put_message(&encoder->profile, PROFILE_SAMPLE, sample);
}

/* pprof shows it with -tags, and selects by it with -tagfocus. */
static void
mark_as_partial(struct encoder *encoder, struct draft *sample)
{
	struct draft label = {0};

	put_number(&label, LABEL_KEY, add_string(encoder, "count"));
	put_number(&label, LABEL_TEXT, add_string(encoder, "partial"));
	put_message(sample, SAMPLE_LABEL, &label);
}

/* Calls are not counted by stack, so each count is a sample of one frame. */
static void
add_samples(struct encoder *encoder)
{
	const struct report *report = encoder->report;
	const struct stack *stacks = report->stacks.items;

	for (uint32_t leaf = 1; leaf < report->stacks.count; leaf++) {
		struct draft sample = {0};

		if (stacks[leaf].self_ns == 0)
			continue;
		for (uint32_t at = leaf; at != EMPTY_STACK;)
			put_number(&sample, SAMPLE_LOCATION,
			    location_id(encoder, stacks, &at));
		end_sample(encoder, &sample, stacks[leaf].samples, 0,
		    stacks[leaf].self_ns);
	}
	for (size_t i = 0; i < report->lines.row_count; i++) {
		const struct line_row *row = &report->lines.rows[i];
		const struct stack alone[] = {{0},
		    {.function = row->function, .position = row->position}};
		struct draft sample = {0};
		uint32_t at = 1;

		if (row->calls == 0 || !is_shown(report, row->function))
			continue;
		put_number(
		    &sample, SAMPLE_LOCATION, location_id(encoder, alone, &at));
		if (has_partial_count(report, row->function))
			mark_as_partial(encoder, &sample);
		end_sample(encoder, &sample, 0, row->calls, 0);
	}
}

static void
put_little_endian(uint64_t value, size_t size, FILE *to)
{
	uint8_t bytes[sizeof(value)];

	mon_store(bytes, size, false, value);
	fwrite(bytes, 1, size, to);
}

/* RFC 1952, around RFC 1951's blocks that are stored without compression. */
static void
put_gzip(struct mon_bytes contents, FILE *to)
{
	static const uint8_t header[] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff};

	fwrite(header, 1, sizeof(header), to);
	for (size_t done = 0, size; done < contents.size; done += size) {
		size = contents.size - done;
		if (size > LARGEST_STORED_BLOCK)
			size = LARGEST_STORED_BLOCK;
		putc(done + size == contents.size, to);
		put_little_endian(size, 2, to);
		put_little_endian(~size, 2, to);
		fwrite(contents.data + done, 1, size, to);
	}
	put_little_endian(mon_crc32(0, contents.data, contents.size), 4, to);
	put_little_endian(contents.size, 4, to);
}

void
write_pprof(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	const uint64_t *run = report->profile->mon.run;
	struct encoder encoder = {
	    report, .locations.width = 2, .functions.width = 1};
	uint64_t time_type;

	(void)options;
	(void)advice;
	add_string(&encoder, "");
	add_type(&encoder, "samples", "count");
	add_type(&encoder, "calls", "count");
	time_type = add_type(
	    &encoder, is_elapsed(report) ? "wall" : "cpu", "nanoseconds");
	put_number(&encoder.profile, PROFILE_DEFAULT_TYPE, time_type);
	put_number(&encoder.profile, PROFILE_STARTED_NS, run[MON_STARTED]);
	put_number(&encoder.profile, PROFILE_DURATION_NS, run[MON_WALL_NS]);
	add_mappings(&encoder);
	add_samples(&encoder);
	put_gzip(encoder.profile.bytes, to);
	free(encoder.profile.bytes.data);
	table_free(&encoder.locations);
	table_free(&encoder.functions);
	arena_free(&encoder.labels);
}
