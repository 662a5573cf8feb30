#include <stdatomic.h>
#include <string.h>

#include "os/memory.h"
#include "os/pads.h"
#include "recorders/imports.h"
#include "recorders/recorder.h"
#include "storage/arena.h"

#if MON_HAS_PADS
#include "unwind/cfi.h"
#endif

enum {
	CHUNK_IMPORTS = 15,
	BUCKETS = 256
};

struct import {
	struct import *next_in_bucket, *next_unbound;
	struct mon_live_import *record;
	const volatile uintptr_t *slot;
};

static struct import *buckets[BUCKETS];
static struct import *unbound; /* the loader binds one during its first call */
static struct mon_live_imports *chunk;
static size_t chunk_filled;

static struct mon_live_import *
new_record(void)
{
	if (chunk == NULL || chunk_filled == CHUNK_IMPORTS) {
		chunk = mon_arena_take(MON_LIVE_IMPORTS,
		    sizeof(*chunk) + CHUNK_IMPORTS * sizeof(chunk->imports[0]));
		if (chunk == NULL)
			return NULL;
		chunk_filled = 0;
		mon_arena_publish();
	}
	return &chunk->imports[chunk_filled++];
}

/* False while the slot still leads back into its own image's PLT. */
static bool
find_target(const struct import *import)
{
	struct mon_live_import *record = import->record;
	const struct mon_loaded_image *own =
	    mon_image_at((uintptr_t)record->callee);
	const struct mon_loaded_image *library;
	uintptr_t target;

	if (own == NULL || own->number != record->images)
		return true; /* it has been unloaded */
	target = *import->slot;
	if ((library = mon_image_at(target)) == own)
		return false;
	if (library == NULL)
		return true;
	record->target = target;
#if MON_HAS_PADS
	record->size = mon_cfi_size(&library->tables, target);
#endif
	atomic_thread_fence(memory_order_release);
	record->images |= (uint64_t)library->number << 32;
	return true;
}

/* Looking for an image can find a library gone, and so lead back here. */
void
mon_imports_update(void)
{
	struct import *import = unbound, *left = NULL, *next;

	for (unbound = NULL; import != NULL; import = next) {
		next = import->next_unbound;
		if (find_target(import))
			continue;
		import->next_unbound = left;
		left = import;
	}
	unbound = left;
}

bool
mon_imports_add(struct mon_call *call, const volatile uintptr_t *slot)
{
	struct import **bucket =
	    &buckets[call->callee / MON_PAD_IMPORT_SIZE % BUCKETS];
	const uint64_t image = (uint32_t)call->images;
	struct import *import = *bucket;

	while (import != NULL &&
	    (import->record->callee != call->callee ||
		(uint32_t)import->record->images != image))
		import = import->next_in_bucket;
	if (import != NULL)
		return true;
	if ((import = mon_keep(sizeof(*import))) == NULL ||
	    (import->record = new_record()) == NULL)
		return false;
	import->record->target = slot == NULL ? call->callee : 0;
	import->record->images = slot == NULL ? image << 32 | image : image;
	atomic_thread_fence(memory_order_release);
	import->record->callee = call->callee;
	import->slot = slot;
	import->next_in_bucket = *bucket;
	*bucket = import;
	if (slot != NULL && !find_target(import)) {
		import->next_unbound = unbound;
		unbound = import;
		call->settled = false; /* so that a second call comes here */
	}
	return true;
}

static void
on_sample(struct mon_track *track)
{
	(void)track;
	mon_imports_update();
}

static void
forget(void)
{
	memset(buckets, 0, sizeof(buckets));
	unbound = NULL;
	chunk = NULL;
}

const struct mon_recorder mon_imports_recorder = {
    .process = {[MON_ON_PAUSE] = mon_imports_update,
	[MON_ON_UNLOADING] = mon_imports_update,
	[MON_ON_FORGET] = forget},
    .thread = {[MON_ON_SAMPLE] = on_sample}};
