/* The names of a saved profile, which are read and then saved again. */
#include <stdlib.h>

#include "harness.h"
#include "output/save.h"
#include "symbols/saved.h"

enum {
	ADDRESSES = 64
};

/* Whatever was read must be readable when it is written again. */
static void
save_again(const struct object *object, struct arena *arena)
{
	uint64_t addresses[ADDRESSES];
	struct mon_image image = {.path = "prog"};
	struct object again;

	for (size_t i = 0; i < ADDRESSES; i++)
		addresses[i] = i;
	image.names = encode_names(&(struct kept_names){.object = object,
				       .addresses = addresses,
				       .address_count = ADDRESSES,
				       .has_counts = true},
	    NULL);
	require(read_saved(&image, arena, &again));
	free(again.symbols);
	free(image.names.data);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct mon_image image = {
	    .path = "prog", .high = UINT64_MAX, .names = copy_of(data, size)};
	struct arena memory = {0};
	struct object object;

	if (read_saved(&image, &memory, &object)) {
		save_again(&object, &memory);
		report_on_object(&object);
	}
	arena_free(&memory);
	free(image.names.data);
	return 0;
}
