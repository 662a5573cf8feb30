/* Classic mon.out and the three kinds of gmon.out, with hints and without. */
#include <stdlib.h>

#include "harness.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct mon_bytes file = copy_of(data, size);
	const struct layout *layout = &layouts[size / 2 % LAYOUT_COUNT];

	try_profile(file, &(struct hints){.program_layout = layout});
	try_profile(file, &(struct hints){.layout = layout, .hz = 1});
	try_profile(file, &(struct hints){0});
	free(file.data);
	return 0;
}
