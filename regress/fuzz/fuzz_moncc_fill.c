/* The input is a linked file, whose pads moncc fills in. */
#include <stdlib.h>

#include "moncc/files.h"
#include "moncc/fill.h"
#include "moncc_memory.h"

void
take_input(const uint8_t *data, size_t size)
{
	const char *path = file_with(data, size);

	fill_pads(path, false);
	if (contents_of(path).size != size)
		abort();
}
