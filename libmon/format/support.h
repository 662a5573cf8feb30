/* What the conversions have in common. */
#ifndef MON_FORMAT_SUPPORT_H
#define MON_FORMAT_SUPPORT_H

#include "format/profile.h"

enum {
	MON_HEADER_WORDS = 3,
	MON_SLOT_WORDS = 2,
	MON_BUCKET_SIZE = 2,
	MON_NOTES_ELIDED = 0x40 /* added to a context's kind */
};

struct mon_pair {
	uint64_t key, value;
};

/* Stable, and linear in time.  spare is as large as pairs. */
void mon_sort(struct mon_pair *pairs, struct mon_pair *spare, size_t count);

/* Never NULL for a count of 0. */
void *mon_take_array(struct mon_allocator *memory, uint64_t count, size_t size);

/* value * numerator / denominator, exact while those two fit in 32 bits. */
uint64_t mon_scale(uint64_t value, uint64_t numerator, uint64_t denominator);

/*
 * Makes the classic part with room for notes_size bytes of notes, and returns
 * the offset of the slot in which they begin.
 */
enum mon_status mon_lay_out_classic(const struct mon_profile *profile,
    uint64_t bias, size_t notes_size, struct mon_allocator *memory,
    struct mon_bytes *file, size_t *notes_at);

/*
 * Merges equal arcs and makes the times add up.  In a timed profile they come
 * in as signed ticks.  False if memory ran out.
 */
bool mon_settle(struct mon_profile *profile, uint64_t clock_ticks,
    uint64_t clock_ns, struct mon_allocator *memory);
/* Then fits the longest calls to the times.  totals has a word per context. */
void mon_settle_longest(struct mon_profile *profile, uint64_t *totals);

/* The notes fill the first word of each slot and leave the second zero. */
static inline size_t
mon_notes_offset(size_t index, size_t word_size)
{
	return index + (index & ~(word_size - 1));
}

static inline uint64_t
mon_saturating_add(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

static inline uint64_t
mon_load(const uint8_t *bytes, size_t size, bool big_endian)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value = value << 8 | bytes[big_endian ? i : size - 1 - i];
	return value;
}

static inline void
mon_store(uint8_t *bytes, size_t size, bool big_endian, uint64_t value)
{
	for (size_t i = 0; i < size; i++, value >>= 8)
		bytes[big_endian ? size - 1 - i : i] = (uint8_t)value;
}

/* Moves a difference's sign to its lowest bit, so that a small one is short. */
static inline uint64_t
mon_fold_sign(uint64_t difference)
{
	return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t
mon_unfold_sign(uint64_t folded)
{
	return folded >> 1 ^ (0 - (folded & 1));
}

/* Returns the number's size, and writes it unless to is NULL. */
static inline size_t
mon_put_leb128(uint8_t *to, uint64_t value)
{
	for (size_t size = 1;; size++, value >>= 7) {
		if (to != NULL)
			to[size - 1] =
			    (uint8_t)(value > 0x7f ? value | 0x80 : value);
		if (value <= 0x7f)
			return size;
	}
}

static inline bool
mon_take_leb128(struct mon_bytes *bytes, uint64_t *value)
{
	*value = 0;
	for (unsigned shift = 0; shift < 64 && bytes->size > 0; shift += 7) {
		bytes->size--;
		*value |= (uint64_t)(*bytes->data & 0x7f) << shift;
		if (*bytes->data++ <= 0x7f)
			return true;
	}
	return false;
}

#endif
