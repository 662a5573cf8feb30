#include "frames/frames.h"

#include <stdlib.h>
#include <string.h>

#include "input/input.h"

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

struct mon_place
place_of_context(const struct mon_context *context)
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
	const uint32_t import = frames->context_imports == NULL ?
	    0 :
	    frames->context_imports[context - frames->profile.mon.contexts];

	if (import != 0)
		return (struct frame){.function = import};
	if (context->kind == MON_HOOK)
		return (struct frame){.function = frames->symbols->hook};
	if (context->kind == MON_GAP)
		return (struct frame){.function = NO_FUNCTION};
	return frame_at(frames, place_of_context(context));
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
			function_at(symbols, place_of_context(context))] = true;
		is_used[function_before(symbols, context->site)] = true;
	}
	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_arc *arc = &mon->arcs[i];

		is_used[function_at(symbols, arc->callee)] = true;
		is_used[function_before(
		    symbols, return_address_of(&frames->profile, arc))] = true;
	}
	for (size_t i = 0; i < frames->function_count; i++)
		is_used[i] |= i >= symbols->function_count ||
		    frames->functions[i].is_import;
	return is_used;
}

/* A new build may inline what the other run's build calls, or the reverse. */
static bool
is_rebuilt(const struct mon_image *image, const struct profile *other)
{
	for (size_t i = 0; other != NULL && i < other->mon.image_count; i++)
		if (is_same_build(image, &other->mon.images[i]))
			return false;
	return other != NULL;
}

static void
add_place(struct frames *frames, const bool *is_wanted, struct mon_place place)
{
	uint32_t number;

	if (is_wanted[place.image])
		table_add(&frames->places,
		    (uint64_t[]){place.image, place.address}, &number);
}

/* Without --wall, a stack that only waited is in no view. */
static bool *
find_shown(const struct frames *frames)
{
	const struct mon_profile *mon = &frames->profile.mon;
	bool *is_shown = allocate(mon->context_count, sizeof(*is_shown));

	for (size_t i = mon->context_count; i-- > 0;) {
		const struct mon_context *context = &mon->contexts[i];

		is_shown[i] |= frames->shows_waits || context->self_ns > 0 ||
		    context->count > 0;
		if (is_shown[i] && context->parent != 0)
			is_shown[context->parent - 1] = true;
	}
	return is_shown;
}

/* Chooses the addresses to look up, in the images that are wanted. */
static void
list_places(
    struct frames *frames, const bool *is_wanted, const struct options *options)
{
	const struct mon_profile *mon = &frames->profile.mon;
	const bool has_callers = needs_callers(options);
	bool *is_used = find_used(frames);
	bool *is_shown = find_shown(frames);

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];

		if (has_callers ? is_shown[i] : context->self_ns > 0)
			add_place(frames, is_wanted, place_of_context(context));
		if (has_callers && is_shown[i])
			add_place(frames, is_wanted, before(context->site));
	}
	free(is_shown);
	for (size_t i = 0; has_callers && i < mon->arc_count; i++)
		add_place(frames, is_wanted,
		    before(return_address_of(&frames->profile, &mon->arcs[i])));
	for (size_t i = 0; i < frames->function_count; i++) {
		const struct function *function = &frames->functions[i];

		if (is_used[i] && function->end != 0)
			add_place(frames, is_wanted,
			    (struct mon_place){
				function->image, function->address});
	}
	free(is_used);
}

static void
choose_places(struct frames *frames, const struct profile *other,
    const struct options *options)
{
	const struct symbols *symbols = frames->symbols;
	bool *is_wanted = allocate(symbols->image_count, sizeof(*is_wanted));
	bool wants_any = false;

	for (size_t i = PROGRAM_IMAGE; i < symbols->image_count; i++) {
		const struct object *object = symbols->images[i].object;

		is_wanted[i] = object != NULL && options->symbols == NULL &&
		    (object->debug_path != NULL || object->saved != NULL) &&
		    (frames->has_lines ||
			is_rebuilt(&frames->profile.mon.images[i - 1], other));
		wants_any |= is_wanted[i];
	}
	if (wants_any) {
		make_functions_writable(frames);
		list_places(frames, is_wanted, options);
	}
	free(is_wanted);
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
add_labels(struct frames *frames)
{
	frames->spontaneous = add_label(frames, "<spontaneous>");
	frames->unknown = add_label(frames, "<unknown>");
	frames->recursion = add_label(frames, "<recursion>");
	frames->cycle = add_label(frames, "<cycle>");
	frames->hidden = add_label(frames, "<hidden>");
	frames->other = add_label(frames, "<other>");
	frames->outside = add_label(frames, "<outside>");
	frames->blocked = add_label(frames, "<blocked>");
	frames->queued = add_label(frames, "<queued>");
	for (struct parts *parts = frames->parts;
	     parts < frames->parts + DIVISIONS; parts++) {
		parts->first_label = (uint32_t)frames->function_count;
		for (size_t i = 0; i < parts->count; i++)
			add_label(frames, parts->items[i].title);
	}
}

static void
add_waits_to_times(struct frames *frames, const struct profile *other)
{
	struct mon_profile *mon = &frames->profile.mon;

	frames->shows_waits = true;
	if (other != NULL)
		match_idle_threads(mon, &other->mon, &frames->memory);
	mon->contexts = arena_copy(&frames->memory, mon->contexts,
	    mon->context_count, sizeof(*mon->contexts));
	for (size_t i = 0; i < mon->context_count; i++) {
		struct mon_context *context = &mon->contexts[i];

		if (!is_idle(&mon->threads[context->thread]))
			context->self_ns = mon_saturating_add(context->self_ns,
			    mon_saturating_add(
				context->blocked_ns, context->queued_ns));
	}
}

void
list_frames(const struct profile *profile, const struct profile *other,
    const struct symbols *symbols, const struct options *options,
    struct frames *frames, struct advice *advice)
{
	*frames = (struct frames){.symbols = symbols,
	    .profile = *profile,
	    .functions = symbols->functions,
	    .function_count = symbols->function_count,
	    .places.width = 2};
	spread_histograms(frames);
	if (options->wall && (profile->mon.run[MON_FLAGS] & MON_WATCHED) != 0)
		add_waits_to_times(frames, other);
	list_parts(&profile->mon, options, frames->parts, &frames->memory);
	if (options->symbols != NULL &&
	    (options->lines || options->annotate || options->inlining))
		advise(advice,
		    "%s: a listing has no lines; name the program instead",
		    strcmp(options->symbols, "-") == 0 ? "standard input" :
							 options->symbols);
	frames->has_lines = options->symbols == NULL &&
	    (needs(options, NEEDS_LINES) || needs(options, NEEDS_INLINING));
	find_imports_by_site(frames);
	choose_places(frames, other, options);
	look_up_frames(frames, options, advice);
	name_functions(frames, options, advice);
	if (needs_callers(options))
		add_labels(frames);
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
