#include <stdatomic.h>
#include <string.h>

#include "os/memory.h"
#include "os/pads.h"
#include "recorders/arcs.h"
#include "recorders/counters.h"
#include "recorders/recorder.h"
#include "storage/arena.h"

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

/* Once so many cells are taken, most new arcs would find theirs in use. */
enum {
	WORDS_PER_CLAIM = 4 * MON_PAD_CELL_WORDS
};

struct area {
	struct area *next, *next_spare;
	struct mon_live_area *chunk;
	uint64_t *words;
	size_t claimed;
};

/* An image that has pads.  It keeps its slot through dlclose and fork. */
struct slot {
	uint32_t image;
	const struct mon_pad_table *table; /* may no longer be mapped */
	uint32_t mask, word_count;
	ptrdiff_t place; /* see mon_os_pad_place() */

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

static volatile uint64_t *
word_for(const struct slot *slot, struct mon_pad_local *local)
{
	return (uint64_t *)((uintptr_t)local + (uintptr_t)slot->place);
}

/* Tells a thread's pads where its areas are, or to call the hook. */
static void
set_words(const struct mon_track *track, bool open)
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
		*word_for(&slots[i], local) = open && sites->areas[i] != NULL ?
		    (uintptr_t)sites->areas[i]->words / sizeof(uint64_t) |
			MON_PAD_OPEN :
		    0;
}

/* NULL if all are taken, or if a rebuilt library has replaced the image. */
static struct slot *
find_slot(const struct mon_pad_table *table, uint32_t image)
{
	struct slot *slot = slots;

	while (slot < slots + slot_count && slot->image != image)
		slot++;
	if (image == 0 || slot == slots + MON_LIVE_SLOTS)
		return NULL;
	if (slot == slots + slot_count) {
		*slot =
		    (struct slot){image, table, table->mask, table->word_count,
			.place = mon_os_pad_place(table, slot_count)};
		slot_count++;
	}
	return slot->table == table && slot->mask == table->mask &&
		slot->word_count == table->word_count ?
	    slot :
	    NULL;
}

static bool
can_afford(const struct mon_track *track, uint64_t size)
{
	return size <= FREE_SIZE + track->samples * SIZE_PER_SAMPLE;
}

static void
add_spare(struct slot *slot, const struct mon_track *own)
{
	const size_t claims = slot->word_count / WORDS_PER_CLAIM;
	const size_t size = claims * sizeof(struct mon_live_cell) +
	    slot->word_count * sizeof(uint64_t);
	uint64_t *wanted = &own->sites->wanted_size;
	struct mon_live_area *chunk;
	struct area *area;

	if (total_size + size > MOST_SIZE && slot->area_count >= FEWEST_AREAS)
		return;
	if (!can_afford(own, size)) {
		if (*wanted == 0 || size < *wanted)
			*wanted = size;
		return;
	}
	if ((area = mon_keep(sizeof(*area))) == NULL ||
	    (chunk = mon_arena_take(MON_LIVE_AREA, sizeof(*chunk) + size)) ==
		NULL)
		return;
	chunk->claim_count = claims;
	mon_arena_publish();
	*area = (struct area){.next = slot->areas,
	    .chunk = chunk,
	    .words = (uint64_t *)(chunk->claims + claims)};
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
	set_words(own, true);
	/* The arcs that the hook has been counting are offered again. */
	mon_arcs_retire_all(own);
	return *area;
}

/* The site that pads compare comes just before the count. */
static volatile uint64_t *
key_of(const struct area *area, const struct mon_live_cell *claim)
{
	return &area->words[claim->calls - 1];
}

/* Whether a retired cell was that of these images, and not only this address.
 */
static bool
was_claimed_by(const struct area *area, size_t count_at, uint64_t images)
{
	for (size_t i = 0; i < area->claimed; i++)
		if (area->chunk->claims[i].calls == count_at)
			return area->chunk->claims[i].images == images;
	return false;
}

/*
 * A cell is never given to another arc: a signal handler could do that between
 * a pad's comparison and its increment.
 */
static bool
count_in_cell(struct area *area, size_t at, struct mon_call call)
{
	const uint64_t key = area->words[at];

	if (key == 0 && area->claimed < area->chunk->claim_count) {
		struct mon_live_cell *claim =
		    &area->chunk->claims[area->claimed++];

		*claim =
		    (struct mon_live_cell){0, call.site, at + 1, call.images};
		atomic_thread_fence(memory_order_release);
		claim->callee = call.callee;
	} else if (key != call.site &&
	    (key != (call.site | MON_LIVE_RETIRED) ||
		!was_claimed_by(area, at + 1, call.images))) {
		return false;
	}
	area->words[at] = call.site;
	area->words[at + 1]++;
	return true;
}

bool
mon_counters_claim(struct mon_track *own, struct mon_call call)
{
	struct mon_pad pad;
	struct slot *slot;
	struct area *area;

	/* To a pad, a site without any of the mask's bits looks like no mask.
	 */
	if (!call.settled || paused || own->state != MON_TRACK_RUNNING ||
	    !mon_os_find_pad(call.callee, &pad) ||
	    (call.site & pad.table->mask) == 0 ||
	    (slot = find_slot(pad.table, (uint32_t)call.images)) == NULL ||
	    (area = own_area(own, slot)) == NULL)
		return false;
	mon_os_connect_pads(pad.table, slot->place);
	return count_in_cell(
	    area, pad.first_word + (call.site & slot->mask), call);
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

/* Moves the counts to a track's own tables; with NULL, nowhere. */
static void
drain(const struct area *area, struct mon_track *to)
{
	for (size_t i = 0; i < area->claimed; i++) {
		const struct mon_live_cell *claim = &area->chunk->claims[i];
		const uint64_t calls = area->words[claim->calls];

		area->words[claim->calls] = 0;
		if (to != NULL && calls != 0)
			mon_arcs_add(to, mon_call_of_cell(claim), calls);
	}
}

static void
free_cells(struct area *area)
{
	while (area->claimed > 0) {
		struct mon_live_cell *claim =
		    &area->chunk->claims[--area->claimed];

		*key_of(area, claim) = 0;
		claim->callee = 0;
	}
}

/* The next thread gets the area, with its cells free for that thread's arcs. */
static void
on_end(struct mon_track *own)
{
	if (own->sites == NULL)
		return;
	set_words(own, false);
	for (size_t i = 0; i < slot_count; i++) {
		struct area *area = own->sites->areas[i];

		if (area == NULL)
			continue;
		drain(area, own);
		free_cells(area);
		area->next_spare = slots[i].spares;
		slots[i].spares = area;
	}
	memset(own->sites, 0, sizeof(*own->sites));
}

static void
on_vfork(struct mon_track *own)
{
	set_words(own, false);
}

static void
on_vfork_over(struct mon_track *own)
{
	set_words(own, !paused);
}

static void
set_paused(bool pause)
{
	paused = pause;
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		set_words(track, !pause && !track->is_lent);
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
			drain(area, NULL);
}

/*
 * Another library may come to have the address of a site.  An image's own sites
 * are safe: if it comes back, so does its number.
 */
static void
retire_foreign_sites(const struct slot *slot, const struct area *area)
{
	for (size_t i = 0; i < area->claimed; i++) {
		const struct mon_live_cell *claim = &area->chunk->claims[i];

		if (claim->images >> 32 > MON_PROGRAM &&
		    claim->images >> 32 != slot->image)
			*key_of(area, claim) |= MON_LIVE_RETIRED;
	}
}

static void
on_unloading(void)
{
	for (struct slot *slot = slots; slot < slots + slot_count; slot++)
		for (struct area *area = slot->areas; area; area = area->next)
			retire_foreign_sites(slot, area);
}

static void
on_forget(void)
{
	for (size_t i = 0; i < slot_count; i++) {
		*word_for(&slots[i], mon_os_pad_local()) = 0;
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
