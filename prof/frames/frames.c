#include "frames/frames.h"

#include <stdlib.h>
#include <string.h>

/*
 * gmon.out rounds a return address down, perhaps to its function's first byte.
 * Add one, so that looking one byte back still finds that function.
 */
struct mon_place
return_address_of(const struct profile *profile, const struct mon_arc *arc)
{
	struct mon_place site = arc->site;

	if (site.address == 0)
		site.image = 0;
	else if (profile->origin == FROM_GMON)
		site.address++;
	return site;
}

static struct mon_place
before(struct mon_place place)
{
	return (struct mon_place){place.image, place.address - 1};
}

static struct mon_place
place_of(const struct mon_context *context)
{
	return context->kind == MON_RETURN ? before(context->place) :
					     context->place;
}

static struct frame
frame_at(const struct frames *frames, struct mon_place place)
{
	uint32_t number;

	if (table_find(&frames->places,
		(uint64_t[]){place.image, place.address}, &number) &&
	    frames->place_frames[number] != 0)
		return frames->items[frames->place_frames[number] - 1];
	return (struct frame){.function = function_at(frames->symbols, place)};
}

struct frame
frame_before(const struct frames *frames, struct mon_place place)
{
	return frame_at(frames, before(place));
}

struct frame
frame_of_context(const struct frames *frames, const struct mon_context *context)
{
	if (context->kind == MON_HOOK)
		return (struct frame){.function = frames->symbols->hook};
	if (context->kind == MON_GAP)
		return (struct frame){.function = NO_FUNCTION};
	return frame_at(frames, place_of(context));
}

bool *
find_used(const struct frames *frames)
{
	const struct symbols *symbols = frames->symbols;
	const struct mon_profile *mon = &frames->profile.mon;
	bool *is_used = allocate(frames->function_count, sizeof(*is_used));

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];

		is_used[context->kind == MON_HOOK ?
			symbols->hook :
			function_at(symbols, place_of(context))] = true;
		is_used[function_before(symbols, context->site)] = true;
	}
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_arc *arc = &mon->arcs[i];

		is_used[function_at(symbols, arc->callee)] = true;
		is_used[function_before(
		    symbols, return_address_of(&frames->profile, arc))] = true;
	}
	for (size_t i = symbols->function_count; i < frames->function_count;
	     i++)
		is_used[i] = true;
	return is_used;
}

static void
add_place(struct frames *frames, struct mon_place place)
{
	const struct object *object =
	    frames->symbols->images[place.image].object;
	uint32_t number;

	if (object != NULL &&
	    (object->debug_path != NULL || object->saved != NULL))
		table_add(&frames->places,
		    (uint64_t[]){place.image, place.address}, &number);
}

/* Chooses the addresses to look up. */
static void
list_places(struct frames *frames, const struct options *options)
{
	const struct mon_profile *mon = &frames->profile.mon;
	const bool has_callers = needs_callers(options);
	bool *is_used = find_used(frames);

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];

		if (has_callers || context->self_ns > 0)
			add_place(frames, place_of(context));
		if (has_callers)
			add_place(frames, before(context->site));
	}
	for (size_t i = 0; has_callers && i < mon->arc_count; i++)
		add_place(frames,
		    before(return_address_of(&frames->profile, &mon->arcs[i])));
	for (size_t i = 0; i < frames->function_count; i++) {
		const struct function *function = &frames->functions[i];

		if (is_used[i] && function->end != 0)
			add_place(frames,
			    (struct mon_place){
				function->image, function->address});
	}
	free(is_used);
}

void
make_functions_writable(struct frames *frames)
{
	if (frames->functions == frames->symbols->functions)
		frames->functions = copy_with_room(frames->functions,
		    frames->function_count, sizeof(*frames->functions));
}

static uint32_t
add_label(struct frames *frames, const char *name)
{
	make_functions_writable(frames);
	return add_function(&frames->functions, &frames->function_count,
	    (struct function){
		.name = name, .image = PROGRAM_IMAGE, .kind = NO_CODE});
}

static void
add_labels(struct frames *frames, const struct options *options)
{
	const struct mon_profile *mon = &frames->profile.mon;

	frames->spontaneous = add_label(frames, "<spontaneous>");
	frames->unknown = add_label(frames, "<unknown>");
	frames->recursion = add_label(frames, "<recursion>");
	frames->hidden = add_label(frames, "<hidden>");
	frames->other = add_label(frames, "<other>");
	frames->first_thread = (uint32_t)frames->function_count;
	for (size_t i = 0; options->threads && i < mon->thread_count; i++)
		add_label(
		    frames, thread_title(&mon->threads[i], &frames->memory));
}

void
list_frames(const struct profile *profile, const struct symbols *symbols,
    const struct options *options, struct frames *frames, struct advice *advice)
{
	*frames = (struct frames){.symbols = symbols,
	    .profile = *profile,
	    .functions = symbols->functions,
	    .function_count = symbols->function_count,
	    .places.width = 2};
	spread_histograms(frames);
	if (options->symbols != NULL &&
	    (options->lines || options->annotate || options->inlining))
		advise(advice,
		    "%s: a listing has no lines; name the program instead",
		    strcmp(options->symbols, "-") == 0 ? "standard input" :
							 options->symbols);
	frames->has_lines = options->symbols == NULL &&
	    (needs(options, NEEDS_LINES) || needs(options, NEEDS_INLINING));
	if (frames->has_lines) {
		make_functions_writable(frames);
		list_places(frames, options);
	}
	look_up_frames(frames, options, advice);
	name_functions(frames, options, advice);
	if (needs_callers(options))
		add_labels(frames, options);
}

void
free_frames(struct frames *frames)
{
	/* A profile has histograms or contexts of its own, never both. */
	if (frames->profile.histogram_count > 0)
		free(frames->profile.mon.contexts);
	if (frames->functions != frames->symbols->functions)
		free(frames->functions);
	free(frames->positions.items);
	free(frames->positions.files.items);
	table_free(&frames->places);
	free(frames->items);
	arena_free(&frames->memory);
}
