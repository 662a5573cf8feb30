#include "input/layout.h"

#include <string.h>

#include "format/support.h"

const struct layout layouts[LAYOUT_COUNT] = {
    {"pdp11", 2, 4, false, 60},
    {"le32", 4, 4, false, 100},
    {"be32", 4, 4, true, 100},
    {"le64", 8, 8, false, 100},
    {"be64", 8, 8, true, 100},
};

const struct layout *
find_layout(const char *name)
{
	for (size_t i = 0; i < LAYOUT_COUNT; i++)
		if (strcmp(layouts[i].name, name) == 0)
			return &layouts[i];
	return NULL;
}

const struct layout *
layout_of(size_t word_size, bool big_endian)
{
	for (size_t i = 0; i < LAYOUT_COUNT; i++)
		if (layouts[i].word_size == word_size &&
		    layouts[i].big_endian == big_endian)
			return &layouts[i];
	return NULL;
}

uint64_t
load_word(const struct layout *layout, const uint8_t *at)
{
	return mon_load(at, layout->word_size, layout->big_endian);
}

/* A PDP-11 count is two words, the high one first. */
uint64_t
load_count(const struct layout *layout, const uint8_t *at)
{
	if (layout->count_size == layout->word_size)
		return load_word(layout, at);
	return load_word(layout, at) << 16 | load_word(layout, at + 2);
}

void
store_count(const struct layout *layout, uint8_t *at, uint64_t count)
{
	if (layout->count_size != layout->word_size) {
		mon_store(at, layout->word_size, false, count >> 16);
		at += layout->word_size;
	}
	mon_store(at, layout->word_size, layout->big_endian, count);
}
