/*
 * The linker has decided where every call goes, so weak symbols, --wrap and
 * interposition need no thought here: a call gets its own counter only if it
 * leads straight to a pad.  Pads are found by their bytes, which spares the
 * objects any list that a linker could drop or merge wrongly.
 */
#include "patch.h"

#include <stdlib.h>

#include "../words.h"
#include "found.h"

enum {
	FEWEST_BUCKETS = 16,
	MOST_BUCKETS = 1024,
	MOST_ROWS = 1 << 24 /* so that every offset fits in 32 bits */
};

static const struct cpu *const cpus[] = {&x86_64, &aarch64, NULL};

static int
compare_pads(const void *left, const void *right)
{
	const struct pad *a = left, *b = right;

	return (a->entry > b->entry) - (a->entry < b->entry);
}

const struct pad *
pad_at(const struct found *found, uint64_t entry)
{
	const struct pad key = {.entry = entry};

	return bsearch(
	    &key, found->pads, found->pad_count, sizeof(key), compare_pads);
}

static void
find_pads(
    struct found *found, const struct cpu *cpu, const struct section *code)
{
	struct pad pad;

	for (size_t at = 0; code->is_code && at < code->size; at++)
		if (cpu->is_pad(code, at, &pad)) {
			found->pads =
			    grow(found->pads, found->pad_count, sizeof(pad));
			found->pads[found->pad_count++] = pad;
		}
}

static void
find_sites(
    struct found *found, const struct cpu *cpu, const struct section *code)
{
	struct site site;

	for (size_t at = 0; code->is_code && at < code->size; at++)
		if (cpu->is_site(found, code, at, &site)) {
			found->sites =
			    grow(found->sites, found->site_count, sizeof(site));
			found->sites[found->site_count++] = site;
		}
}

static uint8_t *
put(uint8_t *at, size_t size, uint64_t value)
{
	mon_store(at, size, false, value);
	return at + size;
}

/* The members of struct mon_pad_table, in the target's byte order. */
static void
fill_table(const struct found *found, uint8_t *at)
{
	const uint64_t origin = found->table_address;

	at = put(at, 8, MON_PADS_MAGIC);
	at = put(at, 4, found->pads[0].slot - origin);
	at = put(at, 4, found->table.hash_mask);
	at = put(at, 4, found->pad_count);
	at = put(at, 4, found->site_count);
	for (size_t i = 0; i < found->pad_count; i++) {
		at = put(at, 4, 0);
		at = put(at, 4, found->pads[i].callee - origin);
	}
	for (size_t i = 0; i < found->site_count; i++) {
		at = put(at, 4, found->sites[i].return_address - origin);
		at = put(at, 4, found->sites[i].callee->callee - origin);
	}
}

/* A linker script may have dropped part of the room for the table. */
static bool
fill_all(struct found *found, const struct cpu *cpu, const struct section *room)
{
	const size_t rows = found->pad_count + found->site_count;
	uint32_t buckets = FEWEST_BUCKETS;

	if (rows > MOST_ROWS ||
	    sizeof(found->table) + rows * sizeof(struct mon_pad_arc) >
		room->size)
		return false;
	while (buckets < MOST_BUCKETS && buckets < found->pad_count)
		buckets *= 2;
	found->table.hash_mask = (buckets - 1) * MON_PAD_BUCKET_SIZE;
	found->table.function_count = (uint32_t)found->pad_count;
	found->table.site_count = (uint32_t)found->site_count;
	found->table_address = room->address;
	fill_table(found, room->bytes);
	for (uint32_t i = 0; i < found->pad_count; i++)
		cpu->fill_pad(found, i);
	for (uint32_t i = 0; i < found->site_count; i++)
		cpu->fill_site(found, i);
	return true;
}

void
patch_image(const char *path, bool is_library)
{
	struct image image;
	const struct section *room = load_image(&image, path, MON_PADS_SECTION);
	const struct cpu *const *cpu = cpus;
	struct found found = {
	    .is_static = !is_library && !image.has_interpreter};

	while (*cpu != NULL && (*cpu)->machine != image.machine)
		cpu++;
	if (room == NULL || *cpu == NULL)
		return;
	for (size_t i = 0; i < image.section_count; i++)
		find_pads(&found, *cpu, &image.sections[i]);
	if (found.pad_count == 0)
		return;
	qsort(found.pads, found.pad_count, sizeof(*found.pads), compare_pads);
	for (size_t i = 0; (*cpu)->is_site && i < image.section_count; i++)
		find_sites(&found, *cpu, &image.sections[i]);
	if (fill_all(&found, *cpu, room))
		save_image(&image);
	free(found.pads);
	free(found.sites);
}
