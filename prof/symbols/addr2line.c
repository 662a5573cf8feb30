/* Finds source lines with addr2line, one process for each image. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"
#include "symbols/filter.h"

struct lookup {
	struct report *report;
	struct table files, positions;
};

static uint32_t
position_for(struct lookup *lookup, const char *path, uint32_t line)
{
	struct lines *lines = &lookup->report->lines;
	struct position position = {.line = line};
	uint32_t number;

	if (table_add(
		&lookup->files, (uint64_t[]){hash_text(path)}, &position.file))
		append_string(&lines->files,
		    arena_printf(&lookup->report->memory, "%s", path));
	if (table_add(&lookup->positions,
		(uint64_t[]){(uint64_t)position.file << 32 | line}, &number)) {
		lines->positions = make_room(
		    lines->positions, lines->position_count, sizeof(position));
		lines->positions[lines->position_count++] = position;
	}
	return number;
}

/* "path:line", perhaps with " (discriminator N)"; "?" or 0 for no line. */
static uint32_t
parse_answer(struct lookup *lookup, char *answer)
{
	char *colon = strrchr(answer, ':');
	unsigned long line;

	if (colon == NULL || strncmp(answer, "??:", 3) == 0)
		return NO_POSITION;
	*colon = '\0';
	line = strtoul(colon + 1, NULL, 10);
	return line == 0 || line > INT32_MAX ?
	    NO_POSITION :
	    position_for(lookup, answer, (uint32_t)line);
}

/* Each answer follows its address, so a newline in a path shifts no other. */
static void
take_answers(struct lookup *lookup, char *text, const struct mon_pair *places,
    size_t count)
{
	size_t next = 0;

	for (char *line; next < count && (line = take_line(&text)) != NULL;)
		if (strncmp(line, "0x", 2) == 0 && strchr(line, ':') == NULL &&
		    (line = take_line(&text)) != NULL)
			lookup->report->lines
			    .place_positions[places[next++].value] =
			    parse_answer(lookup, line);
}

static bool
look_up_image(
    struct lookup *lookup, const struct mon_pair *places, size_t count)
{
	struct report *report = lookup->report;
	const char *path = report->images[places->key].debug_path;
	const char *const arguments[] = {"addr2line", "--addresses",
	    arena_printf(&report->memory, "--exe=%s", path), NULL};
	FILE *input = open_filter(arguments[0]);
	struct mon_bytes output;

	for (size_t i = 0; input != NULL && i < count; i++)
		fprintf(input, "%" PRIx64 "\n",
		    report->lines.places.keys[2 * places[i].value + 1]);
	if (input == NULL || !run_filter(arguments, input, &output))
		return refuse("%s: no lines: %s", path, last_refusal());
	take_answers(lookup, (char *)output.data, places, count);
	free(output.data);
	return true;
}

bool
look_up_places(struct report *report)
{
	struct lines *lines = &report->lines;
	const size_t count = lines->places.count;
	struct lookup lookup = {report, {.width = 1}, {.width = 1}};
	struct mon_pair *order = allocate(count, 2 * sizeof(*order));
	bool has_run = true;

	position_for(&lookup, "", 0); /* NO_POSITION */
	lines->place_positions =
	    arena_allocate(&report->memory, count, sizeof(uint32_t));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct mon_pair){lines->places.keys[2 * i + 1], i};
	mon_sort(order, order + count, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = lines->places.keys[2 * order[i].value];
	mon_sort(order, order + count, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		has_run &= look_up_image(&lookup, order + first, end - first);
	}
	free(order);
	table_free(&lookup.files);
	table_free(&lookup.positions);
	return has_run;
}
