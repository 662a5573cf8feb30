/* The call graph as text: gprof's layout, with a column for the total. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/text.h"

enum {
	PERCENT_WIDTH = 6,
	USUAL_WIDTH = 9,
	INDENT = 4
};

/* An entry is of a function or, from function_count on, of a cycle. */
struct page {
	const struct report *report;
	const struct graph *graph;
	uint32_t *numbers; /* of each entry, or 0 if it is not printed */
	int decimals;
	int index_width, seconds_width, calls_width;
	struct line line;
	FILE *to;
};

static int
digits_of(uint64_t number)
{
	int digits = 1;

	for (; number >= 10; number /= 10)
		digits++;
	return digits;
}

static void
add_index(struct line *line, uint32_t number)
{
	line->text[line->length++] = '[';
	add_count(line, number, 0);
	line->text[line->length++] = ']';
}

static void
add_seconds(struct page *page, uint64_t self_ns, uint64_t total_ns)
{
	const uint64_t times[] = {
	    total_ns, self_ns, total_ns > self_ns ? total_ns - self_ns : 0};

	for (size_t i = 0; i < COUNT_OF(times); i++)
		add_fixed(&page->line, seconds_of(times[i]),
		    page->seconds_width, page->decimals);
}

/* "calls/of" or "calls+of", with the mark always in one column. */
static void
add_calls(
    struct page *page, uint64_t calls, char mark, uint64_t of, bool is_partial)
{
	struct line *line = &page->line;
	const size_t end = line->length + 2 * (size_t)page->calls_width + 2;

	if (calls > 0 || (mark == '+' && of > 0)) {
		add_count(line, calls, page->calls_width + 1);
		if (of > 0) {
			line->text[line->length++] = mark;
			add_count(line, of, 0);
		}
		if (is_partial)
			line->text[line->length++] = PARTIAL_MARK;
	}
	add_spaces(line, (int)(end - line->length) + 1);
}

/* arc is NULL on a function's own line. */
static void
end_line(struct page *page, uint32_t function, const struct arc *arc)
{
	const uint32_t cycle = page->graph->nodes[function].cycle;

	put_line(&page->line, page->to);
	put_label(page->report->frames, function, page->to);
	if (arc != NULL)
		put_position(page->report,
		    function == arc->caller ? " at " : " from ", arc->position,
		    page->to);
	if (arc != NULL && arc->first_ns < arc->total_ns &&
	    arc->caller != arc->callee)
		fputs(" <recursive>", page->to);
	if (cycle != 0)
		fprintf(page->to, " <cycle %" PRIu32 ">", cycle);
	if (page->numbers[function] != 0) {
		add_spaces(&page->line, 1);
		add_index(&page->line, page->numbers[function]);
	}
	page->line.text[page->line.length++] = '\n';
	put_line(&page->line, page->to);
}

static void
put_arc(struct page *page, const struct arc *arc, uint32_t other)
{
	const struct graph *graph = page->graph;
	const struct node *callee = &graph->nodes[arc->callee];

	if (arc->is_minor)
		return;
	add_spaces(&page->line, page->index_width + PERCENT_WIDTH);
	if (is_recursive(graph, arc) &&
	    page->report->functions[arc->callee].kind != UNNAMED_CODE) {
		add_spaces(&page->line, 3 * page->seconds_width);
		add_calls(page, arc->calls, '/', 0, false);
	} else {
		add_seconds(page, arc->self_ns, arc->total_ns);
		add_calls(page, arc->calls, '/',
		    callee->cycle == 0 ? callee->calls :
					 graph->cycles[callee->cycle - 1].calls,
		    has_partial_count(page->report, arc->callee));
	}
	add_spaces(&page->line, INDENT);
	end_line(page, other, arc);
}

static void
begin_primary(
    struct page *page, size_t entry, uint64_t self_ns, uint64_t total_ns)
{
	add_index(&page->line, page->numbers[entry]);
	add_spaces(&page->line, page->index_width - (int)page->line.length);
	add_fixed(&page->line, percent_of(total_ns, page->report->whole.all_ns),
	    PERCENT_WIDTH, 1);
	add_seconds(page, self_ns, total_ns);
}

/* The costliest caller and callee are those next to the function. */
static void
put_function(struct page *page, uint32_t function)
{
	const struct graph *graph = page->graph;
	const struct arc_lists *in = &graph->callers, *out = &graph->callees;
	const struct node *node = &graph->nodes[function];

	if (in->first[function] == in->first[function + 1]) {
		add_spaces(&page->line,
		    page->index_width + PERCENT_WIDTH +
			3 * page->seconds_width + INDENT);
		add_calls(page, 0, '/', 0, false);
		end_line(page, page->report->frames->spontaneous, NULL);
	}
	for (size_t i = in->first[function + 1]; i-- > in->first[function];)
		put_arc(page, &graph->arcs[in->indexes[i]],
		    graph->arcs[in->indexes[i]].caller);
	begin_primary(page, function, node->self_ns, node->total_ns);
	add_calls(page, node->calls, '+', node->recursive_calls,
	    has_partial_count(page->report, function));
	end_line(page, function, NULL);
	for (size_t i = out->first[function]; i < out->first[function + 1]; i++)
		put_arc(page, &graph->arcs[out->indexes[i]],
		    graph->arcs[out->indexes[i]].callee);
}

static void
put_cycle(struct page *page, size_t entry)
{
	const size_t index = entry - page->report->function_count;
	const struct cycle *cycle = &page->graph->cycles[index];

	begin_primary(page, entry, cycle->self_ns, cycle->total_ns);
	add_calls(page, cycle->calls, '+', cycle->inner_calls, false);
	put_line(&page->line, page->to);
	fprintf(page->to, "<cycle %zu as a whole> [%" PRIu32 "]\n", index + 1,
	    page->numbers[entry]);
	for (size_t i = 0; i < cycle->member_count; i++) {
		const struct node *node =
		    &page->graph->nodes[cycle->members[i]];

		add_spaces(&page->line, page->index_width + PERCENT_WIDTH);
		add_seconds(page, node->self_ns, node->total_ns);
		add_calls(page, node->calls, '+', node->recursive_calls, false);
		add_spaces(&page->line, INDENT);
		end_line(page, cycle->members[i], NULL);
	}
}

/* Returns the count.  Functions without time stay in the sheet's order. */
static size_t
order_entries(const struct report *report, const struct options *options,
    struct mon_pair *entries)
{
	const struct graph *graph = &report->graph;
	const size_t functions = report->function_count;
	size_t count = 0;

	for (size_t i = 0; options->only.count == 0 && i < graph->cycle_count;
	     i++)
		if (is_shown(report, graph->cycles[i].members[0]))
			entries[count++] = (struct mon_pair){0, functions + i};
	for (size_t i = 0; i < report->whole.count; i++) {
		const uint32_t function = report->whole.rows[i].function;
		const struct node *node = &graph->nodes[function];

		entries[count++] = (struct mon_pair){
		    node->total_ns > 0 ? node->first_seen : 0, function};
	}
	if (options->order != BY_TIME)
		return count;
	mon_sort(entries, entries + count, count);
	for (struct mon_pair *entry = entries; entry < entries + count; entry++)
		entry->key = entry->value < functions ?
		    ~graph->nodes[entry->value].total_ns :
		    ~graph->cycles[entry->value - functions].total_ns;
	mon_sort(entries, entries + count, count);
	return count;
}

static void
size_columns(struct page *page, size_t count)
{
	const struct graph *graph = page->graph;
	uint64_t calls = 100000;
	bool has_marks = false;

	for (size_t i = 0; i < page->report->function_count; i++)
		if (page->report->costs[i].calls > calls)
			calls = page->report->costs[i].calls;
	for (uint32_t i = 0; i < page->report->function_count; i++)
		has_marks |= has_partial_count(page->report, i);
	if (graph->cycle_count > 0 && page->report->calls > calls)
		calls = page->report->calls;
	page->calls_width = digits_of(calls) + has_marks;
	page->index_width = digits_of(count < 100 ? 100 : count) + 2;
	page->seconds_width = width_for(seconds_of(page->report->whole.all_ns),
	    page->decimals, USUAL_WIDTH);
}

static void
put_heading(const struct page *page, const struct options *options)
{
	const struct sheet *whole = &page->report->whole;

	if (whole->all_ns != whole->ns)
		fprintf(page->to,
		    "%%time is of all %.*f s, inside and outside the profiled "
		    "range.\n",
		    page->decimals, seconds_of(whole->all_ns));
	fprintf(page->to, "%-*s %%time%*s%*s%*s%*s%*s name", page->index_width,
	    "index", page->seconds_width, "total", page->seconds_width, "self",
	    page->seconds_width, "children", page->calls_width + 1, "called",
	    page->calls_width + 1, "");
	end_heading(page->report, whole, options, page->to);
}

void
put_graph(const struct report *report, const struct options *options, FILE *to)
{
	const size_t most = report->function_count + report->graph.cycle_count;
	struct mon_pair *entries = allocate(most, 2 * sizeof(*entries));
	const size_t count = order_entries(report, options, entries);
	struct page page = {.report = report,
	    .graph = &report->graph,
	    .numbers = allocate(most, sizeof(*page.numbers)),
	    .decimals = decimals_for(report, options),
	    .to = to};

	for (size_t i = 0; i < count; i++)
		page.numbers[entries[i].value] = (uint32_t)i + 1;
	size_columns(&page, count);
	if (!options->no_heading)
		put_heading(&page, options);
	for (size_t i = 0; i < count; i++) {
		if (entries[i].value < report->function_count)
			put_function(&page, (uint32_t)entries[i].value);
		else
			put_cycle(&page, (size_t)entries[i].value);
		fputs("-----------------------------------------------\n", to);
	}
	free(page.numbers);
	free(entries);
}
