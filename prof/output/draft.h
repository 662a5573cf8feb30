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

/* Takes as much from *left as a field can hold. */
uint64_t piece_of(uint64_t *left, uint64_t most);

/* Appends what the rounds before could not hold.  True if more is left. */
bool put_buckets(
    struct draft *draft, const struct histogram *histogram, uint64_t round);

/* A profile's histograms and arcs as GNU's gmon.out; false if too large. */
bool draft_gmon(struct draft *draft, const struct profile *profile);

#endif
