/*
 * BSD's gmon.out: low, high and the size in bytes of the header and histogram
 * together; buckets; and to the end, arcs of three words.  4.4BSD made the
 * header longer, with a version and the tick rate.
 */
#include "format/support.h"
#include "input/unnoted.h"

/* Where a 64-bit Windows program is linked or loaded, and no BSD's is. */
#define WINDOWS_BASE UINT64_C(0x140000000)
#define WINDOWS_END (UINT64_C(1) << 47)

enum {
	INT_SIZE = 4,
	VERSION_44 = 0x00051879,
	INTS_44 = 6, /* the size, the version, the rate and three spare */
	ARC_WORDS = 3,
	MAGIC_SCORE = 100
};

struct parts {
	uint64_t low, high;
	size_t buckets_at, arcs_at, arc_size;
};

static uint64_t
header_int(struct mon_bytes file, const struct layout *layout, size_t index)
{
	return mon_load(file.data + 2 * layout->word_size + index * INT_SIZE,
	    INT_SIZE, layout->big_endian);
}

/* Locates the parts.  The header has two words and then this many ints. */
static struct parts
parts_of(struct mon_bytes file, const struct layout *layout, size_t ints)
{
	const size_t word = layout->word_size;

	return (struct parts){load_word(layout, file.data),
	    load_word(layout, file.data + word), 2 * word + ints * INT_SIZE,
	    (size_t)header_int(file, layout, 0), ARC_WORDS * word};
}

static struct fit
fit_of_parts(struct mon_bytes file, struct parts parts)
{
	if (parts.low > parts.high || parts.arcs_at < parts.buckets_at ||
	    parts.arcs_at % MON_BUCKET_SIZE != 0)
		return (struct fit){FITS_BUT_DAMAGED, 0};
	if (parts.arcs_at > file.size ||
	    (file.size - parts.arcs_at) % parts.arc_size != 0)
		return (struct fit){FITS_BUT_CUT, 0};
	return (struct fit){FITS,
	    score_range(parts.low, parts.high,
		(parts.arcs_at - parts.buckets_at) / MON_BUCKET_SIZE)};
}

/*
 * A count is a long, which on 64-bit Windows has 32 bits and then 4 bytes of
 * padding that nothing has set.  Such a file is known by its addresses.  Older
 * linkers put programs lower; but the padding is the same in every arc, whereas
 * of several true counts some are small, as main's is.
 */
static size_t
size_of_count(
    struct mon_bytes file, struct parts parts, const struct layout *layout)
{
	const size_t word = layout->word_size;

	if (word == INT_SIZE || layout->big_endian)
		return word;
	if (parts.low >= WINDOWS_BASE && parts.low < WINDOWS_END)
		return INT_SIZE;
	for (size_t at = parts.arcs_at; at < file.size; at += parts.arc_size)
		if (load_word(layout, file.data + at + 2 * word) <= UINT32_MAX)
			return word;
	return file.size - parts.arcs_at > parts.arc_size ? INT_SIZE : word;
}

static void
read_parts(struct mon_bytes file, struct parts parts, struct profile *profile)
{
	const struct layout *layout = profile->layout;
	const size_t word = layout->word_size;
	const size_t count_size = size_of_count(file, parts, layout);

	profile->histograms =
	    arena_allocate(&profile->memory, 1, sizeof(*profile->histograms));
	add_buckets(layout, file.data + parts.buckets_at,
	    append_histogram(profile, parts.low, parts.high,
		(parts.arcs_at - parts.buckets_at) / MON_BUCKET_SIZE));
	profile->mon.arcs = arena_allocate(&profile->memory,
	    (file.size - parts.arcs_at) / parts.arc_size,
	    sizeof(*profile->mon.arcs));
	for (size_t at = parts.arcs_at; at < file.size; at += parts.arc_size)
		append_arc(profile, load_word(layout, file.data + at),
		    load_word(layout, file.data + at + word),
		    mon_load(file.data + at + 2 * word, count_size,
			layout->big_endian));
}

struct fit
fit_of_bsd_gmon(struct mon_bytes file, const struct layout *layout)
{
	const size_t word = layout->word_size;
	struct fit fit = {FITS_BUT_CUT, 0};

	if (word < INT_SIZE || file.size < 2 * (word + INT_SIZE) ||
	    header_int(file, layout, 1) != VERSION_44)
		return (struct fit){NO_FIT, 0};
	if (file.size >= 2 * word + (size_t)INTS_44 * INT_SIZE)
		fit = fit_of_parts(file, parts_of(file, layout, INTS_44));
	if (fit.verdict == FITS)
		fit.score += MAGIC_SCORE;
	return fit;
}

void
read_bsd_gmon(struct mon_bytes file, struct profile *profile)
{
	const uint64_t hz = header_int(file, profile->layout, 2);

	if (hz > 0)
		profile->hz = (double)hz;
	read_parts(file, parts_of(file, profile->layout, INTS_44), profile);
}

/*
 * The gmon.out before 4.4BSD has no magic number, and its header looks like
 * that of mon.out.  So accept it only if every arc is plausible.
 */
struct fit
fit_of_old_gmon(struct mon_bytes file, const struct layout *layout)
{
	const size_t word = layout->word_size;
	const struct fit no_fit = {NO_FIT, 0};
	struct parts parts;
	struct fit fit;

	if (word != INT_SIZE || file.size < MON_HEADER_WORDS * word)
		return no_fit;
	parts = parts_of(file, layout, 1);
	fit = fit_of_parts(file, parts);
	if (fit.verdict != FITS)
		return no_fit;
	for (size_t at = parts.arcs_at; at < file.size; at += parts.arc_size) {
		const uint64_t callee =
		    load_word(layout, file.data + at + word);

		if (callee <= parts.low || callee > parts.high ||
		    load_word(layout, file.data + at + 2 * word) == 0)
			return no_fit;
	}
	fit.score += parts.arcs_at < file.size ? 10 : 3;
	return fit;
}

void
read_old_gmon(struct mon_bytes file, struct profile *profile)
{
	read_parts(file, parts_of(file, profile->layout, 1), profile);
}
