/* mon_decode.  The checksum is mended first, or no change would get past it. */
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "harness.h"

static void
store_in_notes(
    uint8_t *notes, size_t word, size_t at, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++, value >>= 8)
		notes[mon_notes_offset(at + i, word)] = (uint8_t)value;
}

static void
mend(struct mon_bytes file)
{
	for (size_t at = 0; at + (size_t)2 * MON_NOTES_HEADER_SIZE <= file.size;
	     at += sizeof(uint32_t)) {
		uint8_t *notes = file.data + at;
		size_t word;

		if (memcmp(notes, MON_NOTES_MAGIC, sizeof(uint32_t)) != 0)
			continue;
		word = notes[sizeof(uint32_t)] == 0 ? 4 : 8;
		store_in_notes(
		    notes, word, MON_NOTES_FILE_SIZE_AT, file.size, 8);
		store_in_notes(notes, word, MON_NOTES_CRC_AT, 0, 4);
		store_in_notes(notes, word, MON_NOTES_CRC_AT,
		    mon_crc32(0, file.data, file.size), 4);
		return;
	}
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mon_bytes file = copy_of(data, size);

	mend(file);
	try_profile(file, &(struct hints){0});
	free(file.data);
	return 0;
}
