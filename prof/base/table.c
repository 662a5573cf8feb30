#include "base/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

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

static size_t
first_slot(const struct table *table, const uint64_t *key)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < table->width; i++)
		hash = mix(hash, key[i]);
	return (size_t)hash & (table->slot_count - 1);
}

static size_t
next_slot(const struct table *table, size_t slot)
{
	return (slot + 1) & (table->slot_count - 1);
}

static void
grow(struct table *table)
{
	if (table->count >= INT32_MAX)
		out_of_memory();
	free(table->slots);
	table->slot_count = table->count == 0 ? 16 : 4 * table->count;
	table->slots = allocate(table->slot_count, sizeof(*table->slots));
	table->keys = resize(table->keys, table->slot_count / 2,
	    table->width * sizeof(*table->keys));
	for (size_t i = 0; i < table->count; i++) {
		size_t slot = first_slot(table, &table->keys[i * table->width]);

		while (table->slots[slot] != 0)
			slot = next_slot(table, slot);
		table->slots[slot] = (uint32_t)i + 1;
	}
}

bool
table_add(struct table *table, const uint64_t *key, uint32_t *number)
{
	const size_t size = table->width * sizeof(*key);
	size_t slot;

	if (table->count == table->slot_count / 2)
		grow(table);
	for (slot = first_slot(table, key); table->slots[slot] != 0;
	     slot = next_slot(table, slot)) {
		*number = table->slots[slot] - 1;
		if (memcmp(&table->keys[*number * table->width], key, size) ==
		    0)
			return false;
	}
	*number = (uint32_t)table->count++;
	memcpy(&table->keys[*number * table->width], key, size);
	table->slots[slot] = *number + 1;
	return true;
}

void
table_free(struct table *table)
{
	free(table->keys);
	free(table->slots);
	*table = (struct table){.width = table->width};
}
