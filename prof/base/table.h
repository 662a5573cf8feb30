/*
 * Numbers distinct keys 0, 1, 2 ... in the order in which they are first seen,
 * so that their values can lie in plain arrays.  A key is a fixed number of
 * 64-bit words.  Start with: struct table table = {.width = WORDS};
 */
#ifndef PROF_BASE_TABLE_H
#define PROF_BASE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct table {
	size_t width;
	size_t count;
	uint64_t *keys; /* that of number n begins at keys[n * width] */
	struct table_slot *slots;
	size_t slot_count;
};

/* Gives a key's number, and returns true if the key is new. */
bool table_add(struct table *table, const uint64_t *key, uint32_t *number);

/* Gives a key's number, if it has one. */
bool table_find(
    const struct table *table, const uint64_t *key, uint32_t *number);

void table_free(struct table *table);

/* For keys of two words: each first word and number, in order.  For free(). */
struct mon_pair *sort_table(const struct table *table);

/* How many of count sorted keys, stride bytes apart, are at most key. */
size_t count_up_to(
    const uint64_t *keys, size_t count, size_t stride, uint64_t key);

/* For qsort() and bsearch(), of records that begin with a uint64_t. */
int compare_keys(const void *one, const void *other);

/* For text in a key.  hash is 0, or that of the earlier parts. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_text(const char *text);

#endif
