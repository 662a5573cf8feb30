/* Turns a live file into a seed for fuzz_live.c, without its empty cells. */
#include <stdio.h>
#include <string.h>

#include "format/live.h"

enum {
	WORDS_IN_LINE = MON_LIVE_ALIGN / sizeof(uint64_t)
};

/* Puts each count of an area just after the claims that are in use. */
static void
pack_area(struct mon_live_area *area)
{
	static uint64_t counts[1 << 16];
	const uint64_t *words = (uint64_t *)(area->claims + area->claim_count);
	size_t used = 0;

	for (; used < area->claim_count && area->claims[used].callee; used++) {
		counts[used] = words[area->claims[used].calls];
		area->claims[used].calls = used;
	}
	memset(area->claims + used, 0,
	    area->chunk.size - sizeof(*area) - used * sizeof(*area->claims));
	memcpy(area->claims + used, counts, used * sizeof(*counts));
	area->claim_count = used;
}

int
main(void)
{
	static uint64_t lines[1 << 16][WORDS_IN_LINE], zero[WORDS_IN_LINE];
	struct mon_live_header header;
	size_t count;

	if (fread(&header, sizeof(header), 1, stdin) != 1)
		return 1;
	count = (size_t)(header.used - sizeof(header)) / MON_LIVE_ALIGN;
	if (count > sizeof(lines) / MON_LIVE_ALIGN ||
	    fread(lines, MON_LIVE_ALIGN, count, stdin) != count)
		return 1;
	fwrite(&header, offsetof(struct mon_live_header, ranges[2]), 1, stdout);
	for (size_t first = 0, end; first < count; first = end) {
		size_t kept = first + 1;

		end = first + (size_t)lines[first][1] / MON_LIVE_ALIGN;
		if (lines[first][0] == MON_LIVE_AREA)
			pack_area((void *)lines[first]);
		for (size_t i = first + 1; i < end; i++)
			if (lines[first][0] == MON_LIVE_IMAGE ||
			    memcmp(lines[i], zero, MON_LIVE_ALIGN) != 0)
				memmove(
				    lines[kept++], lines[i], MON_LIVE_ALIGN);
		lines[first][1] = (kept - first) * MON_LIVE_ALIGN;
		fwrite(lines[first], MON_LIVE_ALIGN, kept - first, stdout);
	}
	return 0;
}
