/*
 * The input is .eh_frame_hdr and .eh_frame, as they lie in memory.  The rules
 * are asked for at a few places in each function of the index.
 */
#include <stdlib.h>

#define MON_MACHINE_H /* this is all that is needed of it */
#define MON_MACHINE_FP 6
#define MON_MACHINE_REGISTERS 16

/* NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "unwind/cfi.c"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
	MOST_FUNCTIONS = 8
};

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const uintptr_t start = (uintptr_t)data;
	const struct mon_tables tables = {data, size, start, start + size};
	struct mon_rules rules;

	for (size_t i = 0; i < MOST_FUNCTIONS && INDEX_HEAD + 8 * i + 4 <= size;
	     i++) {
		const uintptr_t function =
		    start + (uintptr_t)word_at(data + INDEX_HEAD + 8 * i);

		for (uintptr_t offset = 0; offset < 2000;
		     offset = 4 * offset + 1)
			mon_cfi_rules(&tables, function + offset, &rules);
	}
	return 0;
}
