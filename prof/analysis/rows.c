/* Chooses the rows of the flat report and puts them in order. */
#include <stdlib.h>
#include <string.h>

#include "analysis/steps.h"
#include "base/table.h"
#include "dialect.h"

static bool
overlaps(const struct function *function, const struct mon_range *range)
{
	return function->image == range->image &&
	    function->address < range->high && range->low < function->end;
}

static bool
is_covered(const struct report *report, const struct function *function,
    const struct options *options)
{
	const struct mon_profile *mon = &report->profile->mon;

	if (report->profile->origin == FROM_CLASSIC)
		return !options->dialect->keeps_to_range ||
		    overlaps(function, &mon->classic.range);
	for (size_t i = 0; i < mon->range_count; i++)
		if (overlaps(function, &mon->ranges[i]))
			return true;
	return !has_flag(report, MON_RESTRICTED);
}

/*
 * The images whose unused functions -z lists: the program, those with a range,
 * and those with a profiled function.
 */
static bool *
find_profiled_images(const struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	bool *profiled = allocate(mon->image_count + 1, sizeof(*profiled));

	profiled[PROGRAM_IMAGE] = true;
	for (size_t i = 0; i < mon->range_count; i++)
		profiled[mon->ranges[i].image] = true;
	for (uint32_t i = 0; i < report->function_count; i++)
		if (is_profiled(report, i))
			profiled[report->functions[i].image] = true;
	return profiled;
}

static bool
has_row(const struct report *report, uint32_t index, const bool *profiled,
    const struct options *options)
{
	const struct function *function = &report->functions[index];
	const struct cost *cost = &report->costs[index];
	const struct node *nodes = report->graph.nodes;

	if (cost->self_ns > 0 ||
	    (nodes != NULL && nodes[index].is_reported &&
		(nodes[index].total_ns > 0 ||
		    function->kind == INLINED_CODE)) ||
	    (cost->calls > 0 && report->profile->origin != FROM_CLASSIC))
		return true;
	if (cost->calls == 0 &&
	    (!options->show_unused || function->owner != index ||
		function->is_stub || function->end == 0 ||
		!profiled[function->image]))
		return false;
	return is_covered(report, function, options);
}

struct named_row {
	const char *name;
	struct row row;
};

static int
compare_names(const void *one, const void *other)
{
	const struct named_row *a = one, *b = other;
	int order = strcmp(a->name, b->name);

	if (order != 0)
		return order;
	return a->row.function < b->row.function ? -1 : 1;
}

static void
sort_by_name(const struct report *report, struct sheet *sheet)
{
	struct named_row *rows = allocate(sheet->count, sizeof(*rows));

	for (size_t i = 0; i < sheet->count; i++)
		rows[i] = (struct named_row){
		    report->functions[sheet->rows[i].function].name,
		    sheet->rows[i]};
	qsort(rows, sheet->count, sizeof(*rows), compare_names);
	for (size_t i = 0; i < sheet->count; i++)
		sheet->rows[i] = rows[i].row;
	free(rows);
}

/* Functions are numbered in order of image and address. */
static uint64_t
key_of(const struct row *row, enum order order)
{
	if (order == BY_ADDRESS)
		return row->function;
	return UINT64_MAX - (order == BY_TIME ? row->self_ns : row->calls);
}

/* Stable, so an earlier sort breaks the ties. */
static void
sort_by_number(struct sheet *sheet, enum order order)
{
	const size_t count = sheet->count;
	struct mon_pair *pairs = allocate(count, 2 * sizeof(*pairs));
	struct row *rows = allocate(count, sizeof(*rows));

	for (size_t i = 0; i < count; i++)
		pairs[i] = (struct mon_pair){key_of(&sheet->rows[i], order), i};
	mon_sort(pairs, pairs + count, count);
	for (size_t i = 0; i < count; i++)
		rows[i] = sheet->rows[pairs[i].value];
	memcpy(sheet->rows, rows, count * sizeof(*rows));
	free(rows);
	free(pairs);
}

/* The rows arrive in order of address, which breaks the last ties. */
static void
sort_sheet(const struct report *report, struct sheet *sheet,
    const struct options *options)
{
	if (options->order == BY_ADDRESS)
		return;
	if (options->order == BY_NAME || options->dialect->ties_by_name)
		sort_by_name(report, sheet);
	else if (options->order == BY_TIME && !is_historical(options->dialect))
		sort_by_number(sheet, BY_CALLS);
	if (options->order != BY_NAME)
		sort_by_number(sheet, BY_TIME);
	if (options->order == BY_CALLS)
		sort_by_number(sheet, BY_CALLS);
}

static void
finish_sheet(
    struct report *report, struct sheet *sheet, const struct options *options)
{
	size_t kept = 0;

	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];

		increase(&sheet->ns, row->self_ns);
		increase(&sheet->calls, row->calls);
		if (is_selected(report, row->function)) {
			sheet->rows[kept++] = *row;
		} else if (report->choices[row->function] != HIDDEN) {
			sheet->omitted_rows++;
			increase(&sheet->omitted_ns, row->self_ns);
		}
	}
	sheet->count = kept;
	sort_sheet(report, sheet, options);
	if (has_limits(options))
		cut_sheet(report, sheet, options);
}

static void
list_whole(struct report *report, const struct options *options)
{
	bool *profiled = find_profiled_images(report);
	struct sheet *sheet = &report->whole;

	sheet->all_ns =
	    mon_saturating_add(report->inside_ns, report->outside_ns);
	sheet->rows = arena_allocate(
	    &report->memory, report->function_count, sizeof(*sheet->rows));
	for (uint32_t i = 0; i < report->function_count; i++) {
		const struct cost *cost = &report->costs[i];

		if (has_row(report, i, profiled, options))
			sheet->rows[sheet->count++] =
			    (struct row){i, cost->calls, cost->self_ns,
				cost->samples, cost->blocked_ns,
				cost->queued_ns, cost->longest_ns};
	}
	free(profiled);
	finish_sheet(report, sheet, options);
}

/* A row for each pair of part and function, keyed by their two numbers. */
struct tally {
	const uint32_t *parts; /* of each thread */
	struct table keys;
	struct row *rows;
	uint64_t *all_ns; /* of each part */
};

static void
add_to_tally(struct tally *tally, uint32_t thread, struct row cost)
{
	const uint64_t key =
	    (uint64_t)tally->parts[thread] << 32 | cost.function;
	struct row *row;
	uint32_t number;

	if (cost.calls == 0 && cost.self_ns == 0)
		return;
	if (table_add(&tally->keys, &key, &number)) {
		tally->rows = make_room(tally->rows, number, sizeof(cost));
		tally->rows[number] = cost;
		return;
	}
	row = &tally->rows[number];
	increase(&row->calls, cost.calls);
	increase(&row->self_ns, cost.self_ns);
	increase(&row->samples, cost.samples);
	increase(&row->blocked_ns, cost.blocked_ns);
	increase(&row->queued_ns, cost.queued_ns);
	keep_larger(&row->longest_ns, cost.longest_ns);
}

static void
tally_parts(const struct report *report, struct tally *tally)
{
	const struct mon_profile *mon = &report->profile->mon;

	for (size_t i = 0; i < mon->arc_count; i++)
		if (report->arc_callees[i] != NO_FUNCTION)
			add_to_tally(tally, mon->arcs[i].thread,
			    (struct row){.function = report->arc_callees[i],
				.calls = mon->arcs[i].calls});
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const struct times times = times_in(report, context);

		if (report->context_frames[i].function == NO_FUNCTION)
			continue;
		increase(&tally->all_ns[tally->parts[context->thread]],
		    context->self_ns);
		if (is_inside(report, context))
			add_to_tally(tally, context->thread,
			    (struct row){report->context_frames[i].function,
				calls_in(report, context), context->self_ns,
				samples_in(report, context), times.blocked_ns,
				times.queued_ns, longest_in(report, context)});
	}
}

static int
compare_processes(const void *one, const void *other)
{
	const struct sheet *a = one, *b = other;

	if (a->ns != b->ns)
		return a->ns > b->ns ? -1 : 1;
	if (a->calls != b->calls)
		return a->calls > b->calls ? -1 : 1;
	return a->part < b->part ? -1 : 1;
}

static void
list_sheets(struct report *report, enum division division,
    const struct options *options)
{
	const struct parts *parts = &report->frames->parts[division];
	struct sheets *sheets = &report->parts[division];
	struct tally tally = {parts->of_threads, .keys.width = 1,
	    .all_ns = allocate(parts->count, sizeof(*tally.all_ns))};
	struct mon_pair *pairs;
	struct row *rows;
	size_t count;

	tally_parts(report, &tally);
	count = tally.keys.count;
	pairs = allocate(count, 2 * sizeof(*pairs));
	for (size_t i = 0; i < count; i++)
		pairs[i] = (struct mon_pair){tally.keys.keys[i], i};
	mon_sort(pairs, pairs + count, count);
	rows = arena_allocate(&report->memory, count, sizeof(*rows));
	sheets->items = arena_allocate(
	    &report->memory, parts->count, sizeof(*sheets->items));
	for (size_t i = 0; i < count;) {
		const uint64_t part = pairs[i].key >> 32;
		struct sheet *sheet = &sheets->items[sheets->count++];

		sheet->part = &parts->items[part];
		sheet->all_ns = tally.all_ns[part];
		sheet->rows = rows + i;
		for (; i < count && pairs[i].key >> 32 == part; i++)
			sheet->rows[sheet->count++] =
			    tally.rows[pairs[i].value];
		finish_sheet(report, sheet, options);
	}
	if (division == PROCESSES)
		qsort(sheets->items, sheets->count, sizeof(*sheets->items),
		    compare_processes);
	free(pairs);
	free(tally.rows);
	free(tally.all_ns);
	table_free(&tally.keys);
}

void
list_rows(struct report *report, const struct options *options)
{
	list_whole(report, options);
	for (size_t i = 0; i < DIVISIONS; i++)
		if (report->frames->parts[i].count > 0)
			list_sheets(report, (enum division)i, options);
}
