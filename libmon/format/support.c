#include <string.h>

#include "format/support.h"

void
mon_sort(struct mon_pair *pairs, struct mon_pair *spare, size_t count)
{
	struct mon_pair *from = pairs, *to = spare;
	uint64_t varying = 0;

	for (size_t i = 1; i < count; i++)
		varying |= pairs[i].key ^ pairs[0].key;
	for (unsigned shift = 0; shift < 64; shift += 8) {
		struct mon_pair *sorted = to;
		size_t starts[UINT8_MAX + 2] = {0};

		if ((uint8_t)(varying >> shift) == 0)
			continue;
		for (size_t i = 0; i < count; i++)
			starts[(uint8_t)(from[i].key >> shift) + 1]++;
		for (size_t digit = 1; digit <= UINT8_MAX; digit++)
			starts[digit] += starts[digit - 1];
		for (size_t i = 0; i < count; i++)
			to[starts[(uint8_t)(from[i].key >> shift)]++] = from[i];
		to = from;
		from = sorted;
	}
	if (from != pairs)
		memcpy(pairs, from, count * sizeof(*pairs));
}

void *
mon_take_array(struct mon_allocator *memory, uint64_t count, size_t size)
{
	if (count > SIZE_MAX / 2 / size)
		return NULL;
	return memory->take(memory, count == 0 ? 1 : (size_t)count * size);
}

/* No floating point: it would set the profiled program's exception flags. */
uint64_t
mon_scale(uint64_t value, uint64_t numerator, uint64_t denominator)
{
	while ((numerator | denominator) > UINT32_MAX) {
		numerator >>= 1;
		denominator >>= 1;
	}
	if (denominator == 0)
		return 0;
	return value / denominator * numerator +
	    value % denominator * numerator / denominator;
}

bool
mon_in_range(const struct mon_profile *profile, struct mon_place place)
{
	if ((profile->run[MON_FLAGS] & MON_RESTRICTED) == 0)
		return true;
	for (size_t i = 0; i < profile->range_count; i++) {
		const struct mon_range *range = &profile->ranges[i];

		if (range->image == place.image &&
		    range->low <= place.address && place.address < range->high)
			return true;
	}
	return false;
}
