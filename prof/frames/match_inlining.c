/*
 * Makes two runs show the same inlined functions.  Otherwise time would seem to
 * move between a function and its caller just because one build lacks -g, or
 * inlines what the other calls.
 */
#include <stdlib.h>

#include "frames/frames.h"

/* How much a run's debugging information says of some code. */
enum detail {
	DID_NOT_RUN,
	NOTHING,
	LINES,
	FUNCTIONS
};

/* For each pair.  That of <no-symbol> has the most in its image.  For free().
 */
static uint8_t *
list_details(const struct frames *frames)
{
	uint8_t *details = allocate(frames->pair_count, sizeof(*details));
	bool *is_used = find_used(frames);

	for (size_t i = 0; i < frames->symbols->function_count; i++) {
		const struct function *function = &frames->functions[i];
		const enum detail detail = function->source_name != NULL ?
		    FUNCTIONS :
		    function->has_source ? LINES :
					   NOTHING;
		const uint32_t pairs[] = {frames->pairs[i],
		    frames->pairs[frames->symbols->images[function->image]
				      .unnamed]};

		for (size_t j = 0; is_used[i] && j < COUNT_OF(pairs); j++)
			if (detail > details[pairs[j]])
				details[pairs[j]] = (uint8_t)detail;
	}
	free(is_used);
	return details;
}

/* Whether the other run could show what is inlined in a function. */
static bool
is_as_detailed(const struct frames *frames, uint32_t holder, const uint8_t *own,
    const uint8_t *other)
{
	const uint32_t image = frames->functions[holder].image;
	uint32_t pair = frames->pairs[holder];

	if (other[pair] == DID_NOT_RUN)
		pair = frames->pairs[frames->symbols->images[image].unnamed];
	return other[pair] == DID_NOT_RUN || other[pair] >= own[pair];
}

/* Takes an index + 1 in frames->items, and steps past the dropped frames. */
static uint32_t
first_kept(const struct frames *frames, const bool *is_dropped, uint32_t link)
{
	while (link != 0 && is_dropped[link - 1])
		link = frames->items[link - 1].outer;
	return link;
}

/* A function that only the other run calls is shown whatever the options. */
static void
drop_unmatched(struct frames *frames, const uint8_t *own, const uint8_t *other,
    const struct options *options)
{
	bool *is_dropped = allocate(frames->item_count, sizeof(*is_dropped));

	for (size_t i = 0; i < frames->item_count; i++) {
		const struct frame frame = frames->items[i];
		const uint32_t pair = frames->pairs[frame.function];

		is_dropped[i] = frame.outer != 0 &&
		    (own[pair] != DID_NOT_RUN || other[pair] == DID_NOT_RUN) &&
		    (!needs(options, NEEDS_INLINING) ||
			!is_as_detailed(frames,
			    outermost_frame(frames, frame).function, own,
			    other));
	}
	for (size_t i = frames->item_count; i-- > 0;)
		frames->items[i].outer =
		    first_kept(frames, is_dropped, frames->items[i].outer);
	for (size_t i = 0; i < frames->places.count; i++)
		frames->place_frames[i] =
		    first_kept(frames, is_dropped, frames->place_frames[i]);
	free(is_dropped);
}

void
match_inlining(
    struct frames *now, struct frames *base, const struct options *options)
{
	uint8_t *in_now = list_details(now), *in_base = list_details(base);

	drop_unmatched(now, in_now, in_base, options);
	drop_unmatched(base, in_base, in_now, options);
	free(in_now);
	free(in_base);
}
