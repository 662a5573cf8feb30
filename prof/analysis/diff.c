/* Pairs the functions of two reports by name, since builds move them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/report.h"
#include "base/file.h"

#define SIGMAS 2

struct side {
	const struct report *report;
	uint64_t *image_keys;
	uint32_t *pairs; /* of each function */
};

struct pairing {
	struct report *report;
	const struct options *options;
	struct side now, base;
	struct table namesakes; /* on either side */
	struct table pairs;
};

static double
period_of(const struct report *report)
{
	return report->samples == 0 ?
	    0 :
	    ((double)report->inside_ns + (double)report->outside_ns) /
		(double)report->samples;
}

static uint64_t
hash_image(const struct report *report, size_t number)
{
	return hash_text(base_name(number == 0 ?
		report->images[0].name :
		report->profile->mon.images[number - 1].path));
}

static bool
has_image_key(const struct side *side, uint64_t key)
{
	for (size_t i = 0; i < side->report->symbols->image_count; i++)
		if (side->image_keys[i] == key)
			return true;
	return false;
}

/* Images pair by name, but the two programs pair even if one was renamed. */
static void
pair_images(struct side *now, struct side *base)
{
	struct side *const sides[] = {now, base};

	for (size_t i = 0; i < COUNT_OF(sides); i++) {
		const struct report *report = sides[i]->report;
		const size_t count = report->symbols->image_count;

		sides[i]->image_keys = allocate(count, sizeof(uint64_t));
		for (size_t j = 0; j < count; j++)
			sides[i]->image_keys[j] = hash_image(report, j);
	}
	if (!has_image_key(base, now->image_keys[PROGRAM_IMAGE]) &&
	    !has_image_key(now, base->image_keys[PROGRAM_IMAGE]))
		base->image_keys[PROGRAM_IMAGE] =
		    now->image_keys[PROGRAM_IMAGE];
}

/* Digests the first so many bytes of a name, with the image. */
static uint64_t
hash_function(
    const struct side *side, const struct function *function, size_t length)
{
	const uint64_t image =
	    function->kind == NO_CODE ? 0 : side->image_keys[function->image];

	return hash_bytes(image + (function->kind == INLINED_CODE),
	    function->raw_name, length);
}

static uint64_t
hash_name(const struct side *side, const struct function *function)
{
	return hash_function(side, function, strlen(function->raw_name));
}

static uint64_t
hash_file(const struct function *function)
{
	return function->file == NULL ? 0 :
					hash_text(base_name(function->file));
}

static void
note_namesakes(struct pairing *pairing, const struct side *side)
{
	const struct report *report = side->report;
	uint32_t number;

	for (size_t i = 0; i < report->symbols->function_count; i++)
		if (report->symbols->functions[i].qualifier != NULL)
			table_add(&pairing->namesakes,
			    (uint64_t[]){
				hash_name(side, &report->functions[i])},
			    &number);
}

/* A function's file counts only where it may tell namesakes apart. */
static uint64_t
file_key(const struct pairing *pairing, const struct side *side,
    const struct function *function)
{
	uint32_t number;

	return function->kind == INLINED_CODE ||
		table_find(&pairing->namesakes,
		    (uint64_t[]){hash_name(side, function)}, &number) ?
	    hash_file(function) :
	    0;
}

static void
pair_functions(struct pairing *pairing, struct side *side)
{
	const struct report *report = side->report;

	side->pairs = arena_allocate(
	    &pairing->report->memory, report->function_count, sizeof(uint32_t));
	for (size_t i = 0; i < report->function_count; i++) {
		const struct function *function = &report->functions[i];

		table_add(&pairing->pairs,
		    (uint64_t[]){hash_name(side, function),
			file_key(pairing, side, function)},
		    &side->pairs[i]);
	}
}

/*
 * A small change can make the compiler send a function's calls to a clone, or
 * number the clone afresh.  f.part.0 is no such clone: it is called by f.
 */
static size_t
length_without_clone(const char *name)
{
	static const char *const suffixes[] = {
	    ".isra.", ".constprop.", ".lto_priv.", ".llvm.", ".specialized."};
	const char *part = strstr(name, ".part.");
	size_t length = strlen(name);

	if (part != NULL)
		return (size_t)(part - name) + strlen(".part");
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		const char *suffix = strstr(name, suffixes[i]);

		if (suffix != NULL && (size_t)(suffix - name) < length)
			length = (size_t)(suffix - name);
	}
	return length;
}

static const char *
name_for_machines(
    const struct function *function, const struct options *options)
{
	if (options->names != SHORT_NAMES)
		return function->name;
	return options->demangle ? function->full_name : function->raw_name;
}

static struct change *
change_for(struct pairing *pairing, const struct side *side, uint32_t index)
{
	const struct report *report = side->report;
	const struct function *function = &report->functions[index];
	struct diff *diff = &pairing->report->diff;
	uint32_t *number = &diff->pair_changes[side->pairs[index]];

	if (*number == NO_CHANGE) {
		diff->changes = make_room(
		    diff->changes, diff->count, sizeof(*diff->changes));
		*number = (uint32_t)diff->count++;
		diff->changes[*number] = (struct change){
		    .name = name_for_machines(function, pairing->options),
		    .image = image_name(report->frames, index),
		    .label = label_of(
			report->frames, index, &pairing->report->memory),
		    .pair = side->pairs[index],
		    .family = file_key(pairing, side, function) +
			hash_function(side, function,
			    length_without_clone(function->raw_name))};
	}
	return &diff->changes[*number];
}

static void
add_side(struct pairing *pairing, const struct side *side)
{
	const struct report *report = side->report;
	const bool is_base = side == &pairing->base;
	struct change *total = &pairing->report->diff.total;

	for (size_t i = 0; i < report->whole.count; i++) {
		const struct row *row = &report->whole.rows[i];
		struct change *change =
		    change_for(pairing, side, row->function);

		increase(
		    is_base ? &change->base_calls : &change->calls, row->calls);
		increase(is_base ? &change->base_ns : &change->ns,
		    pairing->options->graph ?
			report->graph.nodes[row->function].total_ns :
			row->self_ns);
	}
	*(is_base ? &total->base_calls : &total->calls) = report->calls;
	*(is_base ? &total->base_ns : &total->ns) = report->inside_ns;
}

static void
list_changes(struct report *report, const struct options *options)
{
	struct pairing pairing = {.report = report,
	    .options = options,
	    .now.report = report,
	    .base.report = report->base,
	    .namesakes.width = 1,
	    .pairs.width = 2};
	struct diff *diff = &report->diff;

	pair_images(&pairing.now, &pairing.base);
	note_namesakes(&pairing, &pairing.now);
	note_namesakes(&pairing, &pairing.base);
	pair_functions(&pairing, &pairing.now);
	pair_functions(&pairing, &pairing.base);
	diff->pairs = pairing.now.pairs;
	diff->base_pairs = pairing.base.pairs;
	diff->pair_count = pairing.pairs.count;
	diff->pair_changes =
	    arena_allocate(&report->memory, diff->pair_count, sizeof(uint32_t));
	for (size_t i = 0; i < diff->pair_count; i++)
		diff->pair_changes[i] = NO_CHANGE;
	add_side(&pairing, &pairing.now);
	add_side(&pairing, &pairing.base);

	free(pairing.now.image_keys);
	free(pairing.base.image_keys);
	table_free(&pairing.namesakes);
	table_free(&pairing.pairs);
}

/* The number of samples in a function is taken to be a Poisson variable. */
double
sampling_error(const struct diff *diff, uint64_t base_ns, uint64_t ns)
{
	return SIGMAS *
	    sqrt((double)base_ns * diff->base_period_ns +
		(double)ns * diff->period_ns);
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
	const size_t most = options->top > 0 ? options->top : SIZE_MAX;
	size_t kept = 0;

	diff->selected_count = diff->count;
	for (size_t i = 0; i < diff->count && kept < most; i++) {
		const struct change change = diff->changes[i];

		if (!is_large_enough(change.ns, diff->total.ns, options) &&
		    !is_large_enough(
			change.base_ns, diff->total.base_ns, options))
			continue;
		diff->changes[i] = diff->changes[kept];
		diff->changes[kept++] = change;
	}
	diff->count = kept;
	for (size_t i = 0; i < diff->selected_count; i++)
		diff->pair_changes[diff->changes[i].pair] =
		    i < kept ? (uint32_t)i : NO_CHANGE;
}

void
compare_reports(struct report *report, const struct report *base,
    const struct options *options)
{
	struct diff *diff = &report->diff;
	struct change *total = &diff->total;

	report->base = base;
	total->name = total->label = "<total>";
	total->image = "";
	diff->period_ns = period_of(report);
	diff->base_period_ns = period_of(base);
	list_changes(report, options);
	total->error_ns = sampling_error(diff, total->base_ns, total->ns);
	for (size_t i = 0; i < diff->count; i++)
		diff->changes[i].error_ns = sampling_error(
		    diff, diff->changes[i].base_ns, diff->changes[i].ns);
	if (diff->count > 0)
		qsort(diff->changes, diff->count, sizeof(*diff->changes),
		    options->order == BY_NAME	   ? by_name :
			options->order == BY_CALLS ? by_calls :
						     by_time);
	shorten_changes(diff, options);
}
