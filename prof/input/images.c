/* The images of a sum: which are the same, their saved names, their order. */
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "input/input.h"

bool
is_same_build(const struct mon_image *one, const struct mon_image *other)
{
	return one->id_size == other->id_size &&
	    memcmp(one->id, other->id, one->id_size) == 0 &&
	    (one->id_size > 0 || strcmp(one->path, other->path) == 0);
}

bool
take_block(struct mon_bytes *names, struct mon_bytes *block)
{
	uint64_t size;

	if (names->size < BLOCK_HEADER_SIZE)
		return false;
	size = mon_load(names->data, BLOCK_HEADER_SIZE, false);
	if (size > names->size - BLOCK_HEADER_SIZE)
		return false;
	*block =
	    (struct mon_bytes){names->data + BLOCK_HEADER_SIZE, (size_t)size};
	names->data = block->data + block->size;
	names->size -= BLOCK_HEADER_SIZE + block->size;
	return true;
}

static void
append_bytes(struct mon_bytes *bytes, const uint8_t *data, size_t size)
{
	bytes->data = resize(bytes->data, bytes->size + size, 1);
	memcpy(bytes->data + bytes->size, data, size);
	bytes->size += size;
}

/* Each saved profile names only what ran in it, so the sum needs them all. */
static void
add_names(struct sum *sum, uint32_t index, struct mon_bytes names)
{
	struct mon_bytes *total = &sum->profile.mon.images[index].names, block;
	uint32_t number;

	while (take_block(&names, &block))
		if (table_add(&sum->blocks,
			(uint64_t[]){hash_bytes(index, block.data, block.size)},
			&number))
			append_bytes(total, block.data - BLOCK_HEADER_SIZE,
			    BLOCK_HEADER_SIZE + block.size);
	/* Damaged names are kept, so that read_saved() will refuse them. */
	if (names.size > 0)
		append_bytes(total, names.data, names.size);
}

static void
merge_image(struct sum *sum, uint32_t index, const struct mon_image *image)
{
	struct mon_image *total = &sum->profile.mon.images[index];

	total->flags |=
	    image->flags & (MON_IMAGE_PART_NAMED | MON_IMAGE_UNCOUNTED);
	if ((total->names.size > 0) != (image->names.size > 0))
		total->flags |= MON_IMAGE_PART_NAMED;
	add_names(sum, index, image->names);
}

static void
append_image(struct sum *sum, const struct mon_image *image)
{
	struct mon_profile *total = &sum->profile.mon;
	const size_t index = total->image_count++;

	total->images = make_room(total->images, index, sizeof(*image));
	total->images[index] = *image;
	total->images[index].path =
	    arena_printf(&sum->profile.memory, "%s", image->path);
	total->images[index].names = (struct mon_bytes){0};
	add_names(sum, (uint32_t)index, image->names);
}

static uint64_t
hash_build(const struct mon_image *image)
{
	return image->id_size > 0 ? hash_bytes(0, image->id, image->id_size) :
				    hash_text(image->path);
}

static uint64_t
hash_file(const struct mon_image *image)
{
	return hash_bytes(hash_text(image->path), image->id, image->id_size);
}

/* The images of the sum that one part has been given so far. */
struct matching {
	struct table taken;
	struct table builds;
	uint64_t *copies_tried; /* of each of those builds */
};

/*
 * Processes reach one library by different paths, so a build is one image.  But
 * two copies of it that are in one process stay apart.
 */
static uint32_t
match_build(
    struct sum *sum, struct matching *matching, const struct mon_image *image)
{
	uint64_t key[2] = {hash_build(image)};
	uint32_t build, index, number;

	table_add(&matching->builds, key, &build);
	do {
		key[1] = matching->copies_tried[build]++;
		if (table_add(&sum->images, key, &index))
			append_image(sum, image);
	} while (!table_add(&matching->taken, (uint64_t[]){index}, &number));
	return index;
}

void
add_images(struct sum *sum, const struct mon_profile *part, uint32_t *numbers)
{
	struct matching matching = {.taken.width = 1,
	    .builds.width = 1,
	    .copies_tried = allocate(part->image_count, sizeof(uint64_t))};
	uint32_t file, number;

	sum->images.width = 2;
	sum->files.width = sum->blocks.width = 1;
	for (size_t i = 0; i < part->image_count; i++)
		if (table_find(&sum->files,
			(uint64_t[]){hash_file(&part->images[i])}, &file))
			table_add(&matching.taken,
			    (uint64_t[]){sum->file_images[file]}, &number);
	for (size_t i = 0; i < part->image_count; i++) {
		const struct mon_image *image = &part->images[i];

		if (table_add(
			&sum->files, (uint64_t[]){hash_file(image)}, &file)) {
			sum->file_images =
			    make_room(sum->file_images, file, sizeof(uint32_t));
			sum->file_images[file] =
			    match_build(sum, &matching, image);
		}
		merge_image(sum, sum->file_images[file], image);
		numbers[i + 1] = sum->file_images[file] + 1;
	}
	sum->last_program = numbers[PROGRAM_IMAGE];
	table_free(&matching.taken);
	table_free(&matching.builds);
	free(matching.copies_tried);
}

uint64_t
hash_image_name(const struct mon_profile *mon, size_t image)
{
	const char *path = mon->images[image - 1].path;

	return hash_text(path != NULL ? base_name(path) : "");
}

bool *
find_used_images(const struct mon_profile *mon)
{
	bool *is_used = allocate(mon->image_count + 1, sizeof(*is_used));

	for (size_t i = 0; i < mon->range_count; i++)
		is_used[mon->ranges[i].image] = true;
	for (size_t i = 0; i < mon->arc_count; i++) {
		is_used[mon->arcs[i].site.image] = true;
		is_used[mon->arcs[i].callee.image] = true;
		is_used[mon->arcs[i].target.image] = true;
	}
	for (size_t i = 0; i < mon->context_count; i++) {
		is_used[mon->contexts[i].site.image] = true;
		is_used[mon->contexts[i].place.image] = true;
	}
	return is_used;
}

static void
renumber_images(struct mon_profile *mon, const uint32_t *numbers)
{
	mon->classic.range.image = numbers[mon->classic.range.image];
	for (size_t i = 0; i < mon->range_count; i++)
		mon->ranges[i].image = numbers[mon->ranges[i].image];
	for (size_t i = 0; i < mon->arc_count; i++) {
		struct mon_arc *arc = &mon->arcs[i];

		arc->site.image = numbers[arc->site.image];
		arc->callee.image = numbers[arc->callee.image];
		arc->target.image = numbers[arc->target.image];
	}
	for (size_t i = 0; i < mon->context_count; i++) {
		struct mon_context *context = &mon->contexts[i];

		context->site.image = numbers[context->site.image];
		context->place.image = numbers[context->place.image];
	}
}

void
arrange_images(struct mon_profile *total, uint32_t first, const bool *is_kept)
{
	uint32_t *numbers = allocate(total->image_count + 1, sizeof(*numbers));
	struct mon_image *images =
	    allocate(total->image_count, sizeof(*images));
	uint32_t count = PROGRAM_IMAGE;

	for (uint32_t i = 1; i <= total->image_count; i++) {
		if (i == first)
			numbers[i] = PROGRAM_IMAGE;
		else if (is_kept == NULL || is_kept[i])
			numbers[i] = ++count;
		if (numbers[i] != 0)
			images[numbers[i] - 1] = total->images[i - 1];
		else
			free(total->images[i - 1].names.data);
	}
	renumber_images(total, numbers);
	free(total->images);
	total->images = images;
	total->image_count = count;
	free(numbers);
}
