/* Which functions the filters let through, and how much they leave out. */
#include <stdlib.h>
#include <string.h>

#include "analysis/steps.h"
#include "base/glob.h"
#include "frames/clones.h"
#include "symbols/short_name.h"

/* Compares literally too: as a glob, "operator[]" does not match itself. */
static bool
matches(const char *pattern, const char *name)
{
	return glob_matches(pattern, name) || strcmp(pattern, name) == 0;
}

static bool
matches_or_original(const char *pattern, const char *name, struct arena *arena)
{
	const size_t length = length_of_original(name);

	return matches(pattern, name) ||
	    (name[length] != '\0' &&
		matches(
		    pattern, arena_printf(arena, "%.*s", (int)length, name)));
}

bool
matches_function(const char *pattern, const struct function *function)
{
	struct arena memory = {0};
	const char *raw = function->raw_name, *full = function->full_name;
	const char *brief = short_name(full, &memory);
	const bool is_match = matches_or_original(pattern, raw, &memory) ||
	    (full != raw && matches_or_original(pattern, full, &memory)) ||
	    (brief != full && matches_or_original(pattern, brief, &memory));

	arena_free(&memory);
	return is_match;
}

bool
matches_image(const char *pattern, const struct report *report, uint32_t image)
{
	const struct image *known = &report->images[image];

	/* Rows end in "[libc.so.6]" or "[vdso]"; the brackets are optional. */
	return strcmp(pattern, known->tag) == 0 ||
	    (strlen(known->tag) == strlen(pattern) + 2 &&
		strncmp(known->tag + 1, pattern, strlen(pattern)) == 0) ||
	    matches(pattern, known->name) ||
	    matches(pattern, base_name(known->name)) ||
	    (known->path != NULL && matches(pattern, known->path)) ||
	    (image > 0 &&
		matches(pattern, report->profile->mon.images[image - 1].path));
}

static bool
matches_any(const struct strings *patterns, const struct function *function)
{
	for (size_t i = 0; i < patterns->count; i++)
		if (matches_function(patterns->items[i], function))
			return true;
	return false;
}

/* A flag for each image, and then one for the hook.  For free(). */
static bool *
choose_images(const struct report *report, const struct strings *patterns)
{
	const size_t count = report->symbols->image_count;
	bool *is_chosen = allocate(count + 1, sizeof(*is_chosen));

	for (size_t i = 0; i < patterns->count; i++) {
		for (uint32_t image = 0; image < count; image++)
			is_chosen[image] |=
			    matches_image(patterns->items[i], report, image);
		is_chosen[count] |= matches(patterns->items[i],
		    image_name(report->frames, report->symbols->hook));
	}
	return is_chosen;
}

void
choose_functions(struct report *report, const struct options *options)
{
	bool *has_image = choose_images(report, &options->images);

	report->choices = arena_allocate(
	    &report->memory, report->function_count, sizeof(*report->choices));
	for (size_t i = 0; has_patterns(options) && i < report->function_count;
	     i++) {
		const struct function *function = &report->functions[i];
		const size_t image =
		    is_linked_runtime(report->frames, function) ?
		    report->symbols->image_count :
		    function->image;

		if (function->kind != NO_CODE &&
		    matches_any(&options->hide, function))
			report->choices[i] = HIDDEN;
		else if ((options->only.count > 0 &&
			     !matches_any(&options->only, function)) ||
		    (options->images.count > 0 &&
			(!has_image[image] || function->kind == NO_CODE)))
			report->choices[i] = UNSELECTED;
	}
	free(has_image);
}

bool
is_large_enough(uint64_t ns, uint64_t whole, const struct options *options)
{
	/* Allow for rounding: a double cannot hold --min=0.1 exactly. */
	return percent_of(ns, whole) >= options->min_percent * (1 - 1e-12);
}

/* Applies --min to total time if there is a graph, or else to self time. */
static bool
has_share(const struct report *report, const struct sheet *sheet,
    const struct row *row, const struct options *options)
{
	if (sheet->part == NULL && report->graph.nodes != NULL)
		return is_large_enough(
		    report->graph.nodes[row->function].total_ns,
		    report->whole.all_ns, options);
	return is_large_enough(row->self_ns, sheet->ns, options);
}

/*
 * Puts the rows in the order in which --top takes them.  That is the sheet's
 * own order, except for a graph, which lists functions by total time.
 */
static void
rank_rows(const struct report *report, const struct sheet *sheet,
    const struct options *options, struct mon_pair *ranks)
{
	const bool is_by_total = sheet->part == NULL &&
	    options->order == BY_TIME &&
	    (options->graph ||
		(needs(options, NEEDS_GRAPH) && !needs(options, NEEDS_STACKS)));
	const struct node *nodes = report->graph.nodes;

	for (size_t i = 0; i < sheet->count; i++)
		ranks[i] = (struct mon_pair){
		    is_by_total ? nodes[sheet->rows[i].function].first_seen : 0,
		    i};
	if (!is_by_total)
		return;
	mon_sort(ranks, ranks + sheet->count, sheet->count);
	for (size_t i = 0; i < sheet->count; i++)
		ranks[i].key =
		    ~nodes[sheet->rows[ranks[i].value].function].total_ns;
	mon_sort(ranks, ranks + sheet->count, sheet->count);
}

void
cut_sheet(
    struct report *report, struct sheet *sheet, const struct options *options)
{
	struct mon_pair *ranks = allocate(sheet->count, 2 * sizeof(*ranks));
	bool *is_kept = allocate(sheet->count, sizeof(*is_kept));
	size_t kept = 0;

	rank_rows(report, sheet, options, ranks);
	for (size_t i = 0; i < sheet->count && is_within_top(kept, options);
	     i++)
		if (has_share(
			report, sheet, &sheet->rows[ranks[i].value], options)) {
			is_kept[ranks[i].value] = true;
			kept++;
		}
	kept = 0;
	for (size_t i = 0; i < sheet->count; i++) {
		const struct row row = sheet->rows[i];

		if (is_kept[i]) {
			sheet->rows[kept++] = row;
			continue;
		}
		sheet->omitted_rows++;
		increase(&sheet->omitted_ns, row.self_ns);
		if (sheet->part == NULL)
			report->choices[row.function] = MINOR;
	}
	sheet->count = kept;
	free(is_kept);
	free(ranks);
}

void
cut_graph(struct report *report, const struct options *options)
{
	struct graph *graph = &report->graph;

	for (size_t i = 0; i < report->function_count; i++)
		graph->nodes[i].is_reported &= is_shown(report, (uint32_t)i);
	for (size_t i = 0; i < graph->arc_count; i++)
		graph->arcs[i].is_minor = !is_large_enough(
		    graph->arcs[i].total_ns, report->whole.all_ns, options);
}

/* The functions whose every stack is to be kept, and those yet to be done. */
struct kept_functions {
	bool *is_listed;
	uint32_t *list;
	size_t count;
};

static void
keep_function(struct kept_functions *kept, uint32_t function)
{
	if (!kept->is_listed[function])
		kept->list[kept->count++] = function;
	kept->is_listed[function] = true;
}

static void
keep_rows(struct kept_functions *kept, const struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->count; i++)
		keep_function(kept, sheet->rows[i].function);
}

/*
 * Keeps the stacks of the functions that have rows.  Their callers then appear
 * too, and would seem to cost less if only some of their stacks did, so they
 * keep all of theirs, and so on.  The result is for free().
 */
static bool *
choose_stacks(const struct report *report, const struct stacks *stacks)
{
	const size_t count = report->function_count;
	struct arena memory = {0};
	struct kept_functions kept = {
	    arena_allocate(&memory, count, sizeof(bool)),
	    arena_allocate(&memory, count, sizeof(uint32_t)), 0};
	/* Each function's stacks, as a list. */
	uint32_t *first = arena_allocate(&memory, count, sizeof(*first));
	uint32_t *next = arena_allocate(&memory, stacks->count, sizeof(*next));
	bool *is_kept = allocate(stacks->count, sizeof(*is_kept));

	for (uint32_t i = 1; i < stacks->count; i++)
		if (stacks->items[i].total_ns > 0) {
			next[i] = first[stacks->items[i].function];
			first[stacks->items[i].function] = i;
		}
	keep_rows(&kept, &report->whole);
	for (size_t i = 0; i < DIVISIONS; i++)
		for (size_t j = 0; j < report->parts[i].count; j++)
			keep_rows(&kept, &report->parts[i].items[j]);
	for (uint32_t i = 0; i < count; i++)
		if (is_part_label(report->frames, i))
			keep_function(&kept, i);
	is_kept[EMPTY_STACK] = true;
	while (kept.count > 0)
		for (uint32_t top = first[kept.list[--kept.count]];
		     top != EMPTY_STACK; top = next[top])
			for (uint32_t at = top; !is_kept[at];
			     at = stacks->items[at].parent) {
				const uint32_t caller =
				    stacks->items[at].function;

				is_kept[at] = true;
				if (report->functions[caller].kind != NO_CODE)
					keep_function(&kept, caller);
			}
	arena_free(&memory);
	return is_kept;
}

void
cut_stacks(struct report *report)
{
	struct stacks old = detach_stacks(report);
	bool *is_kept = choose_stacks(report, &old);
	uint32_t *numbers = allocate(old.count, sizeof(*numbers));

	for (size_t i = 1; i < old.count; i++) {
		const struct stack *stack = &old.items[i];

		numbers[i] = numbers[stack->parent];
		if (is_kept[i] ||
		    is_wait_label(report->frames, stack->function))
			numbers[i] = stack_for(
			    &report->stacks, numbers[i], frame_of_stack(stack));
		else if (is_kept[stack->parent])
			numbers[i] = stack_for(&report->stacks, numbers[i],
			    bare_frame(report->frames->other));
		add_to_stack(&report->stacks, numbers[i], stack->self_ns,
		    stack->samples);
	}
	renumber_contexts(report, numbers);
	link_stacks(&report->stacks);
	free(numbers);
	free(is_kept);
	free_stacks(&old);
}
