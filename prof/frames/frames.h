/*
 * The frames stage: turns each address of a profile into a list of frames,
 * innermost first.  A frame is a function, a file and a line.  Later stages
 * treat an inlined function like any other.
 */
#ifndef PROF_FRAMES_FRAMES_H
#define PROF_FRAMES_FRAMES_H

#include "base/table.h"
#include "base/text.h"
#include "frames/parts.h"
#include "symbols/symbols.h"

enum {
	NO_POSITION = 0
};

struct position {
	uint32_t file; /* index in positions.files */
	uint32_t line;
};

struct positions {
	struct position *items; /* NO_POSITION is line 0 of "" */
	size_t count;
	struct strings files;
	const char **short_files; /* the last component, unless two share it */
};

/*
 * Without NEEDS_INLINING there is no outer frame, and without NEEDS_LINES no
 * position.  An outer frame's position is that of the call that was inlined.
 */
struct frame {
	uint32_t function, position;
	uint32_t outer; /* index + 1 in frames.items, or 0 */
};

struct frames {
	const struct symbols *symbols;

	/*
	 * The input's profile, but a histogram has become MON_PC contexts
	 * without parents.  Ticks that lay past its range are counted apart.
	 * With shows_waits, a context's own time includes its waits, unless its
	 * thread is idle.
	 */
	struct profile profile;
	bool shows_waits;
	uint64_t stray_samples, stray_ns;

	/*
	 * First the symbols' functions, under the same numbers; then the
	 * inlined functions; then the labels, such as <unknown>.
	 */
	struct function *functions;
	size_t function_count;

	/*
	 * The numbers of the labels, which exist only if needs_callers().
	 * Last come those of the parts, in order.
	 */
	uint32_t spontaneous, unknown, recursion, cycle, hidden, other;
	uint32_t outside, blocked, queued;
	struct parts parts[DIVISIONS];

	struct positions positions;
	bool has_lines; /* lines were looked up without an error */

	/* For frame_at(): an image and an address, and index + 1 in items. */
	struct table places;
	uint32_t *place_frames;
	struct frame *items;
	size_t item_count;

	/* For each context: 0, or the import that only its call site shows. */
	uint32_t *context_imports;

	/* After pair_functions(): for each function, the number of its pair. */
	uint32_t *pairs;
	size_t pair_count;

	struct arena memory;
};

/*
 * The arguments must outlive the result.  other is NULL, or the run to compare
 * with, and both then go to pair_functions() and match_inlining().
 */
void list_frames(const struct profile *profile, const struct profile *other,
    const struct symbols *symbols, const struct options *options,
    struct frames *frames, struct advice *advice);
void pair_functions(struct frames *now, struct frames *base);
void match_inlining(
    struct frames *now, struct frames *base, const struct options *options);
void free_frames(struct frames *frames);

static inline bool
needs_callers(const struct options *options)
{
	return needs(options, NEEDS_GRAPH) || options->hide.count > 0 ||
	    options->wall;
}

static inline bool
is_part_label(const struct frames *frames, uint32_t function)
{
	return function >= frames->parts[PROCESSES].first_label;
}

static inline bool
is_wait_label(const struct frames *frames, uint32_t function)
{
	return function == frames->blocked || function == frames->queued;
}

/* The innermost frame of the call instruction before a return address. */
struct frame frame_before(const struct frames *frames, struct mon_place place);

/* An address in a context's instruction. */
struct mon_place place_of_context(const struct mon_context *context);

/* A context's innermost frame, whose function is NO_FUNCTION for a MON_GAP. */
struct frame frame_of_context(
    const struct frames *frames, const struct mon_context *context);

/* For each function, whether the profile has an address in it.  For free(). */
bool *find_used(const struct frames *frames);

/* Where an arc's call returns to; in image 0 if that is not known. */
struct mon_place return_address_of(
    const struct profile *profile, const struct mon_arc *arc);

/* Moves to the frame that this one was inlined into, if there is one. */
static inline bool
step_outward(const struct frames *frames, struct frame *frame)
{
	if (frame->outer == 0)
		return false;
	*frame = frames->items[frame->outer - 1];
	return true;
}

/* The frame of the function whose code holds this one's. */
static inline struct frame
outermost_frame(const struct frames *frames, struct frame frame)
{
	while (step_outward(frames, &frame))
		continue;
	return frame;
}

static inline uint32_t
line_at(const struct frames *frames, uint32_t position)
{
	return frames->positions.items[position].line;
}

static inline uint32_t
file_number_at(const struct frames *frames, uint32_t position)
{
	return frames->positions.items[position].file;
}

static inline const char *
file_at(const struct frames *frames, uint32_t position)
{
	return frames->positions.files.items[file_number_at(frames, position)];
}

static inline const char *
short_file_at(const struct frames *frames, uint32_t position)
{
	return frames->positions.short_files[file_number_at(frames, position)];
}

/*
 * A function's name for people: "name (qualifier) (inlined) [library]", with
 * the parts that it needs.  label_of() keeps it in the arena.
 */
void put_label(const struct frames *frames, uint32_t function, FILE *to);
const char *label_of(
    const struct frames *frames, uint32_t function, struct arena *arena);

/* The same, but "(inlined)" is optional: some formats have their own mark. */
const char *label_for(const struct frames *frames,
    const struct function *function, bool is_marked, struct arena *arena);

/* The name in JSON, which scripts depend on, and so is never the short one. */
const char *name_for_scripts(
    const struct function *function, const struct options *options);

/* Whether it is the hook, or other code of the runtime's inside a program. */
bool is_linked_runtime(
    const struct frames *frames, const struct function *function);

/* A function's image as JSON and CSV name it.  That code's is "libmon". */
const char *image_name(const struct frames *frames, uint32_t function);

/* The rest are steps of list_frames(). */

/*
 * Call this before changing frames->functions.  That starts as the symbols' own
 * array, since a flat report changes nothing, and is copied here once.
 */
void make_functions_writable(struct frames *frames);

void spread_histograms(struct frames *frames);
void find_imports_by_site(struct frames *frames);
void look_up_frames(struct frames *frames, const struct options *options,
    struct advice *advice);
void name_functions(struct frames *frames, const struct options *options,
    struct advice *advice);

#endif
