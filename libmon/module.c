#include <stdatomic.h>
#include <string.h>

#include "arcs.h"
#include "arena.h"
#include "context.h"
#include "module.h"
#include "output.h"
#include "text.h"

uint32_t mon_module_epoch;

static struct mon_module modules[MON_LIVE_IMAGES];
static uint32_t module_count;
static uint64_t sightings;
static int unloading; /* calls of dlclose in progress */

/* Any library may go, so all are unsettled; those still there come back. */
static void
unsettle_libraries(void)
{
	for (uint32_t i = MON_PROGRAM; i < module_count; i++)
		modules[i].settled = false;
	mon_module_epoch++;
	mon_arcs_retire();
	mon_contexts_retire();
}

static bool
is_same(const struct mon_module *module, const struct mon_os_image *image)
{
	const struct mon_live_image *record = module->record;
	size_t full, given;

	if (module->low != image->low || module->high != image->high ||
	    memcmp(record->id, image->id, image->id_size) != 0)
		return false;
	full = strlen(record->path);
	given = strlen(image->path);
	return module->number == MON_PROGRAM ||
	    (given <= full &&
		strcmp(record->path + full - given, image->path) == 0);
}

/* The program may have changed directory since it loaded the library. */
static const char *
full_path(const struct mon_os_image *image)
{
	static char directory[MON_PATH_SIZE];
	static struct mon_text path;

	if ((image->flags & MON_IMAGE_NO_FILE) != 0 ||
	    mon_os_is_absolute(image->path))
		return image->path;
	mon_os_directory(directory);
	mon_text_join(&path, directory, image->path);
	if (!mon_os_exists(path.data))
		mon_text_join(&path, mon_starting_directory(), image->path);
	return path.data;
}

static struct mon_module *
add(const struct mon_os_image *image)
{
	struct mon_module *module = &modules[module_count];
	const char *path = full_path(image);
	size_t path_size = strlen(path) + 1;
	struct mon_live_image *record;

	if (module_count == MON_LIVE_IMAGES)
		return NULL;
	record = mon_arena_take(MON_LIVE_IMAGE, sizeof(*record) + path_size);
	if (record == NULL)
		return NULL;
	record->flags = image->flags;
	record->bias = image->bias;
	record->low = image->low - image->bias;
	record->high = image->high - image->bias;
	record->id_size = image->id_size;
	memcpy(record->id, image->id, image->id_size);
	memcpy(record->path, path, path_size);
	mon_arena_publish();
	*module = (struct mon_module){.low = image->low,
	    .high = image->high,
	    .bias = image->bias,
	    .record = record,
	    .number = module_count + 1};
	atomic_signal_fence(memory_order_release);
	module_count++;
	return module;
}

static const struct mon_module *
note_loaded(const struct mon_os_image *image)
{
	struct mon_module *module = modules;

	while (module < modules + module_count && !is_same(module, image))
		module++;
	if (module == modules + module_count && (module = add(image)) == NULL)
		return NULL;
	if (!MON_OS_FINDS_IMAGES && !module->settled)
		mon_contexts_adopt(module);
	module->last_seen = ++sightings;
	module->unwind = image->unwind;
	module->settled = unloading == 0 || module->number == MON_PROGRAM;
	return module;
}

static void
note_listed(const struct mon_os_image *image)
{
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	if (mon_header != NULL)
		note_loaded(image);
	mon_leave(&guard);
}

void
mon_modules_scan(void)
{
	mon_os_list_images(note_listed);
}

const struct mon_module *
mon_module_at(uintptr_t address)
{
	struct mon_os_image image;

	for (uint32_t i = 0; i < module_count; i++) {
		const struct mon_module *module = &modules[i];

		if (!module->settled || address < module->low ||
		    address >= module->high)
			continue;
		if (module->number == MON_PROGRAM ||
		    mon_os_image_stays(address, module->unwind))
			return module;
		/* libc closes its own plugins without calling dlclose. */
		unsettle_libraries();
	}
	if (!mon_os_find_image(address, &image) || address < image.low ||
	    address >= image.high)
		return NULL;
	return note_loaded(&image);
}

const struct mon_module *
mon_module_numbered(uint32_t number)
{
	return number - 1 < module_count ? &modules[number - 1] : NULL;
}

/* Right for code that was running during the last scan. */
static const struct mon_module *
last_seen_at(uintptr_t address, uint64_t since)
{
	const struct mon_module *found = NULL;

	for (uint32_t i = 0; i < module_count; i++)
		if (modules[i].low <= address && address < modules[i].high &&
		    modules[i].last_seen > since) {
			found = &modules[i];
			since = found->last_seen;
		}
	return found;
}

struct mon_call
mon_identify_call(uintptr_t site, uintptr_t callee, struct mon_os_guard *guard)
{
	const struct mon_module *to = mon_module_at(callee);
	const struct mon_module *from = site ? mon_module_at(site - 1) : NULL;
	struct mon_call call = {site, callee, 0, true};

	if (!MON_OS_FINDS_IMAGES && guard != NULL &&
	    (to == NULL || (from == NULL && site != 0))) {
		uint64_t before = 0;

		/* Inside dlclose the loader's list may hold unmapped images. */
		if (mon_self()->unloading == 0) {
			before = sightings;
			mon_leave(guard);
			mon_modules_scan();
			mon_enter(guard);
		}
		to = last_seen_at(callee, before);
		from = last_seen_at(site - 1, before);
	}
	if (to != NULL) {
		call.images |= to->number;
		call.settled &= to->settled;
	}
	if (from != NULL) {
		call.images |= (uint64_t)from->number << 32;
		call.settled &= from->settled;
	}
	return call;
}

/*
 * Another thread may load a library into the gap before dlclose has returned.
 * So until it has, each call in a library is looked up afresh.
 */
static void
mark_unloading(bool begins)
{
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	unloading += begins ? 1 : -1;
	mon_self()->unloading += begins ? 1 : -1;
	unsettle_libraries();
	mon_leave(&guard);
}

void
mon_unloading_begins(void)
{
	if (!MON_OS_FINDS_IMAGES)
		mon_modules_scan();
	mark_unloading(true);
}

void
mon_unloading_ends(void)
{
	mark_unloading(false);
	if (!MON_OS_FINDS_IMAGES)
		mon_modules_scan();
}

bool
mon_modules_inherit(void)
{
	for (uint32_t i = 0; i < module_count; i++) {
		size_t size = (size_t)modules[i].record->chunk.size;
		void *copy = mon_arena_take(MON_LIVE_IMAGE, size);

		if (copy == NULL)
			return false;
		modules[i].record = memcpy(copy, modules[i].record, size);
	}
	unloading = mon_self()->unloading;
	mon_module_epoch++;
	return true;
}

void
mon_modules_forget(void)
{
	module_count = 0;
}
