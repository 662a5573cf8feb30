/*
 * Turns the cells of a live file into a profile.  The file may be a snapshot
 * of a running process, so a cell that names an image or thread from beyond
 * its end is passed over, not taken for damage.
 */
#include <string.h>

#include "format/cursor.h"
#include "format/packed.h"
#include "format/support.h"

struct gathering {
	const struct mon_bytes *parts;
	size_t part_count;
	bool swapped, lacks_memory;
	struct mon_allocator *memory;
	struct mon_profile *profile;
	const struct mon_live_image **images;
	uint32_t *threads; /* index in the profile + 1, or 0 if not in use */
	const struct mon_live_node **nodes;
	uint32_t *numbers; /* in the profile; 0 if empty, with all below */
	struct mon_waits *waits; /* or NULL */
	uint64_t *waited;	 /* with waits: the ticks to add to each node */
	const struct mon_live_sites *sites[MON_LIVE_SLOTS];
	size_t image_count, thread_count, node_count, cell_count, packed_count;
	size_t import_count;
};

/* Gets a chunk whose size has been checked; false if it is damaged. */
typedef bool visitor(struct gathering *, uint64_t, const void *, size_t);

static uint64_t
word(const struct gathering *from, uint64_t stored)
{
	return from->swapped ? __builtin_bswap64(stored) : stored;
}

static bool
visit_chunks(struct gathering *from, visitor *visit)
{
	const struct mon_live_header *header = (void *)from->parts[0].data;
	uint64_t left = word(from, header->used);
	size_t at = sizeof(*header);

	for (size_t i = 0; i < from->part_count; i++, at = 0) {
		size_t end = from->parts[i].size < left ? from->parts[i].size :
							  (size_t)left;

		while (at + MON_LIVE_ALIGN <= end) {
			const struct mon_live_chunk *chunk =
			    (void *)(from->parts[i].data + at);
			uint64_t size = word(from, chunk->size);

			if (size == 0 || size % MON_LIVE_ALIGN != 0 ||
			    size > end - at ||
			    !visit(from, word(from, chunk->type), chunk,
				(size_t)size))
				return false;
			at += (size_t)size;
		}
		left -= end;
	}
	return true;
}

static size_t
cells_in(size_t size)
{
	return (size - sizeof(struct mon_live_arcs)) /
	    sizeof(struct mon_live_cell);
}

static size_t
nodes_in(size_t size)
{
	return (size - sizeof(struct mon_live_nodes)) /
	    sizeof(struct mon_live_node);
}

static size_t
imports_in(size_t size)
{
	return (size - sizeof(struct mon_live_imports)) /
	    sizeof(struct mon_live_import);
}

static bool
note_sites(
    struct gathering *from, const struct mon_live_sites *sites, size_t size)
{
	const uint64_t slot = word(from, sites->slot);

	if (slot >= MON_LIVE_SLOTS || from->sites[slot] != NULL ||
	    word(from, sites->count) >
		(size - sizeof(*sites)) / sizeof(uint64_t))
		return false;
	from->sites[slot] = sites;
	return true;
}

static bool
count_counters(struct gathering *from, const struct mon_live_counters *counters,
    size_t size)
{
	const uint64_t slot = word(from, counters->slot);
	const uint64_t cells = word(from, counters->cell_count);
	const uint64_t *counts;
	uint64_t sites;

	size -= sizeof(*counters);
	if (slot >= MON_LIVE_SLOTS || from->sites[slot] == NULL ||
	    cells > size / sizeof(struct mon_live_cell))
		return false;
	sites = word(from, from->sites[slot]->count);
	if (sites >
	    (size - cells * sizeof(struct mon_live_cell)) / sizeof(*counts))
		return false;
	counts = (const uint64_t *)(counters->cells + cells);
	for (size_t i = 0; i < cells; i++)
		from->cell_count += counters->cells[i].callee != 0;
	for (size_t i = 0; i < sites; i++)
		from->cell_count += counts[i] != 0;
	/* Room for one more: a call that began before a pause may yet count. */
	from->cell_count++;
	return true;
}

static bool
count_area(
    struct gathering *from, const struct mon_live_area *area, size_t size)
{
	const uint64_t claims = word(from, area->claim_count);

	if (claims > (size - sizeof(*area)) / sizeof(struct mon_live_cell))
		return false;
	for (size_t i = 0; i < claims; i++)
		from->cell_count += area->claims[i].callee != 0;
	return true;
}

static bool
count_chunk(
    struct gathering *from, uint64_t type, const void *chunk, size_t size)
{
	const struct mon_live_image *image = chunk;
	const struct mon_live_thread *thread = chunk;
	const struct mon_live_arcs *arcs = chunk;
	const struct mon_live_packed *packed = chunk;

	switch (type) {
	case MON_LIVE_IMAGE:
		return ++from->image_count <= MON_LIVE_IMAGES &&
		    size > sizeof(*image) &&
		    word(from, image->id_size) <= MON_ID_MAX &&
		    image->path[size - sizeof(*image) - 1] == '\0';
	case MON_LIVE_THREAD:
		from->thread_count++;
		return thread->name[sizeof(thread->name) - 1] == '\0';
	case MON_LIVE_ARCS:
		for (size_t i = 0; i < cells_in(size); i++)
			from->cell_count += arcs->cells[i].callee != 0;
		return true;
	case MON_LIVE_PACKED:
		from->packed_count++;
		return word(from, packed->size) <= size - sizeof(*packed);
	case MON_LIVE_AREA:
		return count_area(from, chunk, size);
	case MON_LIVE_IMPORTS:
		from->import_count += imports_in(size);
		return true;
	case MON_LIVE_SITES:
		return note_sites(from, chunk, size);
	case MON_LIVE_COUNTERS:
		return count_counters(from, chunk, size);
	case MON_LIVE_NODES:
		from->node_count += nodes_in(size);
		return from->node_count < UINT32_MAX;
	default:
		return true;
	}
}

static bool
list_chunk(
    struct gathering *from, uint64_t type, const void *chunk, size_t size)
{
	const struct mon_live_thread *thread = chunk;
	const struct mon_live_nodes *nodes = chunk;
	struct mon_profile *profile = from->profile;

	if (type == MON_LIVE_IMAGE)
		from->images[from->image_count++] = chunk;
	if (type == MON_LIVE_THREAD && thread->merged != 0) {
		profile->threads[profile->thread_count++] =
		    (struct mon_thread){word(from, thread->id),
			word(from, thread->merged), thread->name,
			.flags = word(from, thread->flags) & MON_THREAD_ENDED};
		from->threads[from->thread_count] =
		    (uint32_t)profile->thread_count;
	}
	if (type == MON_LIVE_THREAD)
		from->thread_count++;
	for (size_t i = 0; type == MON_LIVE_NODES && i < nodes_in(size); i++)
		from->nodes[from->node_count++] = &nodes->nodes[i];
	return true;
}

/* Only images that are referred to enter the profile, and each file once. */
static uint32_t
image_number(struct gathering *from, size_t index)
{
	struct mon_profile *profile = from->profile;
	const struct mon_live_image *chunk = from->images[index];
	struct mon_place *origin = &profile->packed->origins[index];
	struct mon_image *image = profile->images;

	if (origin->image != 0)
		return origin->image;
	while (image < profile->images + profile->image_count &&
	    (memcmp(image->id, chunk->id, MON_ID_MAX) != 0 ||
		strcmp(image->path, chunk->path) != 0))
		image++;
	if (image == profile->images + profile->image_count) {
		profile->image_count++;
		image->path = chunk->path;
		image->flags = (uint32_t)word(from, chunk->flags);
		image->id_size = (uint32_t)word(from, chunk->id_size);
		memcpy(image->id, chunk->id, MON_ID_MAX);
		image->low = word(from, chunk->low);
		image->high = word(from, chunk->high);
		image->bias = word(from, chunk->bias);
	}
	*origin = (struct mon_place){
	    (uint32_t)(image - profile->images) + 1, word(from, chunk->bias)};
	return origin->image;
}

/* Takes the live file's number of an image, which may name none. */
static void
refer_to_image(struct gathering *from, uint32_t image)
{
	if (image != 0 && image <= from->image_count)
		image_number(from, image - 1);
}

static struct mon_place
place_of(struct gathering *from, uint32_t image, uint64_t stored)
{
	refer_to_image(from, image);
	return mon_live_place(
	    from->profile, image, word(from, stored) & ~MON_LIVE_RETIRED);
}

static uint32_t
thread_number(const struct gathering *from, uint64_t thread)
{
	return thread < from->thread_count ? from->threads[thread] : 0;
}

static bool
gather_imports(
    struct gathering *from, uint64_t type, const void *chunk, size_t size)
{
	const struct mon_live_imports *live = chunk;
	struct mon_packed *packed = from->profile->packed;

	for (size_t i = 0; type == MON_LIVE_IMPORTS && i < imports_in(size);
	     i++) {
		const struct mon_live_import *import = &live->imports[i];
		const uint64_t images = word(from, import->images);
		struct mon_place target;
		struct mon_arc *arc;

		if (import->callee == 0)
			continue;
		arc = &packed->imports[packed->import_count++];
		arc->callee = place_of(from, (uint32_t)images, import->callee);
		target =
		    place_of(from, (uint32_t)(images >> 32), import->target);
		if (target.image != 0)
			arc->target =
			    (struct mon_range){target.image, target.address,
				mon_saturating_add(
				    target.address, word(from, import->size))};
	}
	return true;
}

static void
gather_cell(
    struct gathering *from, uint32_t thread, const struct mon_live_cell *cell)
{
	struct mon_profile *profile = from->profile;
	const uint64_t images = word(from, cell->images);
	struct mon_arc arc = {
	    .thread = thread - 1, .calls = word(from, cell->calls)};

	if (cell->callee == 0 || arc.calls == 0 ||
	    profile->arc_count == from->cell_count)
		return;
	arc.callee = place_of(from, (uint32_t)images, cell->callee);
	if (!mon_complete_arc(profile, &arc))
		return;
	arc.site = place_of(from, (uint32_t)(images >> 32), cell->site);
	profile->arcs[profile->arc_count++] = arc;
}

static void
gather_counters(struct gathering *from, uint32_t thread,
    const struct mon_live_counters *counters)
{
	const struct mon_live_sites *sites =
	    from->sites[word(from, counters->slot)];
	const size_t cells = (size_t)word(from, counters->cell_count);
	const uint64_t *counts = (const uint64_t *)(counters->cells + cells);
	const uint64_t origin = word(from, sites->origin);
	const uint64_t image = (uint32_t)word(from, sites->image);

	for (size_t i = 0; i < cells; i++)
		gather_cell(from, thread, &counters->cells[i]);
	for (size_t i = 0; i < word(from, sites->count); i++) {
		const uint64_t arc = word(from, sites->arcs[i]);
		/* word() also turns a value back into the file's order. */
		const struct mon_live_cell cell = {
		    .callee = word(from, mon_live_address(origin, arc)),
		    .site = word(from, mon_live_address(origin, arc >> 32)),
		    .calls = counts[i],
		    .images = word(from, image << 32 | image)};

		gather_cell(from, thread, &cell);
	}
}

static bool
gather_area(struct gathering *from, uint32_t thread,
    const struct mon_live_area *area, size_t size)
{
	const size_t claims = (size_t)word(from, area->claim_count);
	const uint64_t *words = (const uint64_t *)(area->claims + claims);
	const size_t word_count =
	    (size - sizeof(*area) - claims * sizeof(struct mon_live_cell)) /
	    sizeof(*words);

	for (size_t i = 0; i < claims; i++) {
		struct mon_live_cell cell = area->claims[i];

		if (cell.callee == 0)
			continue;
		if (word(from, cell.calls) >= word_count)
			return false;
		cell.calls = words[word(from, cell.calls)];
		gather_cell(from, thread, &cell);
	}
	return true;
}

/* Checks packed cells and numbers their images, but leaves them packed. */
static bool
gather_packed(struct gathering *from, uint32_t thread,
    const struct mon_live_packed *chunk)
{
	struct mon_packed *packed = from->profile->packed;
	struct mon_bytes bytes = {
	    (uint8_t *)chunk->bytes, (size_t)word(from, chunk->size)};
	struct mon_live_cell cell = {0};

	packed->parts[packed->part_count++] =
	    (struct mon_packed_part){thread - 1, bytes};
	while (bytes.size > 0) {
		if (!mon_unpack_cell(&bytes, &cell))
			return false;
		refer_to_image(from, (uint32_t)cell.images);
		refer_to_image(from, (uint32_t)(cell.images >> 32));
	}
	return true;
}

/* Adds the images whose calls were not counted, so that prof can name them. */
static void
gather_uncounted_images(struct gathering *from)
{
	struct mon_profile *profile = from->profile;

	for (size_t i = 0; i < from->image_count; i++)
		if ((word(from, from->images[i]->flags) &
			MON_IMAGE_UNCOUNTED) != 0)
			profile->images[image_number(from, i) - 1].flags |=
			    MON_IMAGE_UNCOUNTED;
	profile->run[MON_UNCOUNTED_IMAGES] = 0;
	for (size_t i = 0; i < profile->image_count; i++)
		profile->run[MON_UNCOUNTED_IMAGES] +=
		    (profile->images[i].flags & MON_IMAGE_UNCOUNTED) != 0;
}

static bool
gather_arcs(
    struct gathering *from, uint64_t type, const void *chunk, size_t size)
{
	const struct mon_live_arcs *arcs = chunk;
	/* All these kinds of chunk begin with the thread. */
	const uint32_t thread = thread_number(from, word(from, arcs->thread));

	if (type == MON_LIVE_PACKED && thread != 0)
		return gather_packed(from, thread, chunk);
	if (type == MON_LIVE_AREA && thread != 0)
		return gather_area(from, thread, chunk, size);
	if (type == MON_LIVE_COUNTERS && thread != 0)
		gather_counters(from, thread, chunk);
	if (type == MON_LIVE_ARCS && thread != 0)
		for (size_t i = 0; i < cells_in(size); i++)
			gather_cell(from, thread, &arcs->cells[i]);
	return true;
}

/* Charges a timed thread's current node with the time since its last hook. */
static bool
gather_wait(
    struct gathering *from, uint64_t type, const void *chunk, size_t size)
{
	const struct mon_live_header *header = (void *)from->parts[0].data;
	const uint64_t clock_ticks = word(from, header->clock_ticks);
	const uint64_t clock_ns = word(from, header->clock_ns);
	const struct mon_live_cursor *cursor = chunk;
	struct mon_waits *waits = from->waits;
	uint64_t ticks, since, ns;
	uint32_t node;

	(void)size;
	if (type != MON_LIVE_CURSOR || cursor->is_running == 0)
		return true;
	ticks = word(from, cursor->charged_until) -
	    word(from, cursor->anchor_ticks);
	since = mon_saturating_add(word(from, cursor->anchor_date),
	    mon_scale(ticks, clock_ns, clock_ticks));
	ns = waits->date_ns > since ? waits->date_ns - since : 0;
	node = (uint32_t)word(from, cursor->links);
	if (cursor->links == MON_CURSOR_LOST)
		waits->ownerless_ns =
		    mon_saturating_add(waits->ownerless_ns, ns);
	else if (node != 0 && node <= from->node_count)
		from->waited[node - 1] += mon_scale(ns, clock_ticks, clock_ns);
	return true;
}

static uint64_t
time_of_node(const struct gathering *from, size_t index)
{
	return word(from, from->nodes[index]->time) +
	    (from->waited != NULL ? from->waited[index] : 0);
}

static uint64_t
longest_of_node(const struct gathering *from, size_t index)
{
	const uint64_t ticks =
	    mon_live_longest(word(from, from->nodes[index]->kind));

	if ((from->profile->run[MON_FLAGS] & MON_HAS_LONGEST) == 0)
		return 0;
	return from->waited != NULL && from->waited[index] > ticks ?
	    from->waited[index] :
	    ticks;
}

static bool
gather_contexts(struct gathering *from)
{
	struct mon_profile *profile = from->profile;

	for (size_t i = from->node_count; i-- > 0;) {
		const struct mon_live_node *node = from->nodes[i];
		uint64_t links = word(from, node->links);
		uint32_t parent = (uint32_t)links;

		if (node->kind != 0 &&
		    (node->count != 0 || time_of_node(from, i) != 0))
			from->numbers[i] = 1;
		if (thread_number(from, links >> 32) == 0)
			from->numbers[i] = 0;
		if (parent > i)
			return false;
		if (from->numbers[i] != 0 && parent != 0)
			from->numbers[parent - 1] = 1;
	}
	for (size_t i = 0; i < from->node_count; i++) {
		const struct mon_live_node *node = from->nodes[i];
		uint64_t links = word(from, node->links);
		uint64_t images = word(from, node->images);
		uint64_t kind = word(from, node->kind);
		struct mon_context *context =
		    &profile->contexts[profile->context_count];

		if (from->numbers[i] == 0)
			continue;
		/* A snapshot can hold a child but not yet its parent. */
		context->kind =
		    kind == 0 ? MON_GAP : (uint8_t)(kind & MON_LIVE_KIND_MASK);
		if (context->kind < MON_PC || context->kind > MON_ENTRY)
			return false;
		from->numbers[i] = (uint32_t)++profile->context_count;
		if ((uint32_t)links != 0)
			context->parent = from->numbers[(uint32_t)links - 1];
		context->thread = thread_number(from, links >> 32) - 1;
		context->elided = (kind & MON_LIVE_ELIDED) != 0;
		context->place =
		    place_of(from, (uint32_t)images, node->address);
		context->site =
		    place_of(from, (uint32_t)(images >> 32), node->site);
		context->count = word(from, node->count);
		context->self_ns = time_of_node(from, i);
		context->longest_ns = longest_of_node(from, i);
	}
	return true;
}

bool
mon_is_live(struct mon_bytes file)
{
	return file.size >= MON_MAGIC_SIZE &&
	    memcmp(file.data, MON_LIVE_MAGIC, MON_MAGIC_SIZE) == 0;
}

uint64_t
mon_live_size(struct mon_bytes start)
{
	const struct mon_live_header *header = (void *)start.data;

	if (start.size < sizeof(*header) || !mon_is_live(start))
		return 0;
	return header->byte_order == MON_LIVE_BYTE_ORDER ?
	    header->used :
	    __builtin_bswap64(header->used);
}

static enum mon_status
check_header(struct gathering *from)
{
	const struct mon_live_header *header = (void *)from->parts[0].data;
	uint64_t size = 0, used, word_size;

	for (size_t i = 0; i < from->part_count; i++)
		size += from->parts[i].size;
	if (!mon_is_live(from->parts[0]))
		return MON_ABSENT;
	if (from->parts[0].size < sizeof(*header))
		return MON_CUT;
	from->swapped = header->byte_order != MON_LIVE_BYTE_ORDER;
	if (word(from, header->byte_order) != MON_LIVE_BYTE_ORDER)
		return MON_DAMAGED;
	if (word(from, header->version) > MON_LIVE_VERSION)
		return MON_TOO_NEW;
	used = word(from, header->used);
	word_size = word(from, header->word_size);
	if (used > size)
		return MON_CUT;
	if ((word_size != sizeof(uint32_t) && word_size != sizeof(uint64_t)) ||
	    word(from, header->range_count) > MON_LIVE_RANGES ||
	    word(from, header->slots) > MON_MOST_SLOTS ||
	    word(from, header->buckets) > INT32_MAX)
		return MON_DAMAGED;
	return MON_OK;
}

static bool
gather_range(struct gathering *from, const struct mon_live_range *live,
    struct mon_range *range)
{
	uint64_t index = word(from, live->image) - 1;

	if (index >= from->image_count)
		return false;
	*range = (struct mon_range){image_number(from, (size_t)index),
	    word(from, live->low), word(from, live->high)};
	return true;
}

static bool
gather_header(struct gathering *from)
{
	const struct mon_live_header *header = (void *)from->parts[0].data;
	struct mon_profile *profile = from->profile;

	for (size_t i = 0; i < MON_FACTS; i++)
		profile->run[i] = word(from, header->run[i]);
	image_number(from, 0);
	profile->range_count = (size_t)word(from, header->range_count);
	for (size_t i = 0; i < profile->range_count; i++)
		if (!gather_range(
			from, &header->ranges[i], &profile->ranges[i]))
			return false;
	profile->classic = (struct mon_classic){
	    .word_size = (uint32_t)word(from, header->word_size),
	    .big_endian =
		from->swapped != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__),
	    .slots = word(from, header->slots),
	    .buckets = word(from, header->buckets)};
	return gather_range(from, &header->classic, &profile->classic.range);
}

static void *
take(struct gathering *from, size_t count, size_t size)
{
	void *array = mon_take_array(from->memory, count, size);

	from->lacks_memory |= array == NULL;
	return array;
}

static bool
sort_imports(struct gathering *from)
{
	struct mon_packed *packed = from->profile->packed;
	const size_t count = packed->import_count;
	struct mon_pair *order = take(from, count, 2 * sizeof(*order));
	struct mon_arc *sorted = take(from, count, sizeof(*sorted));

	if (from->lacks_memory)
		return false;
	for (size_t i = 0; i < count; i++)
		order[i] =
		    (struct mon_pair){packed->imports[i].callee.address, i};
	mon_sort(order, order + count, count);
	for (size_t i = 0; i < count; i++)
		sorted[i] = packed->imports[order[i].value];
	packed->imports = sorted;
	return true;
}

static bool
make_room(struct gathering *from)
{
	struct mon_profile *to = from->profile;
	struct mon_packed *packed = to->packed = take(from, 1, sizeof(*packed));

	if (packed == NULL)
		return false;
	from->images = take(from, from->image_count, sizeof(void *));
	from->threads = take(from, from->thread_count, sizeof(*from->threads));
	from->nodes = take(from, from->node_count, sizeof(uint64_t));
	from->numbers = take(from, from->node_count, sizeof(*from->numbers));
	if (from->waits != NULL)
		from->waited = take(from, from->node_count, sizeof(uint64_t));
	to->images = take(from, from->image_count, sizeof(*to->images));
	to->ranges = take(from, MON_LIVE_RANGES, sizeof(*to->ranges));
	to->threads = take(from, from->thread_count, sizeof(*to->threads));
	to->arcs = take(from, from->cell_count, sizeof(*to->arcs));
	to->contexts = take(from, from->node_count, sizeof(*to->contexts));
	packed->parts = take(from, from->packed_count, sizeof(*packed->parts));
	packed->origins =
	    take(from, from->image_count, sizeof(struct mon_place));
	packed->imports =
	    take(from, from->import_count, sizeof(struct mon_arc));
	packed->origin_count = from->image_count;
	from->image_count = from->thread_count = from->node_count = 0;
	return !from->lacks_memory;
}

static enum mon_status
gather(const struct mon_bytes *parts, size_t part_count, bool unpacks,
    struct mon_waits *waits, struct mon_allocator *memory,
    struct mon_profile *profile)
{
	const struct mon_live_header *header = (void *)parts[0].data;
	struct gathering from = {.parts = parts,
	    .part_count = part_count,
	    .memory = memory,
	    .waits = waits,
	    .profile = profile};
	enum mon_status status = check_header(&from);

	memset(profile, 0, sizeof(*profile));
	if (status != MON_OK)
		return status;
	if (!visit_chunks(&from, count_chunk) || from.image_count == 0)
		return MON_DAMAGED;
	if (!make_room(&from))
		return MON_NO_MEMORY;
	if (!visit_chunks(&from, list_chunk) || !gather_header(&from) ||
	    !visit_chunks(&from, gather_imports))
		return MON_DAMAGED;
	if (!sort_imports(&from))
		return MON_NO_MEMORY;
	if (!visit_chunks(&from, gather_arcs))
		return MON_DAMAGED;
	if (waits != NULL && (profile->run[MON_FLAGS] & MON_TIMED) != 0)
		visit_chunks(&from, gather_wait);
	if (!gather_contexts(&from))
		return MON_DAMAGED;
	gather_uncounted_images(&from);
	if (!(unpacks ? mon_unpack_arcs : mon_add_up_packed)(profile, memory))
		return MON_NO_MEMORY;
	if (!mon_settle(profile, word(&from, header->clock_ticks),
		word(&from, header->clock_ns), memory))
		return MON_NO_MEMORY;
	/* Memory is at its peak, and the list of nodes has served. */
	mon_settle_longest(profile, (void *)from.nodes);
	return MON_OK;
}

enum mon_status
mon_gather(struct mon_bytes file, struct mon_waits *waits,
    struct mon_allocator *memory, struct mon_profile *profile)
{
	return gather(&file, 1, true, waits, memory, profile);
}

enum mon_status
mon_gather_packed(const struct mon_bytes *parts, size_t part_count,
    struct mon_allocator *memory, struct mon_profile *profile)
{
	return gather(parts, part_count, false, NULL, memory, profile);
}
