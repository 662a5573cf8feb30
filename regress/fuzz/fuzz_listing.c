#include <stdlib.h>

#include "harness.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mon_bytes contents = copy_of(data, size);
	struct arena arena = {0};
	struct object object;
	struct advice advice = {0};
	struct refusal why;

	if (parse_listing("listing", contents, &arena, &object, &advice, &why))
		report_on_object(&object);
	free(contents.data);
	arena_free(&arena);
	free_advice(&advice);
	return 0;
}
