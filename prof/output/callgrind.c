/* Valgrind's callgrind format, for KCachegrind and callgrind_annotate. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/output.h"

#define NO_FILE "???"

/* A name is given once with a number, and by that number afterwards. */
struct page {
	const struct report *report;
	bool *is_named_function, *is_named_file, *is_named_image;
	uint32_t *homes; /* the position of each function */
	uint32_t file;	 /* that the lines are now in */
	FILE *to;
};

static bool
put_number(const char *key, uint32_t number, bool *is_named, FILE *to)
{
	const bool is_new = !is_named[number];

	is_named[number] = true;
	fprintf(to, "%s=(%" PRIu32 ")%s", key, number + 1, is_new ? " " : "");
	return is_new;
}

static void
put_file(struct page *page, const char *key, uint32_t position)
{
	const struct report *report = page->report;

	if (put_number(key, file_number_at(report->frames, position),
		page->is_named_file, page->to))
		put_printable(position == NO_POSITION ?
			NO_FILE :
			file_at(report->frames, position),
		    page->to);
	putc('\n', page->to);
}

static void
put_function(struct page *page, uint32_t function, bool is_callee)
{
	const struct report *report = page->report;
	const uint32_t number = report->functions[function].image;
	const struct image *image = &report->images[number];

	if (put_number(is_callee ? "cob" : "ob", number, page->is_named_image,
		page->to))
		put_printable(number == 0   ? NO_FILE :
			image->path != NULL ? image->path :
					      image->name,
		    page->to);
	putc('\n', page->to);
	put_file(page, is_callee ? "cfi" : "fl", page->homes[function]);
	if (put_number(is_callee ? "cfn" : "fn", function,
		page->is_named_function, page->to))
		put_label(report->frames, function, page->to);
	putc('\n', page->to);
}

/*
 * Lines inlined from another file are written as line 0.  Given their real
 * file, callgrind_annotate would treat them as a separate function, and lose
 * the caller of the calls made there.
 */
static void
put_cost(const struct page *page, uint32_t position, uint64_t ns)
{
	const struct position at =
	    page->report->frames->positions.items[position];

	fprintf(page->to, "%" PRIu32 " %" PRIu64 "\n",
	    at.file == page->file ? at.line : 0, ns);
}

/*
 * An arc without counted calls is given one: with calls=0, readers take its
 * time for the caller's own.
 */
static void
put_call(struct page *page, const struct arc *arc)
{
	put_function(page, arc->callee, true);
	fprintf(page->to, "calls=%" PRIu64 " %" PRIu32 "\n",
	    arc->calls > 0 ? arc->calls : 1,
	    line_at(page->report->frames, page->homes[arc->callee]));
	put_cost(page, arc->position, arc->first_ns);
}

static void
begin_function(struct page *page, uint32_t function)
{
	putc('\n', page->to);
	put_function(page, function, false);
	page->file =
	    file_number_at(page->report->frames, page->homes[function]);
}

static void
put_own_costs(struct page *page)
{
	const struct lines *lines = &page->report->lines;
	const size_t count = lines->row_count;
	struct mon_pair *order = allocate(count, 2 * sizeof(*order));

	for (size_t i = 0; i < count; i++)
		order[i] = (struct mon_pair){lines->rows[i].function, i};
	mon_sort(order, order + count, count);
	for (size_t i = 0; i < count; i++) {
		const struct line_row *row = &lines->rows[order[i].value];

		if (!is_shown(page->report, row->function))
			continue;
		if (i == 0 || order[i - 1].key != row->function)
			begin_function(page, row->function);
		put_cost(page, row->position, row->self_ns);
	}
	free(order);
}

static void
put_calls(struct page *page)
{
	const struct graph *graph = &page->report->graph;
	uint32_t caller = NO_FUNCTION;

	for (size_t i = 0; i < graph->arc_count; i++) {
		const struct arc *arc = &graph->arcs[graph->callees.indexes[i]];

		if (!is_reported_arc(graph, arc))
			continue;
		if (arc->caller != caller)
			begin_function(page, caller = arc->caller);
		put_call(page, arc);
	}
}

/*
 * Finds each function's file and line.  If its entry has no line, use the line
 * of a call that it makes.
 */
static void
find_homes(struct page *page)
{
	const struct report *report = page->report;
	const struct graph *graph = &report->graph;

	for (uint32_t i = 0; i < report->function_count; i++)
		page->homes[i] = report->functions[i].position;
	for (size_t i = 0; i < graph->arc_count; i++)
		if (page->homes[graph->arcs[i].caller] == NO_POSITION)
			page->homes[graph->arcs[i].caller] =
			    graph->arcs[i].position;
}

void
write_callgrind(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	const size_t count = report->function_count;
	struct arena memory = {0};
	struct page page = {report,
	    arena_allocate(&memory, count, sizeof(bool)),
	    arena_allocate(
		&memory, report->frames->positions.files.count, sizeof(bool)),
	    arena_allocate(
		&memory, report->profile->mon.image_count + 1, sizeof(bool)),
	    arena_allocate(&memory, count, sizeof(uint32_t)), .to = to};

	(void)options;
	(void)advice;
	fputs("# callgrind format\nversion: 1\ncreator: prof "
	      "(libmon) " MON_VERSION "\ncmd: ",
	    to);
	put_printable(report->program, to);
	for (uint32_t i = 0; i < count; i++)
		if (has_partial_count(report, i) && is_shown(report, i)) {
			fprintf(to, "\ndesc: Partial count, without %s calls: ",
			    report->functions[i].is_import ? "libraries' own" :
							     "inlined");
			put_label(report->frames, i, to);
		}
	fprintf(to,
	    "\npositions: line\nevent: ns : %s time in nanoseconds\n"
	    "events: ns\nsummary: %" PRIu64 "\n",
	    is_elapsed(report) ? "Elapsed" : "CPU", report->whole.all_ns);
	find_homes(&page);
	put_own_costs(&page);
	put_calls(&page);
	arena_free(&memory);
}
