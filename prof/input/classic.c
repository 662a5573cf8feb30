/*
 * mon.out as every historical monitor() wrote it: low, high and the number of
 * slots; the slots, each an address and a count; and buckets to the end.
 */
#include "format/support.h"
#include "input/unnoted.h"

enum {
	NEAR = 1 << 24, /* how far outside the range a count is plausible */
	LEAST_NOTE_SLOTS = 5,
	MOST_LIKELY_SLOTS = 1 << 26,
	PDP11_MEMORY = 65536
};

struct header {
	uint64_t low, high, slots;
	const uint8_t *first_slot;
	size_t room; /* the slots that the rest of the file could hold */
};

struct census {
	uint64_t inside, near, odd, countless;
};

static struct header
header_of(struct mon_bytes file, const struct layout *layout)
{
	const size_t word = layout->word_size, size = MON_HEADER_WORDS * word;

	return (struct header){load_word(layout, file.data),
	    load_word(layout, file.data + word),
	    load_word(layout, file.data + 2 * word), file.data + size,
	    (file.size - size) / slot_size(layout)};
}

/* In bytes.  The file must be long enough for its slots. */
static size_t
histogram_size(struct mon_bytes file, const struct layout *layout,
    const struct header *header)
{
	return file.size - (size_t)(header->first_slot - file.data) -
	    (size_t)header->slots * slot_size(layout);
}

/* The PDP-11 has no instruction at an odd address. */
static bool
may_be_code(const struct layout *layout, uint64_t address)
{
	return layout->word_size > 2 || address % 2 == 0;
}

static struct census
take_census(const struct layout *layout, const struct header *header)
{
	const uint8_t *slot = header->first_slot;
	struct census census = {0};

	for (size_t i = 0; i < header->slots && i < header->room;
	     i++, slot += slot_size(layout)) {
		const uint64_t address = load_word(layout, slot);

		if (load_count(layout, slot + layout->word_size) == 0)
			census.countless += address != 0;
		else if (address == 0 || !may_be_code(layout, address) ||
		    mon_saturating_add(address, NEAR) < header->low ||
		    mon_saturating_add(header->high, NEAR) < address)
			census.odd++;
		else if (header->low <= address && address <= header->high)
			census.inside++;
		else
			census.near++;
	}
	return census;
}

static int
score_slots(const struct header *header, struct census census)
{
	const uint64_t size = header->high - header->low, slots = header->slots;
	int score = slots > 0 ? 2 : 0;

	/* What the start-up code of V7, System V and BSD asked for. */
	if (slots > 0 &&
	    (slots % 300 == 0 || slots == size / 20 || slots == size / 100))
		score += 2;
	if (census.odd * 4 > census.inside + census.near)
		return score - 6;
	if (census.inside > 0)
		return score + 4;
	return census.near > 0 ? score + 1 : score;
}

struct fit
fit_of_classic(struct mon_bytes file, const struct layout *layout)
{
	struct fit fit = {NO_FIT, 0};
	struct header header;
	struct census census;
	size_t size = 0;

	if (file.size < MON_HEADER_WORDS * layout->word_size)
		return fit;
	header = header_of(file, layout);
	if (header.low > header.high || header.slots > MOST_LIKELY_SLOTS)
		return fit;
	census = take_census(layout, &header);
	fit.verdict = FITS;
	if (header.slots <= header.room)
		size = histogram_size(file, layout, &header);
	if (header.slots > header.room || size % MON_BUCKET_SIZE != 0)
		fit.verdict = FITS_BUT_CUT;
	/*
	 * Only libmon writes slots with an address but no count, to hold its
	 * notes.  No notes were found, so they must be damaged.
	 */
	else if (census.countless >= LEAST_NOTE_SLOTS ||
	    census.odd > census.inside + census.near)
		fit.verdict = FITS_BUT_DAMAGED;
	fit.score =
	    score_range(header.low, header.high, size / MON_BUCKET_SIZE) +
	    score_slots(&header, census) - (fit.verdict != FITS);
	if (layout->word_size == 2 &&
	    (file.size > PDP11_MEMORY ||
		!may_be_code(layout, header.low | header.high)))
		fit.score -= 4;
	if (fit.verdict != FITS && fit.score < 0)
		fit.verdict = NO_FIT;
	return fit;
}

/*
 * Before SVR4, mcount did not stop at the last slot, but wrote further slots
 * over the histogram.  This tests whether the first buckets look like a slot.
 */
static bool
is_overrun(const struct layout *layout, const struct header *header,
    const uint8_t *buckets)
{
	uint64_t address;

	if (header->slots == 0 || header->room == header->slots)
		return false;
	address = load_word(layout, buckets);
	return header->low < address && address < header->high &&
	    may_be_code(layout, address) &&
	    load_count(layout, buckets + layout->word_size) != 0;
}

void
read_classic(struct mon_bytes file, struct profile *profile)
{
	const struct layout *layout = profile->layout;
	const struct header header = header_of(file, layout);
	const struct census census = take_census(layout, &header);
	const uint8_t *slot = header.first_slot;

	profile->slots = header.slots;
	profile->mon.arcs = arena_allocate(&profile->memory,
	    (size_t)(census.inside + census.near + census.odd),
	    sizeof(*profile->mon.arcs));
	for (size_t i = 0; i < header.slots; i++, slot += slot_size(layout)) {
		const uint64_t calls =
		    load_count(layout, slot + layout->word_size);

		append_arc(profile, 0, load_word(layout, slot), calls);
		if (calls > 0)
			profile->slots_used = i + 1;
	}
	profile->is_overrun = profile->slots_used == header.slots &&
	    is_overrun(layout, &header, slot);
	profile->histograms =
	    arena_allocate(&profile->memory, 1, sizeof(*profile->histograms));
	add_buckets(layout, slot,
	    append_histogram(profile, header.low, header.high,
		histogram_size(file, layout, &header) / MON_BUCKET_SIZE));
}
