#include <stdlib.h>

#include "harness.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Of its exact size, so that one byte too far is seen. */
	struct mon_bytes contents = copy_of(data, size);
	struct arena arena = {0};
	struct object object;
	struct refusal why;
	bool parsed;

	contents.data = resize(contents.data, size > 0 ? size : 1, 1);
	parsed = parse_pe("program", contents, &arena, &object, &why);
	free(contents.data);
	if (parsed)
		report_on_object(&object);
	arena_free(&arena);
	return 0;
}
