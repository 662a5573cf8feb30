/* The source files, with time and calls in the margin. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "output/text.h"
#include "system/system.h"

#define SOURCE_LIMIT (256 * MEBIBYTE)
#define BYTE_ORDER_MARK "\357\273\277"

enum {
	TAB = 8,
	CONTEXT_LINES = 10,
	LONGEST_IDLE_STRETCH = 60,
	PERCENT_WIDTH = 6,
	LINE_WIDTH = 7
};

/* Something to say about a line: its row or, with --graph, a call from it. */
struct remark {
	struct position at;
	const struct line_row *row;
	const struct arc *arc;
};

struct source {
	const struct remark *remarks;
	size_t count;
	uint64_t ns;
	bool is_profiled; /* so the user has the file, and may miss it */
};

struct page {
	const struct report *report;
	const struct options *options;
	int decimals, seconds_width, calls_width;
	FILE *to;
};

static int
compare_remarks(const void *one, const void *other)
{
	const struct remark *a = one, *b = other;

	if (a->at.file != b->at.file)
		return a->at.file < b->at.file ? -1 : 1;
	if (a->at.line != b->at.line)
		return a->at.line < b->at.line ? -1 : 1;
	if (a->arc == NULL || b->arc == NULL)
		return (a->arc != NULL) - (b->arc != NULL);
	if (a->arc->total_ns != b->arc->total_ns)
		return a->arc->total_ns > b->arc->total_ns ? -1 : 1;
	return a->arc < b->arc ? -1 : 1;
}

/* Returns the count. */
static size_t
list_remarks(const struct report *report, struct remark *remarks)
{
	const struct lines *lines = &report->lines;
	const struct graph *graph = &report->graph;
	size_t count = 0;

	for (size_t i = 0; i < lines->row_count; i++)
		if (lines->rows[i].position != NO_POSITION)
			remarks[count++] = (struct remark){
			    lines->positions[lines->rows[i].position],
			    &lines->rows[i], NULL};
	for (size_t i = 0; i < graph->arc_count; i++)
		if (graph->arcs[i].position != NO_POSITION &&
		    graph->arcs[i].callee != report->hook &&
		    graph->nodes[graph->arcs[i].caller].is_reported)
			remarks[count++] = (struct remark){
			    lines->positions[graph->arcs[i].position], NULL,
			    &graph->arcs[i]};
	qsort(remarks, count, sizeof(*remarks), compare_remarks);
	return count;
}

static int
compare_sources(const void *one, const void *other)
{
	const struct source *a = one, *b = other;

	if (a->ns != b->ns)
		return a->ns > b->ns ? -1 : 1;
	return a->remarks < b->remarks ? -1 : 1;
}

/* Returns the count. */
static size_t
list_sources(const struct report *report, const struct remark *remarks,
    size_t remark_count, struct source *sources)
{
	size_t count = 0;

	for (const struct remark *r = remarks; r < remarks + remark_count;
	     r++) {
		if (r == remarks || r[-1].at.file != r->at.file)
			sources[count++].remarks = r;
		sources[count - 1].count++;
		if (r->row == NULL)
			continue;
		increase(&sources[count - 1].ns, r->row->self_ns);
		sources[count - 1].is_profiled |= report->calls == 0 ?
		    report->functions[r->row->function].image == PROGRAM_IMAGE :
		    report->functions[r->row->function].calls > 0;
	}
	qsort(sources, count, sizeof(*sources), compare_sources);
	return count;
}

static void
put_margin(const struct page *page, uint64_t ns, uint64_t calls)
{
	if (ns > 0)
		fprintf(page->to, "%*.1f%*.*f", PERCENT_WIDTH,
		    percent_of(ns, page->report->inside_ns),
		    page->seconds_width, page->decimals, seconds_of(ns));
	else
		fprintf(
		    page->to, "%*s", PERCENT_WIDTH + page->seconds_width, "");
	fprintf(page->to, "%*.0" PRIu64, page->calls_width, calls);
}

static void
put_source_text(const char *text, const char *end, FILE *to)
{
	if (end > text && end[-1] == '\r')
		end--;
	for (; text < end; text++)
		putc(((unsigned char)*text < ' ' && *text != '\t') ||
			    *text == '\177' ?
			'?' :
			*text,
		    to);
	putc('\n', to);
}

/* Returns the first remark on a later line. */
static const struct remark *
put_source_line(const struct page *page, uint64_t number, const char *text,
    const char *end, const struct remark *remark, const struct remark *last)
{
	uint64_t ns = 0, calls = 0;

	for (;
	     remark < last && remark->at.line == number && remark->row != NULL;
	     remark++) {
		increase(&ns, remark->row->self_ns);
		increase(&calls, remark->row->calls);
	}
	put_margin(page, ns, calls);
	fprintf(page->to, "%*" PRIu64 "  ", LINE_WIDTH, number);
	put_source_text(text, end, page->to);
	for (; remark < last && remark->at.line == number; remark++) {
		put_margin(page, remark->arc->total_ns, remark->arc->calls);
		fprintf(page->to, "%*s  ", LINE_WIDTH, "->");
		put_label(page->report, remark->arc->callee, page->to);
		putc('\n', page->to);
	}
	return remark;
}

/* To gcc and clang a carriage return on its own also ends a line. */
static void
end_lines_with_newlines(struct mon_bytes contents)
{
	for (size_t i = 0; i < contents.size; i++)
		if (contents.data[i] == '\r' && contents.data[i + 1] != '\n')
			contents.data[i] = '\n';
}

static uint64_t
count_lines(const char *text, const char *end)
{
	uint64_t count = text < end && end[-1] != '\n';

	for (; text < end; text++)
		count += *text == '\n';
	return count;
}

/* Of a long stretch in which nothing happened, only the ends are shown. */
static void
put_source(const struct page *page, const struct source *source,
    const char *text, const char *end)
{
	const struct remark *remark = source->remarks;
	const struct remark *last = remark + source->count;
	const uint64_t count = count_lines(text, end);
	uint64_t previous = 0;

	for (uint64_t number = 1; text < end; number++) {
		const char *newline = memchr(text, '\n', (size_t)(end - text));
		const uint64_t next =
		    remark < last ? remark->at.line : count + 1;

		if (page->options->show_unused ||
		    next - previous <= LONGEST_IDLE_STRETCH ||
		    (previous > 0 && number - previous <= CONTEXT_LINES) ||
		    (remark < last && next - number <= CONTEXT_LINES)) {
			remark = put_source_line(page, number, text,
			    newline != NULL ? newline : end, remark, last);
		} else if (number - previous ==
		    (previous > 0 ? CONTEXT_LINES + 1 : 1)) {
			put_margin(page, 0, 0);
			fprintf(page->to, "%*s\n", LINE_WIDTH, "...");
		}
		if (number == next)
			previous = number;
		text = newline != NULL ? newline + 1 : end;
	}
}

/* NULL if it is nowhere.  Each tail of the path is tried in each directory. */
static const char *
find_source(const struct page *page, const char *path, struct arena *arena)
{
	const struct strings *directories = &page->options->search_path;

	for (size_t i = 0; i <= directories->count; i++) {
		if (i == directories->count && is_regular_file(path))
			return path;
		for (const char *tail = path; tail != NULL;
		     tail = strpbrk(tail + 1, "/\\")) {
			const char *moved = arena_printf(arena, "%s/%s",
			    i < directories->count ?
				directories->items[i] :
				path_beside(arena, page->report->program, "."),
			    tail + (*tail == '/' || *tail == '\\'));

			if (is_regular_file(moved))
				return moved;
		}
	}
	return NULL;
}

static void
check_age(
    const struct report *report, const struct source *source, const char *path)
{
	const struct remark *remark = source->remarks;
	const uint32_t function =
	    remark->row != NULL ? remark->row->function : remark->arc->caller;
	const char *image =
	    report->images[report->functions[function].image].path;

	if (image != NULL && modification_time(path) > modification_time(image))
		advise("%s: newer than %s; if it was edited, the margin is "
		       "beside the wrong lines",
		    path, image);
}

/* False if there is no file to show. */
static bool
annotate(const struct page *page, const struct source *source, bool is_first)
{
	const struct report *report = page->report;
	const char *named = report->lines.files.items[source->remarks->at.file];
	struct arena paths = {0};
	const char *path = find_source(page, named, &paths), *text;
	struct mon_bytes contents;
	const bool is_read = path == NULL ?
	    refuse("%s: no such file; give its directory with --search-path",
		named) :
	    read_file(path, SOURCE_LIMIT, &contents);

	if (is_read) {
		check_age(report, source, path);
		fputs(is_first ? "" : "\n", page->to);
		put_printable(path, page->to);
		fprintf(page->to, ": %.3f s, %.1f%%\n", seconds_of(source->ns),
		    percent_of(source->ns, report->inside_ns));
		if (!page->options->no_heading)
			fprintf(page->to, " %%Time%*s%*s%*s\n",
			    page->seconds_width, "Seconds", page->calls_width,
			    "#Calls", LINE_WIDTH, "Line");
		end_lines_with_newlines(contents);
		text = (const char *)contents.data;
		if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) ==
		    0)
			text += strlen(BYTE_ORDER_MARK);
		put_source(page, source, text,
		    (const char *)contents.data + contents.size);
		free(contents.data);
	} else if (source->is_profiled) {
		advise("%s", last_refusal());
	}
	arena_free(&paths);
	return is_read;
}

void
put_annotated_source(
    const struct report *report, const struct options *options, FILE *to)
{
	struct remark *remarks =
	    allocate(report->lines.row_count + report->graph.arc_count,
		sizeof(*remarks));
	struct source *sources =
	    allocate(report->lines.files.count, sizeof(*sources));
	const size_t count = list_sources(
	    report, remarks, list_remarks(report, remarks), sources);
	struct page page = {report, options, decimals_for(report, options),
	    .calls_width = width_for((double)report->calls, 0, TAB), .to = to};
	size_t shown = 0;

	/* The source begins at a tab stop, so that its tabs line up. */
	page.seconds_width =
	    width_for(seconds_of(report->total_ns), page.decimals, TAB);
	while ((PERCENT_WIDTH + page.seconds_width + page.calls_width +
		   LINE_WIDTH + 2) %
		TAB !=
	    0)
		page.calls_width++;
	for (size_t i = 0; i < count; i++)
		shown += annotate(&page, &sources[i], shown == 0);
	free(sources);
	free(remarks);
}
