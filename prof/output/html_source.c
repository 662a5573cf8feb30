/* The parts of the source files that the HTML report can show. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/flames.h"
#include "output/html.h"
#include "output/source_file.h"

enum {
	/* These two are as in page/source.js. */
	CONTEXT_LINES = 10,
	LONGEST_IDLE_STRETCH = 60,

	LONGEST_LINE = 1000 /* in bytes; generated code may have no line ends */
};

/*
 * One file's lines that have time, calls or the start of a function, in order.
 * A key is the file's number and the line's, and its value is a function.
 */
struct busy_lines {
	const struct mon_pair *first, *end;
};

uint32_t
page_position(struct page *page, const struct report *side, uint32_t position,
    uint32_t function)
{
	if (side != page->report || position == NO_POSITION)
		return NO_POSITION;
	page->position_users[position] = function + 1;
	return position;
}

static uint64_t
line_of(const struct mon_pair *busy)
{
	return busy->key & UINT32_MAX;
}

/* Whether to include a line. next is the first busy line at or after it. */
static bool
is_wanted(struct busy_lines busy, const struct mon_pair *next, uint64_t number)
{
	const bool has_previous = next > busy.first, has_next = next < busy.end;

	return (has_previous && number - line_of(next - 1) <= CONTEXT_LINES) ||
	    (has_next && line_of(next) - number <= CONTEXT_LINES) ||
	    (has_previous && has_next &&
		line_of(next) - line_of(next - 1) <= LONGEST_IDLE_STRETCH);
}

static void
put_line_of_source(
    const char *text, const char *end, struct arena *arena, FILE *to)
{
	size_t size = (size_t)(end - text) - (end > text && end[-1] == '\r');
	const bool is_cut = size > LONGEST_LINE;
	const char *shown;

	if (is_cut)
		for (size = LONGEST_LINE;
		     size > 0 && character_length(text + size) == 0; size--)
			continue;
	shown = printable_source(text, size, arena);
	put_quoted(is_cut ? arena_printf(arena, "%s ...", shown) : shown, to);
}

static void
put_excerpts(struct source_file *file, struct busy_lines busy, FILE *to)
{
	const struct mon_pair *next = busy.first;
	uint64_t number = 1, last_put = 0;

	for (const char *text = file->text; text < file->end; number++) {
		const char *newline =
		    memchr(text, '\n', (size_t)(file->end - text));

		while (next < busy.end && line_of(next) < number)
			next++;
		if (is_wanted(busy, next, number)) {
			if (last_put > 0 && last_put == number - 1)
				putc(',', to);
			else
				fprintf(to,
				    "%s{\"first\":%" PRIu64 ",\"lines\":[",
				    last_put > 0 ? "]},\n" : "", number);
			put_line_of_source(text,
			    newline != NULL ? newline : file->end,
			    &file->memory, to);
			last_put = number;
		}
		text = newline != NULL ? newline + 1 : file->end;
	}
	fputs(last_put > 0 ? "]}" : "", to);
}

/* Whether the user compiled the file, and so is told if it is missing. */
static bool
has_users_code(const struct report *report, struct busy_lines busy)
{
	for (const struct mon_pair *at = busy.first; at < busy.end; at++) {
		const struct function *function = &report->functions[at->value];

		if (is_built_by_user(report, (uint32_t)at->value) &&
		    origin_of_code(report, function) == IN_PROGRAM)
			return true;
	}
	return false;
}

/* Only the first file that cannot be read is named; *missed counts them all. */
static void
put_file(
    struct page *page, uint32_t number, struct busy_lines busy, size_t *missed)
{
	const struct positions *positions = &page->report->frames->positions;
	struct source_file file;
	struct refusal why;

	fputs("{\"path\":", page->to);
	put_page_string(page, positions->files.items[number]);
	fputs(",\"name\":", page->to);
	put_page_string(page, positions->short_files[number]);
	fputs(",\"excerpts\":[", page->to);
	if (busy.first < busy.end &&
	    read_source(page->report, page->options, number,
		(uint32_t)busy.first->value, &file, page->advice, &why)) {
		put_excerpts(&file, busy, page->to);
		free_source(&file);
	} else if (has_users_code(page->report, busy) && (*missed)++ == 0) {
		advise(page->advice, "%s", why.text);
	}
	fputs("]}", page->to);
}

void
put_page_files(struct page *page)
{
	const struct positions *positions = &page->report->frames->positions;
	struct mon_pair *lines = allocate(positions->count, 2 * sizeof(*lines));
	struct busy_lines busy = {lines, lines};
	size_t count = 0, missed = 0;

	for (size_t i = 0; i < positions->count; i++)
		if (page->position_users[i] != 0)
			lines[count++] = (struct mon_pair){
			    (uint64_t)positions->items[i].file << 32 |
				positions->items[i].line,
			    page->position_users[i] - 1};
	mon_sort(lines, lines + count, count);
	putc('[', page->to);
	for (uint32_t file = 0; file < positions->files.count; file++) {
		busy.first = busy.end;
		while (busy.end < lines + count && busy.end->key >> 32 == file)
			busy.end++;
		fputs(file > 0 ? ",\n" : "", page->to);
		put_file(page, file, busy, &missed);
	}
	putc(']', page->to);
	if (missed > 1)
		advise(page->advice,
		    "other source files that could not be read: %" PRIu64,
		    (uint64_t)missed - 1);
	free(lines);
}
