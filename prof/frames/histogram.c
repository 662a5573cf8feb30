/*
 * Shares each bucket's ticks among the functions that it overlaps, in
 * proportion:
 *
 *	buckets    |     10     |     4      |
 *	functions  |   f    |        g       |		f 6.7, g 3.3 + 4
 *
 * Padding between functions gets no share, nor does anything that is not code.
 */
#include "format/support.h"
#include "frames/frames.h"

enum {
	NARROWEST_BUCKET = 2,
	MOST_PADDING = 32
};

static uint64_t
ns_of(const struct profile *profile, double ticks)
{
	double ns = ticks * NS_PER_SECOND / profile->hz + 0.5;

	return ns < (double)INT64_MAX ? (uint64_t)ns : INT64_MAX;
}

/* The addresses up to the next start or end of a function or section. */
struct stretch {
	uint64_t end;
	bool is_code;
};

/* A listing has no sections, but may have etext. */
static struct stretch
section_from(const struct object *program, uint64_t address)
{
	const struct extent *extent = extent_after(program, address);
	uint64_t low = program->code_low, high = program->code_high;

	if (extent != NULL) {
		low = extent->address;
		high = mon_saturating_add(low, extent->size);
	} else if (program->extent_count > 0) {
		high = 0;
	} else if (program->ends.count > 0 &&
	    program->ends.addresses[0] < high) {
		high = program->ends.addresses[0];
	}
	if (address >= high)
		return (struct stretch){UINT64_MAX, false};
	return (struct stretch){address < low ? low : high, address >= low};
}

static struct stretch
stretch_from(const struct frames *frames, uint64_t address)
{
	const struct image *image = &frames->symbols->images[PROGRAM_IMAGE];
	const struct function *functions =
	    frames->symbols->functions + image->first;
	struct stretch stretch = section_from(image->object, address);
	const size_t low = count_up_to(
	    &functions->end, image->count, sizeof(*functions), address);
	uint64_t boundary;

	if (low == image->count)
		return stretch;
	boundary = functions[low].end;
	if (functions[low].address > address) {
		boundary = functions[low].address;
		if (low > 0 && boundary - functions[low - 1].end < MOST_PADDING)
			stretch.is_code = false;
	}
	if (boundary < stretch.end)
		stretch.end = boundary;
	return stretch;
}

/* The offsets [from, to) from a histogram's start, and a walk across them. */
struct bucket {
	const struct histogram *histogram;
	double from, to;
	uint64_t offset;
	bool is_crossed;
};

/* Steps over the next stretch, and gives the amount of code in it. */
static double
cross_stretch(const struct frames *frames, struct bucket *bucket)
{
	const struct histogram *histogram = bucket->histogram;
	const struct stretch stretch =
	    stretch_from(frames, histogram->low + bucket->offset);
	const double from = bucket->from;

	bucket->offset = stretch.end - histogram->low;
	bucket->is_crossed = stretch.end >= histogram->high ||
	    (double)bucket->offset >= bucket->to;
	bucket->from = bucket->is_crossed ? bucket->to : (double)bucket->offset;
	return stretch.is_code && bucket->from > from ? bucket->from - from : 0;
}

static void
add_share(
    struct profile *profile, uint64_t address, uint64_t samples, uint64_t ns)
{
	struct mon_profile *mon = &profile->mon;

	mon->contexts = make_room(
	    mon->contexts, mon->context_count, sizeof(*mon->contexts));
	mon->contexts[mon->context_count++] =
	    (struct mon_context){.kind = MON_PC,
		.place = {PROGRAM_IMAGE, address},
		.count = samples,
		.self_ns = ns};
}

/*
 * Divides one bucket's ticks among the code in it.  Each share is the
 * difference of two rounded running totals, so that the shares add up exactly.
 */
static void
spread_bucket(struct frames *frames, const struct histogram *histogram,
    double from, double to, uint64_t ticks)
{
	const uint64_t size = histogram->high - histogram->low;
	struct bucket bucket = {histogram, from, to,
	    from < (double)size ? (uint64_t)from : size - 1, false};
	uint64_t given_samples = 0, given_ns = 0;
	double all_code = 0, code = 0;

	for (struct bucket trial = bucket; !trial.is_crossed;)
		all_code += cross_stretch(frames, &trial);
	while (!bucket.is_crossed) {
		const uint64_t address = histogram->low + bucket.offset;
		double so_far = (double)ticks;
		uint64_t samples, ns;

		code += cross_stretch(frames, &bucket);
		if (code < all_code)
			so_far *= code / all_code;
		samples = (uint64_t)(so_far + 0.5);
		ns = ns_of(&frames->profile, so_far);
		if (ns > given_ns || samples > given_samples)
			add_share(&frames->profile, address,
			    samples - given_samples, ns - given_ns);
		given_samples = samples;
		given_ns = ns;
	}
}

/*
 * No kernel made buckets narrower than two bytes.  If a program gave more
 * buckets than its range needs at that width, the extra ones covered the code
 * above the range, so their ticks count as outside it.
 */
static void
spread_histogram(struct frames *frames, const struct histogram *histogram)
{
	const double size = (double)(histogram->high - histogram->low);
	const double count = (double)histogram->count;
	const bool has_spare = count * NARROWEST_BUCKET >= size;

	for (size_t i = 0; i < histogram->count; i++) {
		const uint64_t ticks = histogram->ticks[i];
		double from = (double)i, to = from + 1;

		if (ticks == 0)
			continue;
		from =
		    has_spare ? from * NARROWEST_BUCKET : from * size / count;
		to = has_spare ? to * NARROWEST_BUCKET : to * size / count;
		if (from < size) {
			spread_bucket(frames, histogram, from,
			    to < size ? to : size, ticks);
		} else {
			frames->stray_samples += ticks;
			frames->stray_ns = mon_saturating_add(frames->stray_ns,
			    ns_of(&frames->profile, (double)ticks));
		}
	}
}

void
spread_histograms(struct frames *frames)
{
	for (size_t i = 0; i < frames->profile.histogram_count; i++)
		spread_histogram(frames, &frames->profile.histograms[i]);
}
