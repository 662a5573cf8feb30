/* Chooses the addresses whose lines are needed, and adds up time by line. */
#include <stdlib.h>

#include "base/file.h"
#include "output/output.h"

static void
want(struct report *report, struct mon_place place)
{
	uint32_t number;

	if (report->images[place.image].debug_path != NULL)
		table_add(&report->lines.places,
		    (uint64_t[]){place.image, place.address}, &number);
}

static uint32_t
position_at(const struct report *report, struct mon_place place)
{
	uint32_t number;

	return table_find(&report->lines.places,
		   (uint64_t[]){place.image, place.address}, &number) ?
	    report->lines.place_positions[number] :
	    NO_POSITION;
}

static struct mon_place
before(struct mon_place place)
{
	return (struct mon_place){place.image, place.address - 1};
}

static struct mon_place
place_of_context(const struct mon_context *context)
{
	return context->kind == MON_RETURN ? before(context->place) :
					     context->place;
}

static struct mon_place
place_of_function(const struct function *function)
{
	return (struct mon_place){
	    function->end == 0 ? 0 : function->image, function->address};
}

uint32_t
position_before(const struct report *report, struct mon_place place)
{
	return position_at(report, before(place));
}

uint32_t
position_of_context(
    const struct report *report, const struct mon_context *context)
{
	return position_at(report, place_of_context(context));
}

uint32_t
position_of_function(const struct report *report, uint32_t function)
{
	return position_at(
	    report, place_of_function(&report->functions[function]));
}

static uint32_t
most_called(const struct report *report)
{
	uint32_t most = 0;

	for (uint32_t i = 0; i < report->function_count; i++)
		if (report->functions[i].calls > report->functions[most].calls)
			most = i;
	return most;
}

static void
want_places(struct report *report, const struct options *options)
{
	const struct mon_profile *mon = &report->profile.mon;
	const bool has_graph = needs_graph(options);
	const bool has_entries =
	    options->annotate || (options->format->needs & NEEDS_LINES) != 0;

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];

		if (has_graph ||
		    (context->self_ns > 0 && is_inside(report, context)))
			want(report, place_of_context(context));
		if (has_graph)
			want(report, before(context->site));
	}
	for (size_t i = 0; has_graph && i < mon->arc_count; i++)
		want(report, before(return_address_of(report, &mon->arcs[i])));
	for (size_t i = 0; has_entries && i < report->function_count; i++)
		if (report->functions[i].calls > 0 ||
		    report->functions[i].self_ns > 0)
			want(report, place_of_function(&report->functions[i]));
	/* So that even a run without samples is told if it lacks -g. */
	want(
	    report, place_of_function(&report->functions[most_called(report)]));
}

static void
shorten_files(struct report *report)
{
	struct lines *lines = &report->lines;
	const char **paths = lines->files.items;
	uint32_t *firsts = allocate(lines->files.count, sizeof(*firsts));
	struct table names = {.width = 1};

	lines->short_files = arena_allocate(
	    &report->memory, lines->files.count, sizeof(*lines->short_files));
	for (uint32_t i = 0; i < lines->files.count; i++) {
		const uint64_t key = hash_text(base_name(paths[i]));
		uint32_t number;

		if (table_add(&names, &key, &number)) {
			firsts[number] = i;
			lines->short_files[i] = base_name(paths[i]);
		} else {
			lines->short_files[i] = paths[i];
			lines->short_files[firsts[number]] =
			    paths[firsts[number]];
		}
	}
	free(firsts);
	table_free(&names);
}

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

static void
add_rows(struct report *report, const struct options *options)
{
	const struct mon_profile *mon = &report->profile.mon;
	struct table keys = {.width = 1};

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		const uint32_t function = report->context_functions[i];
		struct line_row *row;

		if (context->self_ns == 0 || function == NO_FUNCTION ||
		    !is_inside(report, context) ||
		    !is_selected(&report->functions[function], options))
			continue;
		row = row_for(&report->lines, &keys, function,
		    position_of_context(report, context));
		increase(&row->self_ns, context->self_ns);
		increase(&row->samples, samples_in(report, context));
	}
	for (uint32_t i = 0; i < report->function_count; i++)
		if (report->functions[i].calls > 0 &&
		    is_selected(&report->functions[i], options))
			row_for(&report->lines, &keys, i,
			    position_of_function(report, i))
			    ->calls = report->functions[i].calls;
	table_free(&keys);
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

static uint32_t
function_of_place(const struct report *report, size_t number)
{
	const uint64_t *key = &report->lines.places.keys[2 * number];

	return function_at(
	    report, (struct mon_place){(uint32_t)key[0], key[1]});
}

static bool
is_users_code(const struct report *report, const struct function *function)
{
	return function->kind == NAMED_CODE &&
	    (function->calls > 0 ||
		(report->calls == 0 && function->self_ns > 0 &&
		    function->image == PROGRAM_IMAGE));
}

/* Only of the user's own code: nobody is asked to rebuild the C library. */
static void
mention_missing_lines(const struct report *report)
{
	const struct lines *lines = &report->lines;
	bool *has_lines = allocate(report->function_count, sizeof(*has_lines));
	uint32_t worst = NO_FUNCTION;

	for (size_t i = 0; i < lines->places.count; i++)
		if (lines->place_positions[i] != NO_POSITION)
			has_lines[function_of_place(report, i)] = true;
	for (size_t i = 0; i < lines->places.count; i++) {
		const uint32_t index = function_of_place(report, i);
		const struct function *function = &report->functions[index];

		if (!has_lines[index] && is_users_code(report, function) &&
		    (worst == NO_FUNCTION ||
			function->self_ns > report->functions[worst].self_ns))
			worst = index;
	}
	if (worst != NO_FUNCTION)
		advise("%s: no line information for functions such as %s; add "
		       "-g when compiling",
		    report->images[report->functions[worst].image].path,
		    report->functions[worst].name);
	free(has_lines);
}

void
list_lines(struct report *report, const struct options *options)
{
	struct lines *lines = &report->lines;
	const bool was_asked = options->lines || options->annotate;

	lines->places.width = 2;
	if (options->symbols == NULL)
		want_places(report, options);
	else if (was_asked)
		advise("%s: a listing has no lines; name the program instead",
		    options->symbols);
	if (!look_up_places(report) && was_asked)
		advise("%s", last_refusal());
	else if (was_asked)
		mention_missing_lines(report);
	if (was_asked && has_flag(report, MON_TIMED))
		advise(
		    "a timed run has each function's time on its first line; "
		    "for the time of every line, build with -p instead");
	shorten_files(report);
	add_rows(report, options);
	if (lines->row_count > 0)
		qsort(lines->rows, lines->row_count, sizeof(*lines->rows),
		    compare_rows);
}

void
free_lines(struct lines *lines)
{
	free(lines->files.items);
	free(lines->positions);
	table_free(&lines->places);
	free(lines->rows);
}
