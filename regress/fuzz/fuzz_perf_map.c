/* A perf map, for a profile whose places are all in generated code. */
#include <stdlib.h>

#include "harness.h"
#include "input/perf_map.h"
#include "symbols/saved.h"

enum {
	PLACES = 64
};

/* The names must be readable, and no two functions may overlap. */
static void
check_names(const struct mon_profile *mon, struct arena *arena)
{
	struct object object;

	require(read_saved(&mon->images[1], arena, &object));
	for (size_t i = 1; i < object.symbol_count; i++)
		require(object.symbols[i].address >=
		    object.symbols[i - 1].address + object.symbols[i - 1].size);
	free(object.symbols);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct mon_bytes text = copy_of(data, size);
	struct mon_context contexts[PLACES];
	struct profile profile = {
	    .mon = {.images = &(struct mon_image){.path = "prog"},
		.image_count = 1,
		.contexts = contexts,
		.context_count = PLACES}};

	for (size_t i = 0; i < PLACES; i++)
		contexts[i] = (struct mon_context){
		    .kind = i % 2 == 0 ? MON_PC : MON_RETURN,
		    .place.address = i * i};
	apply_perf_map("map", text, &profile, NULL);
	for (size_t i = 0; i < PLACES; i++)
		require(contexts[i].place.image <= profile.mon.image_count);
	if (profile.mon.image_count > 1)
		check_names(&profile.mon, &profile.memory);
	arena_free(&profile.memory);
	free(text.data);
	return 0;
}
