#include <stdatomic.h>
#include <string.h>

#include "os/memory.h"
#include "os/text.h"
#include "storage/arena.h"
#include "storage/image.h"

enum {
	BUCKETS = 1024,
	BLOCK_IMAGES = 64
};

uint32_t mon_image_epoch;

static struct mon_loaded_image *blocks[MON_LIVE_IMAGES / BLOCK_IMAGES];
static uint32_t image_count;
static struct mon_loaded_image *buckets[BUCKETS];
static struct mon_loaded_image *settled_libraries;
static int unloading; /* calls of dlclose in progress */
static void (*watcher)(void);
static const char *first_directory;

static struct mon_loaded_image *
numbered(uint32_t number)
{
	return &blocks[(number - 1) / BLOCK_IMAGES]
		      [(number - 1) % BLOCK_IMAGES];
}

void
mon_images_watch(void (*new_watcher)(void), const char *directory)
{
	watcher = new_watcher;
	first_directory = directory;
}

/*
 * dlclose may unload any library, so mark them all as doubtful.  Those that are
 * still loaded are confirmed when they are next looked up.
 */
static void
unsettle_libraries(void)
{
	for (; settled_libraries;
	     settled_libraries = settled_libraries->next_settled)
		settled_libraries->settled = false;
	mon_image_epoch++;
	if (watcher != NULL)
		watcher();
}

static bool
is_same(const struct mon_loaded_image *image, const struct mon_os_image *found)
{
	const struct mon_live_image *record = image->record;
	size_t full, given;

	if (image->low != found->low || image->high != found->high ||
	    memcmp(record->id, found->id, found->id_size) != 0)
		return false;
	full = strlen(record->path);
	given = strlen(found->path);
	return image->number == MON_PROGRAM ||
	    (given <= full &&
		strcmp(record->path + full - given, found->path) == 0);
}

/* The program may have changed directory since it loaded the library. */
static const char *
full_path(const struct mon_os_image *found)
{
	static char directory[MON_PATH_SIZE];
	static struct mon_text path;

	if ((found->flags & MON_IMAGE_NO_FILE) != 0 ||
	    mon_os_is_absolute(found->path))
		return found->path;
	mon_os_directory(directory);
	mon_text_join(&path, directory, found->path);
	if (mon_os_kind_of(path.data) == MON_OS_ABSENT)
		mon_text_join(&path, first_directory, found->path);
	return path.data;
}

static struct mon_loaded_image *
add(const struct mon_os_image *found)
{
	struct mon_loaded_image **block = &blocks[image_count / BLOCK_IMAGES];
	struct mon_loaded_image *image;
	const char *path = full_path(found);
	size_t path_size = strlen(path) + 1;
	struct mon_live_image *record;

	if (image_count == MON_LIVE_IMAGES ||
	    (*block == NULL &&
		(*block = mon_keep(BLOCK_IMAGES * sizeof(**block))) == NULL))
		return NULL;
	image = numbered(image_count + 1);
	record = mon_arena_take(MON_LIVE_IMAGE, sizeof(*record) + path_size);
	if (record == NULL)
		return NULL;
	record->flags = found->flags;
	record->bias = found->bias;
	record->low = found->low - found->bias;
	record->high = found->high - found->bias;
	record->id_size = found->id_size;
	memcpy(record->id, found->id, found->id_size);
	memcpy(record->path, path, path_size);
	mon_arena_publish();
	*image = (struct mon_loaded_image){.low = found->low,
	    .high = found->high,
	    .bias = found->bias,
	    .record = record,
	    .number = image_count + 1};
	atomic_signal_fence(memory_order_release);
	image_count++;
	return image;
}

/* Plugins that are loaded in turn have one address, so the name counts too. */
static struct mon_loaded_image **
bucket_of(const struct mon_os_image *found)
{
	uintptr_t hash = found->low >> 12;

	for (const char *letter = found->path; *letter != '\0'; letter++)
		hash = *letter == '/' ? found->low >> 12 :
					hash * 31 + (uint8_t)*letter;
	return &buckets[hash % BUCKETS];
}

static struct mon_loaded_image *
find_or_add(const struct mon_os_image *found)
{
	struct mon_loaded_image **bucket = bucket_of(found), *image = *bucket;

	if (image_count > 0 && is_same(numbered(MON_PROGRAM), found))
		return numbered(MON_PROGRAM);
	while (image != NULL && !is_same(image, found))
		image = image->next_in_bucket;
	if (image != NULL || (image = add(found)) == NULL)
		return image;
	image->next_in_bucket = *bucket;
	*bucket = image;
	if (mon_os_is_uncounted(found))
		image->record->flags |= MON_IMAGE_UNCOUNTED;
	return image;
}

static const struct mon_loaded_image *
note_loaded(const struct mon_os_image *found)
{
	struct mon_loaded_image *image = find_or_add(found);

	if (image == NULL)
		return NULL;
	image->tables = found->tables;
	if (image->settled)
		return image;
	image->settled = unloading == 0 || image->number == MON_PROGRAM;
	if (image->settled && image->number != MON_PROGRAM) {
		image->next_settled = settled_libraries;
		settled_libraries = image;
	}
	return image;
}

static void
note_listed(const struct mon_os_image *found)
{
	note_loaded(found);
}

void
mon_images_scan(void)
{
	if (image_count == 0 || unloading == 0)
		mon_os_list_images(note_listed);
}

static void
note_uncounted(const struct mon_os_image *found)
{
	struct mon_loaded_image *image = find_or_add(found);

	if (image != NULL)
		image->record->flags |= MON_IMAGE_UNCOUNTED;
}

void
mon_images_find_uncounted(void)
{
	if (unloading == 0)
		mon_os_list_uncounted(note_uncounted);
}

static bool
holds(const struct mon_loaded_image *image, uintptr_t address)
{
	return image->low <= address && address < image->high;
}

const struct mon_loaded_image *
mon_image_at(uintptr_t address)
{
	const struct mon_loaded_image *image = settled_libraries;
	struct mon_os_image found;

	if (image_count > 0 && holds(numbered(MON_PROGRAM), address))
		return numbered(MON_PROGRAM);
	while (image != NULL && !holds(image, address))
		image = image->next_settled;
	if (image != NULL && mon_os_image_stays(address, image->tables.index))
		return image;
	/* libc closes its own plugins without calling dlclose. */
	if (image != NULL)
		unsettle_libraries();
	if (!mon_os_find_image(address, &found) || address < found.low ||
	    address >= found.high)
		return NULL;
	return note_loaded(&found);
}

const struct mon_loaded_image *
mon_image_numbered(uint32_t number)
{
	return number - 1 < image_count ? numbered(number) : NULL;
}

struct mon_call
mon_identify_call(uintptr_t site, uintptr_t callee)
{
	const struct mon_loaded_image *to = mon_image_at(callee);
	const struct mon_loaded_image *from =
	    site ? mon_image_at(site - 1) : NULL;
	struct mon_call call = {site, callee, 0, true};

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

void
mon_images_unloading(bool begins)
{
	unloading += begins ? 1 : -1;
	mon_self()->unloading += begins ? 1 : -1;
	unsettle_libraries();
}

bool
mon_images_inherit(void)
{
	for (uint32_t number = 1; number <= image_count; number++) {
		struct mon_loaded_image *image = numbered(number);
		const size_t size = (size_t)image->record->chunk.size;
		void *copy = mon_arena_take(MON_LIVE_IMAGE, size);

		if (copy == NULL)
			return false;
		image->record = memcpy(copy, image->record, size);
	}
	unloading = mon_self()->unloading;
	mon_image_epoch++;
	return true;
}

void
mon_images_forget(void)
{
	image_count = 0;
	settled_libraries = NULL;
	memset(buckets, 0, sizeof(buckets));
}
