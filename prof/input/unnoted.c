/*
 * Identifies a profile that libmon did not write, and so has none of its notes.
 * Most such formats have no magic number, and none states its word size.  So
 * try every format in every layout, and take the one that scores best.
 */
#include "input/unnoted.h"

#include "format/support.h"

#define LARGEST_LIKELY_RANGE (UINT64_C(1) << 28)

enum {
	CLEAR_SCORE = 6 /* more than a header alone is likely to earn */
};

static const struct reading {
	struct fit (*fit_of)(struct mon_bytes, const struct layout *);
	void (*read)(struct mon_bytes, struct profile *);
	enum origin origin;
	bool has_magic;
} readings[] = {
    {fit_of_gnu_gmon, read_gnu_gmon, FROM_GMON, true},
    {fit_of_bsd_gmon, read_bsd_gmon, FROM_GMON, true},
    {fit_of_classic, read_classic, FROM_CLASSIC, false},
    {fit_of_old_gmon, read_old_gmon, FROM_GMON, false},
};

struct choice {
	const struct reading *reading; /* NULL if nothing fits */
	const struct layout *layout;
	const struct layout *rival; /* that fits as well, or NULL */
	struct fit fit;
};

int
score_range(uint64_t low, uint64_t high, uint64_t buckets)
{
	const uint64_t size = high - low;

	if (size == 0)
		return -2;
	if (size > LARGEST_LIKELY_RANGE)
		return -3;
	/* Start-up code gave a bucket to every 2, 4, 8 or 16 bytes. */
	for (uint64_t width = 2; width <= 16; width *= 2)
		if (buckets > 1 && buckets + 2 >= size / width &&
		    buckets <= size / width + 2)
			return 4;
	return 2;
}

void
append_arc(
    struct profile *profile, uint64_t site, uint64_t callee, uint64_t calls)
{
	if (calls > 0)
		profile->mon.arcs[profile->mon.arc_count++] =
		    (struct mon_arc){.site = {site != 0, site},
			.callee = {1, callee},
			.calls = calls};
}

struct histogram *
append_histogram(
    struct profile *profile, uint64_t low, uint64_t high, size_t count)
{
	struct histogram *histogram =
	    &profile->histograms[profile->histogram_count++];

	*histogram = (struct histogram){low, high, count,
	    arena_allocate(&profile->memory, count, sizeof(uint64_t))};
	return histogram;
}

void
add_buckets(const struct layout *layout, const uint8_t *buckets,
    struct histogram *histogram)
{
	for (size_t i = 0; i < histogram->count; i++)
		histogram->ticks[i] += mon_load(buckets + i * MON_BUCKET_SIZE,
		    MON_BUCKET_SIZE, layout->big_endian);
}

static void
keep_better(struct choice *best, struct choice next)
{
	if (next.fit.verdict == NO_FIT)
		return;
	if (best->reading == NULL || next.fit.score > best->fit.score ||
	    (next.fit.score == best->fit.score &&
		next.fit.verdict > best->fit.verdict))
		*best = next;
	else if (next.fit.score == best->fit.score &&
	    next.fit.verdict == FITS && next.layout != best->layout)
		best->rival = next.layout;
}

/* Finds the best reading in the layout given or, if that is NULL, in any. */
static struct choice
best_reading(struct mon_bytes file, const struct layout *only)
{
	struct choice best = {0};

	for (size_t i = 0; i < COUNT_OF(readings); i++) {
		const struct reading *reading = &readings[i];

		if (best.reading != NULL && best.reading->has_magic)
			break;
		for (size_t j = 0; j < LAYOUT_COUNT; j++)
			if (only == NULL || only == &layouts[j])
				keep_better(&best,
				    (struct choice){reading, &layouts[j], NULL,
					reading->fit_of(file, &layouts[j])});
	}
	return best;
}

static bool
is_readable(struct mon_bytes file, const char *path, const struct hints *hints,
    struct choice choice, struct refusal *why)
{
	const char *kind = unread_kind(file);

	if (kind != NULL)
		return refuse(why, "%s: %s", path, kind);
	if (choice.reading == NULL && hints->layout != NULL)
		return refuse(why,
		    "%s: not a profile in the %s layout; try without "
		    "--layout",
		    path, hints->layout->name);
	if (choice.reading == NULL)
		return refuse(why,
		    "%s: not a profile, or one that is cut short or "
		    "damaged; copy it again, or run the program again",
		    path);
	if (choice.fit.verdict != FITS)
		return refuse(why,
		    "%s: the profile is %s; copy it again, or run the "
		    "program again",
		    path,
		    choice.fit.verdict == FITS_BUT_CUT ? "cut short" :
							 "damaged");
	if (choice.rival != NULL)
		return refuse(why,
		    "%s: reads equally well as %s and as %s; say which "
		    "with --layout",
		    path, choice.layout->name, choice.rival->name);
	return true;
}

/* Fills in what notes would give: one image, one thread and one run. */
static void
describe_run(struct profile *profile)
{
	struct mon_profile *mon = &profile->mon;

	mon->images = arena_allocate(&profile->memory, 1, sizeof(*mon->images));
	mon->images->path = "";
	mon->images->flags = MON_IMAGE_PROGRAM;
	mon->threads =
	    arena_allocate(&profile->memory, 1, sizeof(*mon->threads));
	*mon->threads = (struct mon_thread){.merged = 1, .name = ""};
	mon->image_count = mon->thread_count = 1;
	mon->run[MON_FLAGS] = MON_COMPLETE;
	mon->run[MON_RUNS] = 1;
	mon->classic.range.image = 1;
	if (profile->histogram_count > 0) {
		mon->classic.range.low = profile->histograms->low;
		mon->classic.range.high = profile->histograms->high;
		mon->classic.buckets = profile->histograms->count;
	}
	mon->images->low = mon->classic.range.low;
	mon->images->high = mon->classic.range.high;
}

bool
parse_unnoted(struct mon_bytes file, const struct hints *hints,
    struct profile *profile, struct refusal *why)
{
	struct choice choice = best_reading(file, hints->layout);

	/*
	 * Prefer the program's own word size and byte order, unless the file
	 * does not fit them and clearly fits another layout.
	 */
	if (hints->layout == NULL && hints->program_layout != NULL) {
		const struct choice own =
		    best_reading(file, hints->program_layout);

		if (own.fit.verdict == FITS || choice.fit.score < CLEAR_SCORE ||
		    (own.reading != NULL && own.fit.score >= choice.fit.score))
			choice = own;
	}
	if (!is_readable(file, profile->path, hints, choice, why))
		return false;
	profile->origin = choice.reading->origin;
	profile->layout = choice.layout;
	profile->hz = choice.layout->hz;
	choice.reading->read(file, profile);
	if (hints->hz > 0)
		profile->hz = hints->hz;
	describe_run(profile);
	return true;
}
