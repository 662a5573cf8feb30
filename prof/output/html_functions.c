/* Numbers the functions that the HTML report mentions, and describes them. */
#include <string.h>

#include "output/flames.h"
#include "output/html.h"

enum text {
	NAME,
	QUALIFIER,
	FULL_NAME,
	STEM,
	IMAGE
};

uint32_t
page_function(struct page *page, const struct report *side, uint32_t function)
{
	const uint64_t key = identity_of(page->report, side, function);
	uint32_t number;

	if (table_add(&page->identities, &key, &number)) {
		page->functions = make_room(
		    page->functions, number, sizeof(*page->functions));
		page->functions[number] =
		    (struct page_function){side, function};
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
	const struct function *function =
	    &entry->side->functions[entry->function];
	const enum origin_of_code origin = origin_of_code(function);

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
		return origin == IN_LIBRARY ||
			(origin == IN_PROGRAM &&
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

void
put_page_functions(struct page *page)
{
	static const char *const names[] = {
	    "kind", "inlined", "partial", "position"};
	struct columns columns = {.width = COUNT_OF(names)};

	putc('{', page->to);
	put_texts(page, "name", NAME);
	put_texts(page, "qualifier", QUALIFIER);
	put_texts(page, "fullName", FULL_NAME);
	put_texts(page, "stem", STEM);
	put_texts(page, "image", IMAGE);
	for (size_t i = 0; i < page->identities.count; i++) {
		const struct page_function *entry = &page->functions[i];
		const struct function *function =
		    &entry->side->functions[entry->function];

		add_cells(&columns,
		    (uint64_t[]){origin_of_code(function),
			function->kind == INLINED_CODE,
			has_partial_count(entry->side, entry->function),
			page_position(page, entry->side, function->position,
			    entry->function)});
	}
	put_columns(&columns, names, page->to);
	putc('}', page->to);
}
