#include "output/draft.h"

#include <string.h>

#include "format/support.h"

uint8_t *
extend(struct draft *draft, size_t size)
{
	struct mon_bytes *bytes = &draft->bytes;

	if (bytes->data == NULL || size > draft->capacity - bytes->size) {
		draft->capacity = 2 * draft->capacity + size;
		bytes->data = resize(bytes->data, draft->capacity, 1);
	}
	bytes->size += size;
	return memset(bytes->data + bytes->size - size, 0, size);
}

void
put(struct draft *draft, uint64_t value, size_t size)
{
	mon_store(extend(draft, size), size, draft->layout->big_endian, value);
}

void
put_leb128(struct draft *draft, uint64_t value)
{
	mon_put_leb128(extend(draft, mon_put_leb128(NULL, value)), value);
}

void
put_raw(struct draft *draft, const void *bytes, size_t size)
{
	if (size > 0)
		memcpy(extend(draft, size), bytes, size);
}

uint64_t
piece_of(uint64_t *left, uint64_t most)
{
	const uint64_t piece = *left < most ? *left : most;

	*left -= piece;
	return piece;
}

bool
put_buckets(
    struct draft *draft, const struct histogram *histogram, uint64_t round)
{
	bool has_more = false;

	for (size_t i = 0; i < histogram->count; i++) {
		uint64_t left = histogram->ticks[i];

		piece_of(&left, round * UINT16_MAX);
		put(draft, piece_of(&left, UINT16_MAX), MON_BUCKET_SIZE);
		has_more |= left > 0;
	}
	return has_more;
}
