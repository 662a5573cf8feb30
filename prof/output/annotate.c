/* The source files, with time and calls in the margin. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/source_file.h"
#include "output/text.h"

enum {
	TAB = 8,
	CONTEXT_LINES = 10,
	BRIEF_CONTEXT_LINES = 3,
	LONGEST_IDLE_STRETCH = 60,
	PERCENT_WIDTH = 6,
	LINE_WIDTH = 7
};

/* A line's time or, with --graph, a call from it, for the margin. */
struct remark {
	struct position at;
	const struct line_row *row;
	const struct arc *arc;
};

struct source {
	const struct remark *remarks;
	size_t count;
	uint64_t ns;
	bool has_major;	  /* a line that --top and --min let through */
	bool is_profiled; /* the user built it: warn if it is missing */
};

struct page {
	const struct report *report;
	const struct options *options;
	struct advice *advice;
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
			remarks[count++] =
			    (struct remark){report->frames->positions
						.items[lines->rows[i].position],
				&lines->rows[i], NULL};
	for (size_t i = 0; i < graph->arc_count; i++)
		if (graph->arcs[i].position != NO_POSITION &&
		    graph->arcs[i].callee != report->symbols->hook &&
		    !graph->arcs[i].is_minor &&
		    graph->nodes[graph->arcs[i].caller].is_reported)
			remarks[count++] =
			    (struct remark){report->frames->positions
						.items[graph->arcs[i].position],
				NULL, &graph->arcs[i]};
	qsort(remarks, count, sizeof(*remarks), compare_remarks);
	return count;
}

static bool
is_major(const struct remark *remark)
{
	return remark->row == NULL || !remark->row->is_minor;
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
		sources[count - 1].ns = report->lines.file_ns[r->at.file];
		sources[count - 1].has_major |= is_major(r);
		if (r->row == NULL)
			continue;
		sources[count - 1].is_profiled |=
		    is_built_by_user(report, r->row->function);
	}
	qsort(sources, count, sizeof(*sources), compare_sources);
	return count;
}

static void
put_margin(
    const struct page *page, uint64_t ns, uint64_t calls, bool is_partial)
{
	if (ns > 0)
		fprintf(page->to, "%*.1f%*.*f", PERCENT_WIDTH,
		    percent_of(ns, page->report->inside_ns),
		    page->seconds_width, page->decimals, seconds_of(ns));
	else
		fprintf(
		    page->to, "%*s", PERCENT_WIDTH + page->seconds_width, "");
	fprintf(page->to, "%*.0" PRIu64 "%c", page->calls_width, calls,
	    is_partial ? PARTIAL_MARK : ' ');
}

static void
put_source_line(const struct page *page, uint64_t number, const char *text,
    const char *end, const struct remark *remark, const struct remark *last)
{
	uint64_t ns = 0, calls = 0;
	bool is_partial = false;

	for (;
	     remark < last && remark->at.line == number && remark->row != NULL;
	     remark++) {
		increase(&ns, remark->row->self_ns);
		increase(&ns, remark->row->inlined_ns);
		increase(&calls, remark->row->calls);
		is_partial |= remark->row->calls > 0 &&
		    has_partial_count(page->report, remark->row->function);
	}
	put_margin(page, ns, calls, is_partial);
	fprintf(page->to, "%*" PRIu64 "  ", LINE_WIDTH - 1, number);
	if (end > text && end[-1] == '\r')
		end--;
	put_source_text(text, (size_t)(end - text), page->to);
	putc('\n', page->to);
	for (; remark < last && remark->at.line == number; remark++) {
		put_margin(
		    page, remark->arc->total_ns, remark->arc->calls, false);
		fprintf(page->to, "%*s  ", LINE_WIDTH - 1, "->");
		put_label(page->report->frames, remark->arc->callee, page->to);
		putc('\n', page->to);
	}
}

static uint64_t
count_lines(const char *text, const char *end)
{
	uint64_t count = text < end && end[-1] != '\n';

	for (; text < end; text++)
		count += *text == '\n';
	return count;
}

/* The next line that --top and --min let through; failing that, otherwise. */
static uint64_t
next_major(
    const struct remark *remark, const struct remark *last, uint64_t otherwise)
{
	while (remark < last && !is_major(remark))
		remark++;
	return remark < last ? remark->at.line : otherwise;
}

/*
 * Shows only the ends of a long stretch without time or calls.  Under --top or
 * --min, it shows only a few lines around each that they chose.
 */
static void
put_source(const struct page *page, const struct source *source,
    const char *text, const char *end)
{
	const struct remark *remark = source->remarks;
	const struct remark *last = remark + source->count;
	const bool is_brief = has_limits(page->options);
	const uint64_t context = is_brief ? BRIEF_CONTEXT_LINES : CONTEXT_LINES;
	const uint64_t longest = is_brief ? 0 : LONGEST_IDLE_STRETCH;
	const uint64_t after_all = count_lines(text, end) + 1;
	uint64_t previous = 0, next = next_major(remark, last, after_all);

	for (uint64_t number = 1; text < end; number++) {
		const char *newline = memchr(text, '\n', (size_t)(end - text));

		if (page->options->show_unused || next - previous <= longest ||
		    (previous > 0 && number - previous <= context) ||
		    (next != after_all && next - number <= context)) {
			put_source_line(page, number, text,
			    newline != NULL ? newline : end, remark, last);
		} else if (number - previous ==
		    (previous > 0 ? context + 1 : 1)) {
			put_margin(page, 0, 0, false);
			fprintf(page->to, "%*s\n", LINE_WIDTH - 1, "...");
		}
		while (remark < last && remark->at.line == number)
			remark++;
		if (number == next) {
			previous = number;
			next = next_major(remark, last, after_all);
		}
		text = newline != NULL ? newline + 1 : end;
	}
}

/* The files that could not be read and have no counted code, such as libc's. */
struct missed {
	size_t count;
	struct refusal first;
	bool has_library; /* and not only uncounted code in the program */
};

/* False if there is no file to show. */
static bool
annotate(const struct page *page, const struct source *source, bool is_first,
    struct missed *missed)
{
	const struct report *report = page->report;
	const struct remark *remark = source->remarks;
	const uint32_t function =
	    remark->row != NULL ? remark->row->function : remark->arc->caller;
	struct source_file file;
	struct refusal why;

	if (!read_source(report, page->options, remark->at.file, function,
		&file, page->advice, &why)) {
		if (source->is_profiled)
			advise(page->advice, "%s", why.text);
		else if (missed->count++ == 0)
			missed->first = why;
		missed->has_library |= !source->is_profiled &&
		    report->functions[function].image != PROGRAM_IMAGE;
		return false;
	}
	fputs(is_first ? "" : "\n", page->to);
	put_printable(file.path, page->to);
	fprintf(page->to, ": %.3f s, %.1f%%\n", seconds_of(source->ns),
	    percent_of(source->ns, report->inside_ns));
	if (!page->options->no_heading)
		fprintf(page->to, " %%Time%*s%*s%*s\n", page->seconds_width,
		    "Seconds", page->calls_width, "#Calls", LINE_WIDTH, "Line");
	put_source(page, source, file.text, file.end);
	free_source(&file);
	return true;
}

void
put_annotated_source(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	struct remark *remarks =
	    allocate(report->lines.row_count + report->graph.arc_count,
		sizeof(*remarks));
	struct source *sources =
	    allocate(report->frames->positions.files.count, sizeof(*sources));
	const size_t count = list_sources(
	    report, remarks, list_remarks(report, remarks), sources);
	struct page page = {report, options, advice,
	    decimals_for(report, options),
	    .calls_width = width_for((double)report->calls, 0, TAB), .to = to};
	struct missed missed = {0};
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
		if (sources[i].has_major)
			shown +=
			    annotate(&page, &sources[i], shown == 0, &missed);
	/* Nobody expects to see libc's source, unless the filters chose it. */
	if (missed.count > 0 &&
	    (has_limits(options) || options->only.count > 0 ||
		options->images.count > 0)) {
		advise(advice, "%s", missed.first.text);
		if (missed.count > 1)
			advise(advice,
			    "other source files that could not be read: %zu",
			    missed.count - 1);
		if (missed.has_library && options->only.count == 0 &&
		    options->images.count == 0)
			advise(advice,
			    "--image=%s leaves out the lines of libraries",
			    report->images[PROGRAM_IMAGE].name);
	}
	free(sources);
	free(remarks);
}
