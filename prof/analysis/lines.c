/* Adds up time by source line. */
#include <stdlib.h>

#include "analysis/steps.h"

static struct line_row *
row_for(struct lines *lines, struct table *keys, uint32_t function,
    uint32_t position)
{
	uint32_t number;

	if (table_add(keys, (uint64_t[]){(uint64_t)function << 32 | position},
		&number)) {
		lines->rows =
		    make_room(lines->rows, number, sizeof(*lines->rows));
		lines->rows[lines->row_count++] = (struct line_row){
		    .function = function, .position = position};
	}
	return &lines->rows[number];
}

/*
 * One sample's inlined frames may name a line or a file more than once.  The
 * visitors remember which context was charged last, so that each is charged
 * once.
 */
struct tally {
	struct table keys;
	size_t *line_visitors, *file_visitors; /* the last context, plus 1 */
};

static void
charge_frames(struct report *report, struct tally *tally, size_t index)
{
	const struct mon_context *context =
	    &report->profile->mon.contexts[index];
	struct lines *lines = &report->lines;
	struct frame frame = report->context_frames[index];
	bool is_innermost = true;

	do {
		const uint32_t file =
		    file_number_at(report->frames, frame.position);
		struct line_row *row;

		if (is_selected(report, frame.function) &&
		    tally->line_visitors[frame.position] != index + 1) {
			row = row_for(lines, &tally->keys, frame.function,
			    frame.position);
			increase(
			    is_innermost ? &row->self_ns : &row->inlined_ns,
			    context->self_ns);
			increase(&row->samples,
			    is_innermost ? samples_in(report, context) : 0);
			if (tally->file_visitors[file] != index + 1)
				increase(
				    &lines->file_ns[file], context->self_ns);
			tally->line_visitors[frame.position] =
			    tally->file_visitors[file] = index + 1;
		}
		is_innermost = false;
	} while (step_outward(report->frames, &frame));
}

static void
add_rows(struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	const struct positions *positions = &report->frames->positions;
	struct arena memory = {0};
	struct tally tally = {{.width = 1},
	    arena_allocate(&memory, positions->count, sizeof(size_t)),
	    arena_allocate(&memory, positions->files.count, sizeof(size_t))};

	report->lines.file_ns = arena_allocate(
	    &report->memory, positions->files.count, sizeof(uint64_t));
	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].self_ns > 0 &&
		    report->inside_contexts[i] &&
		    report->context_frames[i].function != NO_FUNCTION)
			charge_frames(report, &tally, i);
	for (uint32_t i = 0; i < report->function_count; i++)
		if (report->costs[i].calls > 0 && is_selected(report, i))
			row_for(&report->lines, &tally.keys, i,
			    report->functions[i].position)
			    ->calls = report->costs[i].calls;
	table_free(&tally.keys);
	arena_free(&memory);
}

/*
 * Applies --top and --min.  --annotate ranks whole lines of source, which may
 * have rows of several functions.
 */
static void
cut_lines(struct report *report, const struct options *options)
{
	struct lines *lines = &report->lines;
	const size_t count = options->annotate ?
	    report->frames->positions.count :
	    lines->row_count;
	struct mon_pair *ranks = allocate(count, 2 * sizeof(*ranks));
	bool *is_kept = allocate(count, sizeof(*is_kept));
	size_t kept = 0;

	for (size_t i = 0; i < lines->row_count; i++) {
		const struct line_row *row = &lines->rows[i];

		if (!options->annotate)
			ranks[i].key = row->self_ns;
		else if (row->position != NO_POSITION)
			increase(&ranks[row->position].key,
			    mon_saturating_add(row->self_ns, row->inlined_ns));
	}
	for (size_t i = 0; i < count; i++)
		ranks[i] = (struct mon_pair){~ranks[i].key, i};
	mon_sort(ranks, ranks + count, count);
	for (size_t i = 0; i < count && ~ranks[i].key > 0; i++) {
		if (is_within_top(kept, options) &&
		    is_large_enough(
			~ranks[i].key, report->inside_ns, options)) {
			is_kept[ranks[i].value] = true;
			kept++;
		}
	}
	for (size_t i = 0; i < lines->row_count; i++) {
		struct line_row *row = &lines->rows[i];

		row->is_minor = !is_kept[options->annotate ? row->position : i];
	}
	free(is_kept);
	free(ranks);
}

static int
compare_rows(const void *one, const void *other)
{
	const struct line_row *a = one, *b = other;

	if (a->self_ns != b->self_ns)
		return a->self_ns > b->self_ns ? -1 : 1;
	if (a->function != b->function)
		return a->function < b->function ? -1 : 1;
	return (a->position > b->position) - (a->position < b->position);
}

void
list_lines(struct report *report, const struct options *options)
{
	struct lines *lines = &report->lines;

	add_rows(report);
	if (lines->row_count > 0)
		qsort(lines->rows, lines->row_count, sizeof(*lines->rows),
		    compare_rows);
	if (has_limits(options))
		cut_lines(report, options);
}
