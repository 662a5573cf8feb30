#include "base/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "format/support.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* A slot keeps the hash, so that a probe seldom has to read the key itself. */
struct table_slot {
	uint32_t hash;
	uint32_t number; /* + 1, or 0 if the slot is empty */
};

static uint64_t
mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * GOLDEN_RATIO;
	hash = (hash ^ hash >> 32) * GOLDEN_RATIO;
	return hash ^ hash >> 32;
}

uint64_t
hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
	const char *at = bytes;
	uint64_t word;

	hash = mix(hash, size);
	for (; size >= sizeof(word); size -= sizeof(word), at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		hash = mix(hash, word);
	}
	word = 0;
	memcpy(&word, at, size);
	return mix(hash, word);
}

uint64_t
hash_text(const char *text)
{
	return hash_bytes(0, text, strlen(text));
}

static uint32_t
hash_key(const struct table *table, const uint64_t *key)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < table->width; i++)
		hash = mix(hash, key[i]);
	return (uint32_t)hash;
}

static void
grow(struct table *table)
{
	const size_t count = table->count == 0 ? 16 : 4 * table->count;
	struct table_slot *slots;

	if (table->count > INT32_MAX / 2)
		out_of_memory();
	slots = allocate(count, sizeof(*slots));
	for (size_t i = 0; i < table->slot_count; i++) {
		size_t at = table->slots[i].hash & (count - 1);

		if (table->slots[i].number == 0)
			continue;
		while (slots[at].number != 0)
			at = (at + 1) & (count - 1);
		slots[at] = table->slots[i];
	}
	free(table->slots);
	table->slots = slots;
	table->slot_count = count;
	table->keys =
	    resize(table->keys, count / 2, table->width * sizeof(*table->keys));
}

/* The key's slot, or else the empty one that it would take. */
static struct table_slot *
probe(const struct table *table, const uint64_t *key, uint32_t hash)
{
	for (size_t at = hash;; at++) {
		struct table_slot *slot =
		    &table->slots[at & (table->slot_count - 1)];

		if (slot->number == 0 ||
		    (slot->hash == hash &&
			memcmp(&table->keys[(slot->number - 1) * table->width],
			    key, table->width * sizeof(*key)) == 0))
			return slot;
	}
}

bool
table_add(struct table *table, const uint64_t *key, uint32_t *number)
{
	const uint32_t hash = hash_key(table, key);
	struct table_slot *slot;

	if (table->count == table->slot_count / 2)
		grow(table);
	slot = probe(table, key, hash);
	if (slot->number != 0) {
		*number = slot->number - 1;
		return false;
	}
	*number = (uint32_t)table->count++;
	memcpy(&table->keys[*number * table->width], key,
	    table->width * sizeof(*key));
	*slot = (struct table_slot){hash, *number + 1};
	return true;
}

bool
table_find(const struct table *table, const uint64_t *key, uint32_t *number)
{
	if (table->count == 0)
		return false;
	*number = probe(table, key, hash_key(table, key))->number - 1;
	return *number != UINT32_MAX;
}

void
table_free(struct table *table)
{
	free(table->keys);
	free(table->slots);
	*table = (struct table){.width = table->width};
}

struct mon_pair *
sort_table(const struct table *table)
{
	struct mon_pair *order = allocate(table->count, 2 * sizeof(*order));

	for (size_t i = 0; i < table->count; i++)
		order[i] = (struct mon_pair){table->keys[2 * i + 1], i};
	mon_sort(order, order + table->count, table->count);
	for (size_t i = 0; i < table->count; i++)
		order[i].key = table->keys[2 * order[i].value];
	mon_sort(order, order + table->count, table->count);
	return order;
}

size_t
count_up_to(const uint64_t *keys, size_t count, size_t stride, uint64_t key)
{
	size_t low = 0;

	while (low < count) {
		const size_t middle = low + (count - low) / 2;

		if (*(const uint64_t *)((const char *)keys + middle * stride) <=
		    key)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

int
compare_keys(const void *one, const void *other)
{
	const uint64_t *a = one, *b = other;

	return (*a > *b) - (*a < *b);
}
