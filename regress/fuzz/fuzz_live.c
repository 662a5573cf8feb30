/*
 * mon_gather.  The input is a live file without the unused ranges that fill
 * most of its header, and its size is mended.
 */
#include <stdlib.h>
#include <string.h>

#include "format/live.h"
#include "harness.h"

#define KEPT offsetof(struct mon_live_header, ranges[2])

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mon_live_header *header;
	struct mon_bytes file;

	if (size < KEPT)
		return 0;
	file.size = size - KEPT + sizeof(*header);
	header = allocate(file.size, 1);
	file.data = memcpy(header, data, KEPT);
	memcpy(header + 1, data + KEPT, size - KEPT);
	memcpy(header->magic, MON_LIVE_MAGIC, MON_MAGIC_SIZE);
	if (header->used % 2 == 0)
		header->used = file.size;
	try_profile(file, &(struct hints){.adds_waits = size % 2 == 0});
	free(header);
	return 0;
}
