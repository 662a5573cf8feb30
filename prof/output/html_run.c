/* The stacks, the counts and the tables of one run, for the HTML report. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/flames.h"
#include "output/html.h"

/* A thread's part of the list of frames. */
struct span {
	size_t first, end;
};

struct run {
	struct page *page;
	const struct report *side;
	struct span *spans; /* for each label of a part */
	size_t frame_count;
};

/* Adds a stack and all above it, depth first.  It may be of any depth. */
static void
add_frames(const struct run *run, uint32_t bottom, struct columns *frames)
{
	const struct stack *stacks = run->side->stacks.items;
	uint32_t at = bottom;
	size_t depth = 0;

	for (;;) {
		const struct stack *stack = &stacks[at];

		add_cells(frames,
		    (uint64_t[]){depth,
			page_function(run->page, run->side, stack->function),
			page_position(run->page, run->side, stack->position,
			    stack->function),
			stack->self_ns});
		if (stack->first_child != EMPTY_STACK) {
			at = stack->first_child;
			depth++;
			continue;
		}
		for (; at != bottom && stacks[at].next_sibling == EMPTY_STACK;
		     at = stacks[at].parent)
			depth--;
		if (at == bottom)
			return;
		at = stacks[at].next_sibling;
	}
}

static struct span *
span_of(const struct run *run, uint32_t label)
{
	return &run->spans[label -
	    run->side->frames->parts[PROCESSES].first_label];
}

/* A process or a thread is not a frame on the page, but a range of frames. */
static void
add_parts(const struct run *run, uint32_t parent, struct columns *frames)
{
	const struct stack *stacks = run->side->stacks.items;

	for (uint32_t at = stacks[parent].first_child; at != EMPTY_STACK;
	     at = stacks[at].next_sibling) {
		const size_t first = frames->count;

		if (!is_part_label(run->side->frames, stacks[at].function)) {
			add_frames(run, at, frames);
			continue;
		}
		add_parts(run, at, frames);
		*span_of(run, stacks[at].function) =
		    (struct span){first, frames->count};
	}
}

static void
put_frames(struct run *run)
{
	static const char *const names[] = {"depth", "fn", "position", "self"};
	struct columns frames = {.width = COUNT_OF(names)};

	add_parts(run, EMPTY_STACK, &frames);
	run->frame_count = frames.count;
	put_columns(&frames, names, run->page->to);
}

static void
put_arcs(const struct run *run)
{
	static const char *const names[] = {
	    "thread", "caller", "callee", "position", "calls"};
	const struct report *side = run->side;
	const struct graph *graph = &side->graph;
	struct columns arcs = {.width = COUNT_OF(names)};

	for (size_t i = 0; i < graph->thread_call_count; i++) {
		const struct thread_calls *part = &graph->thread_calls[i];
		const struct arc *arc = &graph->arcs[part->arc];
		uint32_t caller;

		if (!is_reported_arc(graph, arc))
			continue;
		caller = page_function(run->page, side, arc->caller);
		add_cells(&arcs,
		    (uint64_t[]){
			side->frames->parts[THREADS].of_threads[part->thread],
			caller, page_function(run->page, side, arc->callee),
			page_position(
			    run->page, side, arc->position, arc->caller),
			part->calls});
	}
	put_columns(&arcs, names, run->page->to);
}

/* The page adds up total times from the stacks. */
static void
put_rows(const struct run *run, const struct sheet *sheet)
{
	static const char *const names[] = {"fn", "self", "calls"};
	struct columns rows = {.width = COUNT_OF(names)};

	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];

		if (is_minor_change(
			run->page->report, run->side, row->function))
			continue;
		add_cells(&rows,
		    (uint64_t[]){
			page_function(run->page, run->side, row->function),
			row->self_ns, row->calls});
	}
	put_columns(&rows, names, run->page->to);
}

static void
put_sheet(const struct run *run, const struct sheet *sheet)
{
	struct page *page = run->page;
	struct span span = {0, run->frame_count};
	int64_t thread = -1;

	fputs("{\"title\":", page->to);
	if (sheet->part != NULL) {
		const struct parts *threads =
		    &run->side->frames->parts[THREADS];

		thread = sheet->part - threads->items;
		span = *span_of(run, threads->first_label + (uint32_t)thread);
		put_page_string(page, sheet->part->title);
	} else {
		put_page_string(page, "All threads");
	}
	fprintf(page->to,
	    ",\"thread\":%" PRId64 ",\"ns\":%" PRIu64 ",\"allNs\":%" PRIu64
	    ",\"firstFrame\":%" PRIu64 ",\"endFrame\":%" PRIu64 ",\"rows\":{",
	    thread, sheet->ns, sheet->all_ns, (uint64_t)span.first,
	    (uint64_t)span.end);
	put_rows(run, sheet);
	fputs("}}", page->to);
}

/*
 * The base's threads are in the order of their partners in the run.  This
 * writes nothing for a single thread, as the page then offers no choice.
 */
static void
put_threads(const struct run *run)
{
	const struct report *report = run->page->report;

	for (size_t i = 0; report->parts[THREADS].count > 1 &&
	     i < report->parts[THREADS].count;
	     i++) {
		const struct sheet *sheet = run->side == report ?
		    &report->parts[THREADS].items[i] :
		    report->parts[THREADS].diffs[i].base_sheet;

		fputs(i > 0 ? ",\n" : "", run->page->to);
		if (sheet != NULL)
			put_sheet(run, sheet);
		else
			fputs("null", run->page->to);
	}
}

/* Without call sites, as in a classic mon.out, nothing can be estimated. */
static bool
knows_callers(const struct report *side)
{
	return !side->graph.is_estimate ||
	    (side->profile->origin != FROM_CLASSIC &&
		side->profile->mon.arc_count > 0);
}

void
put_page_run(struct page *page, const struct report *side)
{
	struct run run = {page, side,
	    .spans = allocate(side->function_count -
		    side->frames->parts[PROCESSES].first_label,
		sizeof(*run.spans))};
	FILE *to = page->to;

	fputs("{\"profile\":", to);
	put_page_string(page, side->profile->path);
	fprintf(to,
	    ",\"unsampled\":%" PRIu64 ",\"samples\":%" PRIu64
	    ",\"calls\":%" PRIu64
	    ",\"isEstimate\":%s,\"knowsCallers\":%s,\n\"frames\":{",
	    side->unsampled_ns, side->samples, side->calls,
	    side->graph.is_estimate ? "true" : "false",
	    knows_callers(side) ? "true" : "false");
	put_frames(&run);
	fputs("},\n\"arcs\":{", to);
	put_arcs(&run);
	fputs("},\n\"whole\":", to);
	put_sheet(&run, &side->whole);
	fputs(",\n\"threads\":[", to);
	put_threads(&run);
	fputs("]}", to);
	free(run.spans);
}
