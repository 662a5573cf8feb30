#include <assert.h>
#include <stdatomic.h>
#include <string.h>

#include "os/memory.h"
#include "os/pads.h"
#include "recorders/arcs.h"
#include "recorders/counters.h"
#include "recorders/recorder.h"
#include "storage/arena.h"

static_assert(offsetof(struct mon_live_cell, calls) == MON_PAD_CELL_CALLS &&
	offsetof(struct mon_live_cell, site) == MON_PAD_CELL_CALLS - 8 &&
	MON_PAD_WAYS * sizeof(struct mon_live_cell) == MON_PAD_BUCKET_SIZE &&
	sizeof(struct mon_live_counters) % MON_PAD_BUCKET_SIZE == 0,
    "format/pads.h must agree with the structures");

/*
 * An area grows with the image, and most threads and children of a large
 * program are too short-lived to repay it.  So a thread earns room by being
 * sampled, and counts through the hook until it has enough.
 */
enum {
	FREE_SIZE = 32 * 1024,
	SIZE_PER_SAMPLE = 512 * 1024,
	MOST_SIZE =
	    64 * 1024 * 1024, /* of all areas; past that, an image has */
	FEWEST_AREAS = 4      /* only this many */
};

struct area {
	struct area *next, *next_spare;
	struct mon_live_counters *chunk;
};

/* An image that has pads.  It keeps its slot through dlclose and fork. */
struct slot {
	uint32_t image;
	const struct mon_pad_table *table; /* may no longer be mapped */
	uint64_t cells_size, counts_size;

	const struct mon_live_sites *sites;
	struct area *areas, *spares;
	size_t area_count;
};

/* A track's part. */
struct mon_sites {
	struct mon_pad_local
	    *local; /* of its thread; NULL once that has ended */
	struct area *areas[MON_LIVE_SLOTS];
	uint64_t wanted_size; /* the least that it was too young for, or 0 */
};

static struct slot slots[MON_LIVE_SLOTS];
static size_t slot_count;
static uint64_t total_size;
static bool paused;

static size_t
cell_count(const struct slot *slot)
{
	return (size_t)slot->cells_size / sizeof(struct mon_live_cell);
}

static uint64_t *
counts_in(const struct slot *slot, const struct area *area)
{
	return (uint64_t *)(area->chunk->cells + cell_count(slot));
}

/* Tells a thread's pads where its areas are, or to call the hook. */
static void
set_ends(const struct mon_track *track, bool open)
{
	const struct mon_sites *sites = track->sites;
	struct mon_pad_local *local = sites != NULL ? sites->local : NULL;

	/* After a raw exit system call, its storage may be gone. */
	if (local == NULL ||
	    (local != mon_os_pad_local() &&
		(!mon_os_readable((uintptr_t)&local->owner) ||
		    local->owner != sites)))
		return;
	for (size_t i = 0; i < slot_count; i++)
		local->ends[i] = open && sites->areas[i] != NULL ?
		    -((uintptr_t)counts_in(&slots[i], sites->areas[i]) +
			(uintptr_t)slots[i].counts_size) :
		    0;
}

/* NULL if all are taken, or if a rebuilt library has replaced the image. */
static struct slot *
find_slot(const struct mon_pad_table *table, uint32_t image)
{
	const struct slot wanted = {.image = image,
	    .table = table,
	    .cells_size = mon_pad_buckets_size(table),
	    .counts_size = mon_pad_counts_size(table)};
	struct slot *slot = slots;

	while (slot < slots + slot_count && slot->image != image)
		slot++;
	if (image == 0 || slot == slots + MON_LIVE_SLOTS)
		return NULL;
	if (slot == slots + slot_count)
		slots[slot_count++] = wanted;
	return slot->table == table && slot->cells_size == wanted.cells_size &&
		slot->counts_size == wanted.counts_size ?
	    slot :
	    NULL;
}

/* The live file must name each counter without the image's help. */
static bool
copy_sites(struct slot *slot)
{
	const struct mon_pad_table *table = slot->table;
	const struct mon_pad_arc *arcs =
	    mon_pad_arcs(table) + table->function_count;
	struct mon_live_sites *chunk = mon_arena_take(MON_LIVE_SITES,
	    sizeof(*chunk) + table->site_count * sizeof(chunk->arcs[0]));

	if (chunk == NULL)
		return false;
	chunk->slot = (uint64_t)(slot - slots);
	chunk->image = slot->image;
	chunk->origin = (uintptr_t)table;
	chunk->count = table->site_count;
	for (size_t i = 0; i < table->site_count; i++)
		chunk->arcs[i] = (uint64_t)(uint32_t)arcs[i].site << 32 |
		    (uint32_t)arcs[i].callee;
	mon_arena_publish();
	slot->sites = chunk;
	return true;
}

/* A coroutine may start with a return address of 0, which must not match. */
static void
empty_cell(struct mon_live_cell *cell)
{
	*cell = (struct mon_live_cell){.site = MON_LIVE_RETIRED};
}

static bool
can_afford(const struct mon_track *track, uint64_t size)
{
	return size <= FREE_SIZE + track->samples * SIZE_PER_SAMPLE;
}

static void
add_spare(struct slot *slot, const struct mon_track *own)
{
	const uint64_t size = slot->cells_size + slot->counts_size;
	uint64_t *wanted = &own->sites->wanted_size;
	struct mon_live_counters *chunk;
	struct area *area;

	if (total_size + size > MOST_SIZE && slot->area_count >= FEWEST_AREAS)
		return;
	if (!can_afford(own, size)) {
		if (*wanted == 0 || size < *wanted)
			*wanted = size;
		return;
	}
	if ((slot->sites == NULL && !copy_sites(slot)) ||
	    (area = mon_keep(sizeof(*area))) == NULL ||
	    (chunk = mon_arena_take(
		 MON_LIVE_COUNTERS, sizeof(*chunk) + (size_t)size)) == NULL)
		return;
	chunk->slot = (uint64_t)(slot - slots);
	chunk->cell_count = cell_count(slot);
	for (size_t i = 0; i < cell_count(slot); i++)
		empty_cell(&chunk->cells[i]);
	mon_arena_publish();
	*area = (struct area){.next = slot->areas, .chunk = chunk};
	slot->areas = slot->spares = area;
	slot->area_count++;
	total_size += size;
}

static struct area *
own_area(struct mon_track *own, struct slot *slot)
{
	struct area **area;

	if (own->sites == NULL &&
	    (own->sites = mon_keep(sizeof(*own->sites))) == NULL)
		return NULL;
	if (*(area = &own->sites->areas[slot - slots]) != NULL)
		return *area;
	if (slot->spares == NULL)
		add_spare(slot, own);
	if ((*area = slot->spares) == NULL)
		return NULL;
	slot->spares = (*area)->next_spare;
	(*area)->chunk->thread = own->number;
	own->sites->local = mon_os_pad_local();
	own->sites->local->owner = own->sites;
	set_ends(own, true);
	/* The arcs that the hook has been counting are offered again. */
	mon_arcs_retire_all(own);
	return *area;
}

/* The place of a callee among the table's functions, or their count. */
static uint32_t
function_number(const struct mon_pad_table *table, uintptr_t callee)
{
	const intptr_t offset = (intptr_t)(callee - (uintptr_t)table);
	uint32_t low = 0, high = table->function_count;

	while (low < high) {
		const uint32_t middle = low + (high - low) / 2;

		if (mon_pad_arcs(table)[middle].callee == offset)
			return middle;
		if (mon_pad_arcs(table)[middle].callee < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return table->function_count;
}

/*
 * A cell is never given to another arc: a signal handler could do that between
 * a pad's comparison and its increment.
 */
static bool
count_in_bucket(struct mon_live_cell *cell, struct mon_call call)
{
	for (size_t way = 0; way < MON_PAD_WAYS; way++, cell++) {
		if (cell->callee != 0 &&
		    ((cell->site & ~MON_LIVE_RETIRED) != call.site ||
			cell->images != call.images))
			continue;
		cell->images = call.images;
		cell->site = call.site;
		cell->callee = call.callee;
		atomic_thread_fence(memory_order_release);
		cell->calls++;
		return true;
	}
	return false;
}

bool
mon_counters_claim(struct mon_track *own, struct mon_call call)
{
	const struct mon_pad_table *table = mon_os_pad_table(call.callee);
	struct slot *slot;
	struct area *area;
	uint32_t number;

	/*
	 * The hook gives 0 for a site that it is unsure of.  The pad looks for
	 * the real return address, and would never find that cell.
	 */
	if (table == NULL || call.site == 0 || !call.settled || paused ||
	    own->state != MON_TRACK_RUNNING ||
	    (number = function_number(table, call.callee)) ==
		table->function_count ||
	    (slot = find_slot(table, (uint32_t)call.images)) == NULL ||
	    (area = own_area(own, slot)) == NULL)
		return false;
	mon_os_connect_pads(table, (size_t)(slot - slots));
	return count_in_bucket(area->chunk->cells +
		mon_pad_bucket(table, call.site, number) /
		    sizeof(struct mon_live_cell),
	    call);
}

/*
 * A sample may have earned the thread an area.  It asks for one only on the
 * slow path, which it never takes once the hook's table has all its arcs.
 */
static void
on_sample(struct mon_track *track)
{
	struct mon_sites *sites = track->sites;

	if (sites == NULL || sites->wanted_size == 0 ||
	    !can_afford(track, sites->wanted_size))
		return;
	sites->wanted_size = 0;
	mon_arcs_retire_all(track);
}

static void
move_calls(uint64_t *counter, struct mon_track *to, struct mon_call call)
{
	const uint64_t calls = *counter;

	*counter = 0;
	if (to != NULL)
		mon_arcs_add(to, call, calls);
}

/* Moves the counts to a track's own tables; with NULL, nowhere. */
static void
drain(const struct slot *slot, const struct area *area, struct mon_track *to)
{
	const struct mon_live_sites *sites = slot->sites;
	struct mon_live_cell *cell = area->chunk->cells;
	uint64_t *counts = counts_in(slot, area);

	for (size_t i = 0; i < cell_count(slot); i++, cell++)
		if (cell->calls != 0)
			move_calls(&cell->calls, to,
			    (struct mon_call){
				(uintptr_t)(cell->site & ~MON_LIVE_RETIRED),
				(uintptr_t)cell->callee, cell->images, false});
	for (size_t i = 0; i < sites->count; i++)
		if (counts[i] != 0)
			move_calls(&counts[i], to,
			    (struct mon_call){
				(uintptr_t)mon_live_address(
				    sites->origin, sites->arcs[i] >> 32),
				(uintptr_t)mon_live_address(
				    sites->origin, sites->arcs[i]),
				sites->image << 32 | sites->image, false});
}

/* The next thread gets the area, with its cells free for that thread's arcs. */
static void
on_end(struct mon_track *own)
{
	if (own->sites == NULL)
		return;
	set_ends(own, false);
	for (size_t i = 0; i < slot_count; i++) {
		struct area *area = own->sites->areas[i];

		if (area == NULL)
			continue;
		drain(&slots[i], area, own);
		for (size_t j = 0; j < cell_count(&slots[i]); j++)
			if (area->chunk->cells[j].callee != 0)
				empty_cell(&area->chunk->cells[j]);
		area->next_spare = slots[i].spares;
		slots[i].spares = area;
	}
	memset(own->sites, 0, sizeof(*own->sites));
}

static void
on_vfork(struct mon_track *own)
{
	set_ends(own, false);
}

static void
on_vfork_over(struct mon_track *own)
{
	set_ends(own, !paused);
}

static void
set_paused(bool pause)
{
	paused = pause;
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		set_ends(track, !pause && !track->is_lent);
}

static void
on_pause(void)
{
	set_paused(true);
}

static void
on_resume(void)
{
	set_paused(false);
}

static void
on_reset(void)
{
	for (struct slot *slot = slots; slot < slots + slot_count; slot++)
		for (struct area *area = slot->areas; area; area = area->next)
			drain(slot, area, NULL);
}

/*
 * Another library may come to have the address of a site.  An image's own sites
 * are safe: if it comes back, so does its number.
 */
static void
retire_foreign_sites(const struct slot *slot, struct mon_live_cell *cell)
{
	for (size_t i = 0; i < cell_count(slot); i++, cell++)
		if (cell->images >> 32 > MON_PROGRAM &&
		    cell->images >> 32 != slot->image)
			cell->site |= MON_LIVE_RETIRED;
}

static void
on_unloading(void)
{
	for (struct slot *slot = slots; slot < slots + slot_count; slot++)
		for (struct area *area = slot->areas; area; area = area->next)
			retire_foreign_sites(slot, area->chunk->cells);
}

static void
on_forget(void)
{
	for (size_t i = 0; i < slot_count; i++) {
		mon_os_pad_local()->ends[i] = 0;
		slots[i].sites = NULL;
		slots[i].areas = slots[i].spares = NULL;
		slots[i].area_count = 0;
	}
	total_size = 0;
}

const struct mon_recorder mon_counters_recorder = {
    .process = {[MON_ON_PAUSE] = on_pause,
	[MON_ON_RESUME] = on_resume,
	[MON_ON_RESET] = on_reset,
	[MON_ON_UNLOADING] = on_unloading,
	[MON_ON_FORGET] = on_forget},
    .thread = {[MON_ON_END] = on_end,
	[MON_ON_SAMPLE] = on_sample,
	[MON_ON_VFORK] = on_vfork,
	[MON_ON_VFORK_OVER] = on_vfork_over}};
