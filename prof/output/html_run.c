/* The stacks, the counts and the tables of one run, for the HTML report. */
#include <inttypes.h>
#include <stdlib.h>

#include "output/flames.h"
#include "output/html.h"

/* What the page needs to know of the whole or a part, beside its sheet. */
struct portion {
	size_t first, end; /* in the list of frames */
	struct times all, inside;
};

struct run {
	struct page *page;
	const struct report *side;
	struct portion whole, *parts; /* for each label of a part */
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

static struct portion *
portion_of(const struct run *run, uint32_t label)
{
	return &run->parts[label -
	    run->side->frames->parts[PROCESSES].first_label];
}

static void
add_up_waits(struct run *run)
{
	const struct report *side = run->side;
	const struct mon_profile *mon = &side->profile->mon;

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const struct times times = times_in(side, context);
		struct portion *portions[DIVISIONS + 1] = {
		    [DIVISIONS] = &run->whole};

		if (side->context_frames[i].function == NO_FUNCTION)
			continue;
		for (size_t j = 0; j < DIVISIONS; j++)
			portions[j] = portion_of(run,
			    side->frames->parts[j].first_label +
				side->frames->parts[j]
				    .of_threads[context->thread]);
		for (size_t j = 0; j < COUNT_OF(portions); j++) {
			add_times(&portions[j]->all, times);
			if (is_inside(side, context))
				add_times(&portions[j]->inside, times);
		}
	}
}

/* A process or a thread is not a frame on the page, but a range of frames. */
static void
add_parts(const struct run *run, uint32_t parent, struct columns *frames)
{
	const struct stack *stacks = run->side->stacks.items;

	for (uint32_t at = stacks[parent].first_child; at != EMPTY_STACK;
	     at = stacks[at].next_sibling) {
		if (!is_part_label(run->side->frames, stacks[at].function)) {
			add_frames(run, at, frames);
			continue;
		}
		portion_of(run, stacks[at].function)->first = frames->count;
		add_parts(run, at, frames);
		portion_of(run, stacks[at].function)->end = frames->count;
	}
}

static void
put_frames(struct run *run)
{
	static const char *const names[] = {"depth", "fn", "position", "self"};
	struct columns frames = {.width = COUNT_OF(names)};

	add_parts(run, EMPTY_STACK, &frames);
	run->whole.end = frames.count;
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
	static const char *const names[] = {
	    "fn", "self", "calls", "waited", "longest"};
	const bool has_longest = has_flag(run->side, MON_HAS_LONGEST);
	struct columns rows = {.width = COUNT_OF(names) - !has_longest -
		(!has_longest && !run->side->frames->shows_waits)};

	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];

		if (is_minor_change(
			run->page->report, run->side, row->function))
			continue;
		add_cells(&rows,
		    (uint64_t[]){
			page_function(run->page, run->side, row->function),
			row->self_ns, row->calls,
			mon_saturating_add(row->blocked_ns, row->queued_ns),
			row->longest_ns});
	}
	put_columns(&rows, names, run->page->to);
}

/* The division matters only if the sheet is a part's. */
static void
put_sheet(
    const struct run *run, const struct sheet *sheet, enum division division)
{
	const struct parts *parts = run->side->frames->parts;
	const struct portion *portion = &run->whole;
	const struct part *part = sheet->part;
	int64_t numbers[DIVISIONS] = {-1, -1};
	FILE *to = run->page->to;

	if (part != NULL) {
		numbers[division] = part - parts[division].items;
		if (division == THREADS)
			numbers[PROCESSES] =
			    part->process - parts[PROCESSES].items;
		portion = portion_of(run,
		    parts[division].first_label + (uint32_t)numbers[division]);
	}
	fputs("{\"title\":", to);
	put_page_string(run->page, part != NULL ? part->title : "");
	fprintf(to,
	    ",\"process\":%" PRId64 ",\"thread\":%" PRId64 ",\"ns\":%" PRIu64
	    ",\"allNs\":%" PRIu64 ",\"firstFrame\":%" PRIu64
	    ",\"endFrame\":%" PRIu64,
	    numbers[PROCESSES], numbers[THREADS], sheet->ns, sheet->all_ns,
	    (uint64_t)portion->first, (uint64_t)portion->end);
	if (run->side->frames->shows_waits)
		fprintf(to,
		    ",\"waits\":{\"blocked\":%" PRIu64 ",\"queued\":%" PRIu64
		    ",\"inRange\":%" PRIu64 "}",
		    portion->all.blocked_ns, portion->all.queued_ns,
		    portion->inside.ns - running_ns(portion->inside));
	fputs(",\"rows\":{", to);
	put_rows(run, sheet);
	fputs("}}", to);
}

/*
 * The base's parts are in the order of their partners in the run.  This writes
 * nothing for a single one, as the page then offers no choice.
 */
static void
put_sheets(const struct run *run, enum division division)
{
	const struct sheets *sheets = &run->page->report->parts[division];

	for (size_t i = 0; sheets->count > 1 && i < sheets->count; i++) {
		const struct sheet *sheet = run->side == run->page->report ?
		    &sheets->items[i] :
		    sheets->diffs[i].base_sheet;

		fputs(i > 0 ? ",\n" : "", run->page->to);
		if (sheet != NULL)
			put_sheet(run, sheet, division);
		else
			fputs("null", run->page->to);
	}
}

static void
put_owners(const struct run *run)
{
	static const char *const name = "processOf";
	const struct parts *parts = run->side->frames->parts;
	struct columns owners = {.width = 1};

	for (size_t i = 0; i < parts[THREADS].count; i++)
		add_cells(&owners,
		    &(uint64_t){(uint64_t)(parts[THREADS].items[i].process -
			parts[PROCESSES].items)});
	put_columns(&owners, &name, run->page->to);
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
	    .parts = allocate(side->function_count -
		    side->frames->parts[PROCESSES].first_label,
		sizeof(*run.parts))};
	FILE *to = page->to;
	const struct diff *diff = &page->report->diff;

	if (side->frames->shows_waits)
		add_up_waits(&run);
	fputs("{\"profile\":", to);
	put_page_string(page, side->profile->path);
	fprintf(to,
	    ",\"unsampled\":%" PRIu64 ",\"samples\":%" PRIu64
	    ",\"period\":%.17g,\"calls\":%" PRIu64
	    ",\"isEstimate\":%s,\"knowsCallers\":%s,\n\"frames\":{",
	    side->unsampled_ns, side->samples,
	    side == page->report ? diff->period_ns : diff->base_period_ns,
	    side->calls, side->graph.is_estimate ? "true" : "false",
	    knows_callers(side) ? "true" : "false");
	put_frames(&run);
	fputs("},\n\"arcs\":{", to);
	put_arcs(&run);
	fputs("},\n\"whole\":", to);
	put_sheet(&run, &side->whole, DIVISIONS);
	fputs(",\n\"processes\":[", to);
	put_sheets(&run, PROCESSES);
	fputs("],\n\"threads\":[", to);
	put_sheets(&run, THREADS);
	fputs("],\n", to);
	put_owners(&run);
	fputs(",\n\"idle\":", to);
	put_page_idle(page, side);
	putc('}', to);
	free(run.parts);
}
