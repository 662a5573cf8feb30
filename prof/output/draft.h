/* A binary file that is put together in memory. */
#ifndef PROF_OUTPUT_DRAFT_H
#define PROF_OUTPUT_DRAFT_H

#include "input/profile.h"

/* Start with the layout alone.  The bytes are for free(). */
struct draft {
	const struct layout *layout;
	struct mon_bytes bytes;
	size_t capacity;
};

/* Appends zeros, and returns them. */
uint8_t *extend(struct draft *draft, size_t size);

/* Appends a number in the layout's byte order. */
void put(struct draft *draft, uint64_t value, size_t size);
void put_leb128(struct draft *draft, uint64_t value);
void put_raw(struct draft *draft, const void *bytes, size_t size);

/* Subtracts up to most from *left, and returns the amount subtracted. */
uint64_t piece_of(uint64_t *left, uint64_t most);

/*
 * Appends a histogram's buckets, of 16 bits each.  Larger counts need several
 * histograms: round 0 has each bucket's first 65535 ticks, round 1 the next,
 * and so on.  True if another round is needed.
 */
bool put_buckets(
    struct draft *draft, const struct histogram *histogram, uint64_t round);

/* A profile's histograms and arcs as GNU's gmon.out; false if too large. */
bool draft_gmon(struct draft *draft, const struct profile *profile);

#endif
