#define _POSIX_C_SOURCE 200809L

#include <stdlib.h>
#include <string.h>

#include "harness.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mon_bytes contents = copy_of(data, size);
	FILE *file = fmemopen(contents.data, size + 1, "rb");
	struct arena arena = {0};
	struct object object;
	struct refusal why;

	require(file != NULL);
	if (read_elf(file, size, "program", &arena, &object, &why)) {
		if (object.shared.name != NULL)
			require(strlen(object.shared.name) +
				strlen(id_as_text(object.shared.id, &arena)) /
				    2 <
			    size);
		report_on_object(&object);
	}
	fclose(file);
	free(contents.data);
	arena_free(&arena);
	return 0;
}
