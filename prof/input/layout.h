/* The word sizes and byte orders in which profiles have been written. */
#ifndef PROF_INPUT_LAYOUT_H
#define PROF_INPUT_LAYOUT_H

#include "format/profile.h"

struct layout {
	const char *name;
	size_t word_size;
	size_t count_size; /* of a slot's count */
	bool big_endian;
	unsigned hz; /* the usual tick rate */
};

enum {
	LAYOUT_COUNT = 5
};

extern const struct layout layouts[LAYOUT_COUNT];

/* NULL if there is none such. */
const struct layout *find_layout(const char *name);
const struct layout *layout_of(size_t word_size, bool big_endian);

uint64_t load_word(const struct layout *layout, const uint8_t *at);
uint64_t load_count(const struct layout *layout, const uint8_t *at);
void store_count(const struct layout *layout, uint8_t *at, uint64_t count);

static inline size_t
slot_size(const struct layout *layout)
{
	return layout->word_size + layout->count_size;
}

#endif
