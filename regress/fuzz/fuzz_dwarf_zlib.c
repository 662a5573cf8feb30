/* The first two bytes give the size, under 4096, that the rest unpacks to. */
#include <stdlib.h>

#include "format/support.h"
#include "harness.h"
#include "symbols/dwarf/inflate.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mon_bytes packed, plain;

	if (size < 2)
		return 0;
	packed = copy_of(data + 2, size - 2);
	plain.size = (size_t)mon_load(data, 2, false) % 4096;
	plain.data = allocate(plain.size, 1);
	inflate_zlib(packed, plain);
	free(packed.data);
	free(plain.data);
	return 0;
}
