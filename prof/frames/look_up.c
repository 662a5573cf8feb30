/* Looks up the profile's addresses in each image's debugging information. */
#include <stdlib.h>

#include "format/support.h"
#include "frames/frames.h"
#include "symbols/saved.h"

struct lookup {
	struct frames *frames;
	const struct options *options;
	struct advice *advice;
	bool shows_inlining;
	uint32_t image;
	struct table files, positions;

	/*
	 * These number the files, inlined functions and frames that
	 * look_up_source() returned.  The numbers index the arrays below.
	 */
	struct table known_files, inlined, known_frames;
	uint32_t *file_numbers, *inlined_functions, *frame_links;
};

static uint32_t
file_for(struct lookup *lookup, const char *path)
{
	struct frames *frames = lookup->frames;
	uint32_t known, number;

	/* Equal paths mostly have one pointer, so try that before hashing. */
	if (!table_add(
		&lookup->known_files, (uint64_t[]){(uintptr_t)path}, &known))
		return lookup->file_numbers[known];
	if (table_add(&lookup->files, (uint64_t[]){hash_text(path)}, &number))
		append_string(&frames->positions.files, path);
	lookup->file_numbers =
	    make_room(lookup->file_numbers, known, sizeof(number));
	return lookup->file_numbers[known] = number;
}

static uint32_t
add_position(struct lookup *lookup, const char *path, uint32_t line)
{
	struct positions *positions = &lookup->frames->positions;
	const struct position position = {file_for(lookup, path), line};
	uint32_t number;

	if (table_add(&lookup->positions,
		(uint64_t[]){(uint64_t)position.file << 32 | line}, &number)) {
		positions->items = make_room(
		    positions->items, positions->count, sizeof(position));
		positions->items[positions->count++] = position;
	}
	return number;
}

static uint32_t
position_for(struct lookup *lookup, const char *path, uint32_t line)
{
	return path == NULL || line == 0 ||
		!needs(lookup->options, NEEDS_LINES) ?
	    NO_POSITION :
	    add_position(lookup, path, line);
}

static uint32_t
inlined_function(struct lookup *lookup, const struct source_function *source)
{
	struct frames *frames = lookup->frames;
	uint32_t number;

	if (table_add(
		&lookup->inlined, (uint64_t[]){(uintptr_t)source}, &number)) {
		const struct function function = {.name = source->name,
		    .file = source->file,
		    .image = lookup->image,
		    .kind = INLINED_CODE,
		    .position =
			position_for(lookup, source->file, source->line)};

		lookup->inlined_functions = make_room(
		    lookup->inlined_functions, number, sizeof(number));
		lookup->inlined_functions[number] = add_function(
		    &frames->functions, &frames->function_count, function);
	}
	return lookup->inlined_functions[number];
}

/* Returns its index + 1. */
static uint32_t
add_frame(struct frames *frames, struct frame frame)
{
	if (frames->item_count >= UINT32_MAX - 1)
		out_of_memory();
	frames->items =
	    make_room(frames->items, frames->item_count, sizeof(frame));
	frames->items[frames->item_count++] = frame;
	return (uint32_t)frames->item_count;
}

/*
 * Copies one address's list of frames, and returns index + 1 of the innermost.
 * Lists share their outer frames, so stop at one that was copied before.
 */
static uint32_t
add_frames(
    struct lookup *lookup, const struct source_frame *source, uint32_t holder)
{
	struct frames *frames = lookup->frames;
	uint32_t innermost = 0;

	for (uint32_t inner = 0; source != NULL; source = source->outer) {
		uint32_t number;
		const bool is_new = table_add(&lookup->known_frames,
		    (uint64_t[]){(uintptr_t)source, holder}, &number);

		if (is_new) {
			lookup->frame_links = make_room(
			    lookup->frame_links, number, sizeof(number));
			lookup->frame_links[number] = add_frame(frames,
			    (struct frame){.function = source->outer == NULL ?
				    holder :
				    inlined_function(lookup, source->function),
				.position = position_for(
				    lookup, source->file, source->line)});
		}
		*(inner == 0 ? &innermost : &frames->items[inner - 1].outer) =
		    lookup->frame_links[number];
		if (!is_new)
			break;
		inner = lookup->frame_links[number];
	}
	return innermost;
}

/* Records an address's frames, and returns index + 1 of the innermost, or 0. */
static uint32_t
take_answer(
    struct lookup *lookup, uint64_t address, const struct source_frame *source)
{
	struct frames *frames = lookup->frames;
	const uint32_t holder = function_at(
	    frames->symbols, (struct mon_place){lookup->image, address});

	if (source == NULL)
		return 0;
	if (frames->functions[holder].address == address) {
		const struct source_frame *last = source;

		while (last->outer != NULL)
			last = last->outer;
		frames->functions[holder].has_source = last->line != 0;
		frames->functions[holder].source_file =
		    last->function != NULL ? last->function->file : last->file;
		if (last->function != NULL)
			frames->functions[holder].source_name =
			    last->function->name;
		frames->functions[holder].position =
		    position_for(lookup, last->file, last->line);
	}
	if (lookup->shows_inlining && holder != frames->symbols->hook)
		return add_frames(lookup, source, holder);
	return add_frame(frames,
	    (struct frame){.function = holder,
		.position = position_for(lookup, source->file, source->line)});
}

/* Only an image with counted calls can have partial counts. */
static bool
has_counts(const struct mon_profile *mon, uint32_t image)
{
	for (size_t i = 0; i < mon->arc_count; i++)
		if (mon->arcs[i].callee.image == image &&
		    !mon->arcs[i].is_import)
			return true;
	return false;
}

/* Each pair holds the image and the number of a place. */
static void
look_up_image(
    struct lookup *lookup, const struct mon_pair *places, size_t count)
{
	struct frames *frames = lookup->frames;
	const struct options *options = lookup->options;
	const struct object *object =
	    frames->symbols->images[lookup->image].object;
	uint64_t *addresses = allocate(count, sizeof(*addresses));
	const struct source_query query = {.object = object,
	    .addresses = addresses,
	    .count = count,
	    .wants_survey = lookup->shows_inlining &&
		needs(options, NEEDS_INLINING) &&
		has_counts(&frames->profile.mon, lookup->image)};
	struct source_answer answer;
	struct refusal why;

	for (size_t i = 0; i < count; i++)
		addresses[i] = frames->places.keys[2 * places[i].value + 1];
	if (object->saved != NULL) {
		look_up_saved(object->saved, &query, &frames->memory, &answer);
	} else if (!look_up_source(&query, &frames->memory, &answer,
		       lookup->shows_inlining ? lookup->advice : NULL, &why)) {
		frames->has_lines = false;
		if (options->lines || options->annotate || options->inlining)
			advise_once(lookup->advice, "%s", why.text);
	}
	for (size_t i = 0; i < count; i++)
		frames->place_frames[places[i].value] =
		    take_answer(lookup, addresses[i], answer.frames[i]);
	for (size_t i = 0; i < answer.partly_inlined_count; i++)
		frames
		    ->functions[code_at(frames->symbols,
			(struct mon_place){
			    lookup->image, answer.partly_inlined[i]})]
		    .has_inlined_copy = true;
	free(addresses);
}

static void
shorten_files(struct frames *frames)
{
	struct positions *positions = &frames->positions;
	const char **paths = positions->files.items, **names;
	uint32_t *firsts = allocate(positions->files.count, sizeof(*firsts));
	struct table seen = {.width = 1};

	positions->short_files = names = arena_allocate(
	    &frames->memory, positions->files.count, sizeof(*names));
	for (uint32_t i = 0; i < positions->files.count; i++) {
		const uint64_t key = hash_text(base_name(paths[i]));
		uint32_t number;

		if (table_add(&seen, &key, &number)) {
			firsts[number] = i;
			names[i] = base_name(paths[i]);
		} else {
			names[i] = paths[i];
			names[firsts[number]] = paths[firsts[number]];
		}
	}
	free(firsts);
	table_free(&seen);
}

static void
free_lookup(struct lookup *lookup)
{
	table_free(&lookup->files);
	table_free(&lookup->positions);
	table_free(&lookup->known_files);
	table_free(&lookup->inlined);
	table_free(&lookup->known_frames);
	free(lookup->file_numbers);
	free(lookup->inlined_functions);
	free(lookup->frame_links);
}

void
look_up_frames(
    struct frames *frames, const struct options *options, struct advice *advice)
{
	const size_t count = frames->places.count;
	struct mon_pair *order = sort_table(&frames->places);
	/*
	 * In a timed run an inlined function still calls the hooks, so it
	 * already has its own frames and a full count.
	 */
	const bool is_timed =
	    (frames->profile.mon.run[MON_FLAGS] & MON_TIMED) != 0;
	struct lookup lookup = {.frames = frames,
	    .options = options,
	    .advice = advice,
	    .shows_inlining =
		(needs(options, NEEDS_INLINING) || options->diff != NULL) &&
		!is_timed,
	    .files.width = 1,
	    .positions.width = 1,
	    .known_files.width = 1,
	    .inlined.width = 1,
	    .known_frames.width = 2};

	add_position(&lookup, "", 0); /* NO_POSITION */
	frames->place_frames =
	    arena_allocate(&frames->memory, count, sizeof(uint32_t));
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		lookup.image = (uint32_t)order[first].key;
		look_up_image(&lookup, order + first, end - first);
	}
	shorten_files(frames);
	free(order);
	free_lookup(&lookup);
}
