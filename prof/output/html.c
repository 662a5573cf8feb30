/* A page to explore: the files of page/, around the report as JSON. */
#include "output/html.h"

#include <inttypes.h>
#include <stdlib.h>

#include "output/output.h"
#include "page/page.h"

/* The browser itself then keeps the page from fetching or sending anything. */
#define POLICY                                                       \
	"default-src 'none'; style-src 'unsafe-inline'; script-src " \
	"'unsafe-inline'"

static void
put_positions(const struct page *page)
{
	static const char *const names[] = {"file", "line"};
	const struct positions *positions = &page->report->frames->positions;
	struct columns columns = {.width = COUNT_OF(names)};

	for (size_t i = 0; i < positions->count; i++)
		add_cells(&columns,
		    (uint64_t[]){
			positions->items[i].file, positions->items[i].line});
	putc('{', page->to);
	put_columns(&columns, names, page->to);
	putc('}', page->to);
}

static void
put_strings(struct page *page, const char *const *texts, size_t count)
{
	putc('[', page->to);
	for (size_t i = 0; i < count; i++) {
		fputs(i > 0 ? "," : "", page->to);
		put_page_string(page, texts[i]);
	}
	putc(']', page->to);
}

/* Whoever is sent the page did not type them. */
static void
put_filters(struct page *page)
{
	const struct options *options = page->options;

	fputs("{\"only\":", page->to);
	put_strings(page, options->only.items, options->only.count);
	fputs(",\"image\":", page->to);
	put_strings(page, options->images.items, options->images.count);
	fputs(",\"hide\":", page->to);
	put_strings(page, options->hide.items, options->hide.count);
	fprintf(page->to, ",\"top\":%" PRIu64 ",\"min\":%g}",
	    (uint64_t)options->top, options->min_percent);
}

/* The warnings are last, because reading the source may add to them. */
static void
put_data(struct page *page)
{
	const struct report *report = page->report;
	FILE *to = page->to;

	fputs("{\"program\":", to);
	put_page_string(page, report->images[PROGRAM_IMAGE].name);
	fprintf(to, ",\"clock\":\"%s\",\n\"run\":",
	    is_elapsed(report) ? "elapsed" : "CPU");
	put_page_run(page, report);
	fputs(",\n\"base\":", to);
	if (report->base != NULL)
		put_page_run(page, report->base);
	else
		fputs("null", to);
	fputs(",\n\"filters\":", to);
	put_filters(page);
	fputs(",\n\"functions\":", to);
	put_page_functions(page);
	fputs(",\n\"positions\":", to);
	put_positions(page);
	fputs(",\n\"files\":", to);
	put_page_files(page);
	fputs(",\n\"warnings\":", to);
	put_strings(page, (const char *const *)page->advice->lines,
	    page->advice->count);
	fputs("}\n", to);
}

void
write_html(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	struct page page = {report, options, advice, to, .identities.width = 1};

	page.position_users = arena_allocate(&page.memory,
	    report->frames->positions.count, sizeof(*page.position_users));
	fprintf(to,
	    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n"
	    "<meta charset=\"utf-8\">\n"
	    "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY
	    "\">\n"
	    "<meta name=\"viewport\" content=\"width=device-width\">\n"
	    "<title>prof</title>\n<style>\n%s</style>\n</head>\n<body>\n%s"
	    "<script type=\"application/json\" id=\"data\">\n",
	    page_style, page_markup);
	put_data(&page);
	fprintf(to,
	    "</script>\n<script type=\"module\">\n%s</script>\n"
	    "</body>\n</html>\n",
	    page_script);
	table_free(&page.identities);
	free(page.functions);
	arena_free(&page.memory);
}
