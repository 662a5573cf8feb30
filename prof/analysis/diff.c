/* Compares the figures of the functions that the frames stage has paired. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/steps.h"
#include "frames/clones.h"

#define SIGMAS 2

/* The function that lends its name to a change. */
struct namer {
	const struct report *report;
	uint32_t function;
	bool has_company; /* so that its suffix or qualifier would mislead */
};

struct comparison {
	struct report *report;
	const struct options *options;
	struct namer *namers; /* of each pair */
	uint32_t *numbers;    /* of each pair's change, or NO_CHANGE */
};

static double
period_of(const struct report *report)
{
	return report->samples == 0 ?
	    0 :
	    (double)running_ns(report->sampled) / (double)report->samples;
}

/* The number of samples in a function is taken to be a Poisson variable. */
double
sampling_error(const struct diff *diff, uint64_t base_ns, uint64_t ns)
{
	return SIGMAS *
	    sqrt((double)base_ns * diff->base_period_ns +
		(double)ns * diff->period_ns);
}

/* An ordinary function names its pair before a clone or an inlined copy. */
static int
rank_of(const struct function *function)
{
	if (function->kind == INLINED_CODE)
		return 0;
	return is_clone(function->raw_name) ? 1 : 2;
}

static void
choose_namers(struct comparison *comparison, const struct report *side)
{
	for (size_t i = 0; i < side->whole.count; i++) {
		const uint32_t number = side->whole.rows[i].function;
		const struct function *function = &side->functions[number];
		struct namer *namer =
		    &comparison->namers[side->frames->pairs[number]];
		const struct function *known = namer->report == NULL ?
		    NULL :
		    &namer->report->functions[namer->function];

		if (known == NULL || rank_of(function) > rank_of(known))
			*namer = (struct namer){.report = side, number};
		else if (rank_of(function) == rank_of(known))
			namer->has_company |= namer->report == side ||
			    strcmp(function->raw_name, known->raw_name) != 0;
	}
}

static struct change
empty_change(const struct comparison *comparison, uint32_t pair)
{
	const struct namer *namer = &comparison->namers[pair];
	const struct frames *frames = namer->report->frames;
	struct arena *memory = &comparison->report->memory;
	struct function function = frames->functions[namer->function];

	if (namer->has_company && stands_for_original(function.raw_name)) {
		const char **names[] = {
		    &function.name, &function.full_name, &function.raw_name};

		for (size_t i = 0; i < COUNT_OF(names); i++)
			*names[i] = arena_printf(memory, "%.*s",
			    (int)length_of_original(*names[i]), *names[i]);
		function.qualifier = NULL;
	}
	return (struct change){
	    .name = name_for_scripts(&function, comparison->options),
	    .image = image_name(frames, namer->function),
	    .label = label_for(frames, &function, true, memory),
	    .pair = pair};
}

/* totals is NULL, or has each pair's time to compare in place of its own. */
static void
add_side(struct comparison *comparison, struct diff *diff,
    const struct report *side, const struct sheet *sheet,
    const uint64_t *totals)
{
	const bool is_base = side != comparison->report;

	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];
		const uint32_t pair = side->frames->pairs[row->function];
		uint32_t *number = &comparison->numbers[pair];
		struct change *change;
		uint64_t *ns;

		if (comparison->namers[pair].report == NULL)
			comparison->namers[pair] =
			    (struct namer){.report = side, row->function};
		if (*number == NO_CHANGE) {
			diff->changes = make_room(
			    diff->changes, diff->count, sizeof(*change));
			*number = (uint32_t)diff->count++;
			diff->changes[*number] = empty_change(comparison, pair);
		}
		change = &diff->changes[*number];
		ns = is_base ? &change->base_ns : &change->ns;
		increase(
		    is_base ? &change->base_calls : &change->calls, row->calls);
		*ns = totals != NULL ? totals[pair] :
				       mon_saturating_add(*ns, row->self_ns);
	}
	*(is_base ? &diff->total.base_calls : &diff->total.calls) =
	    sheet->calls;
	*(is_base ? &diff->total.base_ns : &diff->total.ns) = sheet->ns;
}

/* The state of add_up_pairs(). */
struct pair_totals {
	const struct report *side;
	uint32_t *depths;
	uint64_t *ns;
};

static void
visit_pair(void *state, uint32_t number, bool is_entered)
{
	struct pair_totals *totals = state;
	const struct stack *stack = &totals->side->stacks.items[number];
	const uint32_t pair = totals->side->frames->pairs[stack->function];

	if (!is_entered)
		totals->depths[pair]--;
	else if (totals->depths[pair]++ == 0)
		increase(&totals->ns[pair], stack->total_ns);
}

/* One form of a function may call another, so their totals cannot be added. */
static uint64_t *
add_up_pairs(const struct report *side)
{
	const size_t count = side->frames->pair_count;
	struct pair_totals totals = {side, allocate(count, sizeof(uint32_t)),
	    allocate(count, sizeof(uint64_t))};

	visit_stacks(&side->stacks, visit_pair, &totals);
	free(totals.depths);
	return totals.ns;
}

static uint64_t
distance(uint64_t a, uint64_t b)
{
	return a > b ? a - b : b - a;
}

static int
by_name(const void *one, const void *other)
{
	const struct change *a = one, *b = other;

	return strcmp(a->label, b->label);
}

static int
by_calls(const void *one, const void *other)
{
	const struct change *a = one, *b = other;
	const uint64_t in_a = distance(a->base_calls, a->calls);
	const uint64_t in_b = distance(b->base_calls, b->calls);

	return in_a == in_b ? by_name(a, b) : in_a > in_b ? -1 : 1;
}

static int
by_time(const void *one, const void *other)
{
	const struct change *a = one, *b = other;
	const uint64_t in_a = distance(a->base_ns, a->ns);
	const uint64_t in_b = distance(b->base_ns, b->ns);

	return in_a == in_b ? by_calls(a, b) : in_a > in_b ? -1 : 1;
}

/* Moves what --top and --min leave out to the end. */
static void
shorten_changes(struct diff *diff, const struct options *options)
{
	size_t kept = 0;

	diff->selected_count = diff->count;
	for (size_t i = 0; i < diff->count && is_within_top(kept, options);
	     i++) {
		const struct change change = diff->changes[i];

		if (!is_large_enough(change.ns, diff->total.ns, options) &&
		    !is_large_enough(
			change.base_ns, diff->total.base_ns, options))
			continue;
		diff->changes[i] = diff->changes[kept];
		diff->changes[kept++] = change;
	}
	diff->count = kept;
}

/* Leaves comparison->numbers empty for the next table. */
static void
finish_changes(struct comparison *comparison, struct diff *diff)
{
	const struct options *options = comparison->options;
	struct change *total = &diff->total;

	diff->period_ns = period_of(comparison->report);
	diff->base_period_ns = period_of(comparison->report->base);
	total->name = total->label = "<total>";
	total->image = "";
	total->error_ns = sampling_error(diff, total->base_ns, total->ns);
	for (size_t i = 0; i < diff->count; i++) {
		struct change *change = &diff->changes[i];

		change->error_ns =
		    sampling_error(diff, change->base_ns, change->ns);
		comparison->numbers[change->pair] = NO_CHANGE;
	}
	if (diff->count > 0)
		qsort(diff->changes, diff->count, sizeof(*diff->changes),
		    options->order == BY_NAME	   ? by_name :
			options->order == BY_CALLS ? by_calls :
						     by_time);
	shorten_changes(diff, options);
}

static void
compare_wholes(struct comparison *comparison)
{
	struct report *report = comparison->report;
	const struct report *const sides[] = {report, report->base};

	for (size_t i = 0; i < COUNT_OF(sides); i++)
		choose_namers(comparison, sides[i]);
	for (size_t i = 0; i < COUNT_OF(sides); i++) {
		uint64_t *totals =
		    comparison->options->graph ? add_up_pairs(sides[i]) : NULL;

		add_side(comparison, &report->diff, sides[i], &sides[i]->whole,
		    totals);
		free(totals);
	}
	finish_changes(comparison, &report->diff);
}

static void
pair_sheets(struct sheets *own, const struct sheets *side, struct table *keys)
{
	for (size_t i = 0; i < side->count; i++) {
		const struct sheet *sheet = &side->items[i];
		uint32_t number;

		if (table_add(keys, &sheet->part->key, &number)) {
			own->diffs = make_room(
			    own->diffs, own->diff_count++, sizeof(*own->diffs));
			own->diffs[number] = (struct part_diff){0};
		}
		*(side == own ? &own->diffs[number].sheet :
				&own->diffs[number].base_sheet) = sheet;
	}
}

static void
compare_parts(struct comparison *comparison, size_t division)
{
	struct report *report = comparison->report;
	struct sheets *sheets = &report->parts[division];
	struct table keys = {.width = 1};

	pair_sheets(sheets, sheets, &keys);
	pair_sheets(sheets, &report->base->parts[division], &keys);
	table_free(&keys);
	for (size_t i = 0; i < sheets->diff_count; i++) {
		struct part_diff *pair = &sheets->diffs[i];

		if (pair->sheet != NULL)
			add_side(
			    comparison, &pair->diff, report, pair->sheet, NULL);
		if (pair->base_sheet != NULL)
			add_side(comparison, &pair->diff, report->base,
			    pair->base_sheet, NULL);
		finish_changes(comparison, &pair->diff);
	}
}

void
compare_reports(struct report *report, const struct report *base,
    const struct options *options)
{
	const size_t count = report->frames->pair_count;
	struct diff *diff = &report->diff;
	struct comparison comparison = {report, options,
	    allocate(count, sizeof(struct namer)),
	    arena_allocate(&report->memory, count, sizeof(uint32_t))};

	report->base = base;
	for (size_t i = 0; i < count; i++)
		comparison.numbers[i] = NO_CHANGE;
	compare_wholes(&comparison);
	for (size_t i = 0; i < DIVISIONS; i++)
		compare_parts(&comparison, i);
	diff->pair_changes = comparison.numbers;
	for (size_t i = 0; i < diff->count; i++)
		diff->pair_changes[diff->changes[i].pair] = (uint32_t)i;
	free(comparison.namers);
}
