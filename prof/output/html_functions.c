/* Numbers the functions that the HTML report mentions, and describes them. */
#include <stdlib.h>
#include <string.h>

#include "frames/clones.h"
#include "output/flames.h"
#include "output/html.h"

/* KIND in page/data.js has these after those of enum origin_of_code. */
enum {
	BLOCKED_KIND = IN_NOTHING + 1,
	QUEUED_KIND
};

enum text {
	NAME,
	QUALIFIER,
	FULL_NAME,
	STEM,
	IMAGE
};

static const struct function *
function_of(const struct page_function *entry)
{
	return &entry->side->functions[entry->function];
}

/*
 * In a comparison a function has one number with its clones and inlined copies.
 * This says whether one of them describes them all better than another.
 */
static bool
is_plainer(const struct function *one, const struct function *other)
{
	return other->kind == INLINED_CODE ||
	    (one->kind != INLINED_CODE && !is_clone(one->raw_name));
}

uint32_t
page_function(struct page *page, const struct report *side, uint32_t function)
{
	const uint64_t key = identity_of(page->report, side, function);
	const struct page_function entry = {side, function};
	uint32_t number;

	if (table_add(&page->identities, &key, &number)) {
		page->functions = make_room(
		    page->functions, number, sizeof(*page->functions));
		page->functions[number] = entry;
	} else if (page->functions[number].side == side &&
	    page->functions[number].function != function &&
	    is_plainer(
		function_of(&entry), function_of(&page->functions[number]))) {
		page->functions[number] = entry;
	}
	return number;
}

static const char *
unless_name(const char *text, const struct function *function)
{
	return text == NULL || strcmp(text, function->name) == 0 ? "" : text;
}

/* The image is "" where the text report has no [library] after the name. */
static const char *
text_of(const struct page_function *entry, enum text text, struct arena *arena)
{
	const struct function *function = function_of(entry);

	switch (text) {
	case NAME:
		return function->name;
	case QUALIFIER:
		return function->qualifier != NULL ? function->qualifier : "";
	case FULL_NAME:
		return unless_name(function->full_name, function);
	case STEM:
		return unless_name(stem_of(function, arena), function);
	default:
		return function->kind != HOOK_CODE &&
			(function->image != PROGRAM_IMAGE ||
			    entry->side->symbols->has_several_programs) ?
		    image_name(entry->side->frames, entry->function) :
		    "";
	}
}

static void
put_texts(struct page *page, const char *member, enum text text)
{
	fprintf(page->to, "\"%s\":[", member);
	for (size_t i = 0; i < page->identities.count; i++) {
		fputs(i > 0 ? "," : "", page->to);
		put_page_string(
		    page, text_of(&page->functions[i], text, &page->memory));
	}
	fputs("],\n", page->to);
}

/*
 * Lists the functions that a run lacks altogether.  The page cannot tell that
 * from its frames and rows, since filters may have removed some.
 */
static void
put_absent(struct page *page, const char *member, const struct report *side)
{
	struct columns absent = {.width = 1};
	bool *is_used = find_used(side->frames);
	bool *is_present = allocate(page->identities.count, sizeof(bool));

	for (uint32_t i = 0; i < side->function_count; i++) {
		const uint64_t key = identity_of(page->report, side, i);
		uint32_t number;

		if (is_used[i] && table_find(&page->identities, &key, &number))
			is_present[number] = true;
	}
	for (uint64_t i = 0; i < page->identities.count; i++)
		if (!is_present[i])
			add_cells(&absent, &i);
	put_columns(&absent, &member, page->to);
	fputs(",\n", page->to);
	free(is_present);
	free(is_used);
}

static uint64_t
kind_of(const struct page_function *entry)
{
	const struct frames *frames = entry->side->frames;

	if (!is_wait_label(frames, entry->function))
		return origin_of_code(entry->side, function_of(entry));
	return entry->function == frames->blocked ? BLOCKED_KIND : QUEUED_KIND;
}

void
put_page_functions(struct page *page)
{
	static const char *const names[] = {
	    "kind", "inlined", "partial", "cycle", "position"};
	struct columns columns = {.width = COUNT_OF(names)};

	putc('{', page->to);
	put_texts(page, "name", NAME);
	put_texts(page, "qualifier", QUALIFIER);
	put_texts(page, "fullName", FULL_NAME);
	put_texts(page, "stem", STEM);
	put_texts(page, "image", IMAGE);
	if (page->report->base != NULL) {
		put_absent(page, "added", page->report->base);
		put_absent(page, "gone", page->report);
	}
	for (size_t i = 0; i < page->identities.count; i++) {
		const struct page_function *entry = &page->functions[i];
		const struct function *function = function_of(entry);

		add_cells(&columns,
		    (uint64_t[]){kind_of(entry), function->kind == INLINED_CODE,
			has_partial_count(entry->side, entry->function) ?
			    1U + function->is_import :
			    0,
			entry->side->graph.nodes[entry->function].cycle,
			page_position(page, entry->side, function->position,
			    entry->function)});
	}
	put_columns(&columns, names, page->to);
	putc('}', page->to);
}
