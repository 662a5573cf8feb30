#include <assert.h>
#include <stdatomic.h>
#include <string.h>

#include "format/packed.h"
#include "format/support.h"
#include "os/memory.h"
#include "recorders/arcs.h"
#include "recorders/recorder.h"
#include "storage/arena.h"
#include "storage/header.h"

static_assert(offsetof(struct mon_live_arcs, private_mask) == MON_TABLE_MASK &&
	offsetof(struct mon_live_arcs, cells) == MON_TABLE_CELLS &&
	offsetof(struct mon_live_cell, callee) == MON_CELL_CALLEE &&
	offsetof(struct mon_live_cell, site) == MON_CELL_SITE &&
	offsetof(struct mon_live_cell, calls) == MON_CELL_CALLS &&
	sizeof(struct mon_live_cell) == MON_CELL_SIZE &&
	offsetof(struct mon_local, table) == 0,
    "hook.h must agree with the structures");

/*
 * A collision costs a mispredicted branch on every call, so small tables are
 * kept a quarter full.  In large ones, memory matters more.
 */
enum {
	FIRST_CELLS = 256,
	SMALL_CELLS = 64 * 1024,
	MOST_CELLS = 32 * 1024 * 1024,
	TAIL_CELLS = 15, /* past the mask, so that no probe need wrap */
	MOST_EXPOSED = 64 * 1024,
	BLOCK_EXPOSED = 1024
};

/* Tables that ended threads have left, by size; linked by their first cells. */
static struct mon_live_arcs *spares[MON_MOST_TABLES];

/*
 * The cells of libraries that the hooks can find.  An unloading retires only
 * these, unless there have been too many to list.
 */
static struct mon_live_cell **exposed[MOST_EXPOSED / BLOCK_EXPOSED];
static size_t exposed_count;

static size_t
capacity(const struct mon_live_arcs *table)
{
	return (size_t)table->private_mask / MON_CELL_SIZE + 1;
}

static struct mon_live_cell *
last_cell(struct mon_live_arcs *table)
{
	return &table->cells[capacity(table) + TAIL_CELLS - 1];
}

static struct mon_live_arcs *
newest_table(const struct mon_track *track)
{
	return track->table_count == 0 ? NULL :
					 track->tables[track->table_count - 1];
}

static struct mon_live_arcs *
take_table(size_t rank, size_t cells)
{
	struct mon_live_arcs *table = spares[rank];

	if (table != NULL) {
		spares[rank] = (void *)(uintptr_t)table->cells[0].site;
		return table;
	}
	table = mon_arena_take(MON_LIVE_ARCS,
	    MON_TABLE_CELLS + (cells + TAIL_CELLS) * MON_CELL_SIZE);
	if (table != NULL)
		table->private_mask = (cells - 1) * MON_CELL_SIZE;
	return table;
}

static bool
grow(struct mon_track *track)
{
	struct mon_live_arcs *table = newest_table(track);
	size_t cells = table == NULL ?
	    FIRST_CELLS :
	    capacity(table) * (capacity(table) < SMALL_CELLS ? 4 : 2);

	if (cells > MOST_CELLS || track->table_count == MON_MOST_TABLES ||
	    (table = take_table(track->table_count, cells)) == NULL)
		return false;
	table->thread = track->number;
	mon_arena_publish();
	track->tables[track->table_count++] = table;
	track->cells_filled = 0;
	return true;
}

static bool
has_addresses(const struct mon_live_cell *cell, struct mon_call call)
{
	return (cell->callee & ~MON_LIVE_RETIRED) == call.callee &&
	    cell->site == call.site;
}

/*
 * Finds an arc's cell, retired or not, or else the empty one that it needs.
 * A shift takes the search away from where the hooks look.
 */
static struct mon_live_cell *
probe(struct mon_live_arcs *table, struct mon_call call, uintptr_t shift)
{
	struct mon_live_cell *cell =
	    mon_first_cell(table, call.site + shift, call.callee);

	while (cell->callee != 0 &&
	    (!has_addresses(cell, call) || cell->images != call.images))
		cell++;
	return cell;
}

static bool
is_full(const struct mon_track *track, const struct mon_live_arcs *table)
{
	return track->cells_filled >=
	    capacity(table) / (capacity(table) < SMALL_CELLS ? 4 : 2);
}

static void
expose(struct mon_live_cell *cell)
{
	const size_t block = exposed_count / BLOCK_EXPOSED;

	if (exposed_count < MOST_EXPOSED && exposed[block] == NULL)
		exposed[block] = mon_keep(BLOCK_EXPOSED * sizeof(void *));
	if (exposed_count < MOST_EXPOSED && exposed[block] != NULL)
		exposed[block][exposed_count++ % BLOCK_EXPOSED] = cell;
	else
		exposed_count = MOST_EXPOSED + 1;
}

static void
put(struct mon_track *track, struct mon_call call, uint64_t calls,
    uintptr_t shift)
{
	struct mon_live_arcs *table = newest_table(track);
	struct mon_live_cell *cell = table ? probe(table, call, shift) : NULL;

	if (cell == NULL ||
	    (cell->callee == 0 &&
		(cell == last_cell(table) || is_full(track, table)))) {
		if (grow(track)) {
			cell = probe(newest_table(track), call, shift);
		} else if (cell == NULL || cell == last_cell(table)) {
			mon_fact_add(MON_LOST_CALLS, calls);
			return;
		}
	}
	if (call.settled && cell->callee != call.callee &&
	    mon_involves_library(call.images))
		expose(cell);
	track->cells_filled += cell->callee == 0;
	cell->site = call.site;
	cell->images = call.images;
	cell->callee = call.callee | (call.settled ? 0 : MON_LIVE_RETIRED);
	atomic_thread_fence(memory_order_release);
	cell->calls += calls;
}

/* For calls that no hook will add to.  Each image's have their own place. */
static void
put_away(struct mon_track *track, struct mon_call call, uint64_t calls)
{
	call.settled = false;
	put(track, call, calls,
	    (uintptr_t)(call.images * UINT64_C(0x9e3779b97f4a7c15) >> 32));
}

/*
 * Plugins that are loaded in turn have the same addresses.  If each kept its
 * cell, the hooks would have to pass all of those to reach the latest.
 */
static void
take_over_cell(struct mon_track *track, struct mon_call call)
{
	struct mon_live_cell *cell =
	    mon_first_cell(newest_table(track), call.site, call.callee);
	struct mon_live_cell old;

	while (cell->callee != 0 && !has_addresses(cell, call))
		cell++;
	if ((cell->callee & MON_LIVE_RETIRED) == 0 ||
	    cell->images == call.images)
		return;
	old = *cell;
	cell->calls = 0;
	cell->images = call.images;
	if (old.calls > 0)
		put_away(track, mon_call_of_cell(&old), old.calls);
}

void
mon_arcs_add(struct mon_track *track, struct mon_call call, uint64_t calls)
{
	if (track->table_count > 0)
		take_over_cell(track, call);
	put(track, call, calls, 0);
}

void
mon_arcs_open(const struct mon_track *own)
{
	if (own->state == MON_TRACK_RUNNING && own->table_count > 0)
		mon_self()->table = newest_table(own);
}

/* Sends each of the caller's calls down the slow path. */
static void
close_table(struct mon_track *own)
{
	(void)own;
	mon_self()->table = (struct mon_live_arcs *)mon_no_table;
}

static void
each_cell(const struct mon_track *track,
    void (*visit)(struct mon_live_cell *, void *), void *argument)
{
	for (size_t i = 0; i < track->table_count; i++) {
		struct mon_live_cell *cell = track->tables[i]->cells;

		for (; cell < last_cell(track->tables[i]); cell++)
			if (cell->callee != 0)
				visit(cell, argument);
	}
}

static void
retire_cell(struct mon_live_cell *cell, void *unused)
{
	(void)unused;
	cell->callee |= MON_LIVE_RETIRED;
}

void
mon_arcs_retire_all(struct mon_track *track)
{
	each_cell(track, retire_cell, NULL);
}

static void
retire_if_in_library(struct mon_live_cell *cell, void *unused)
{
	if (cell->callee != 0 && mon_involves_library(cell->images))
		retire_cell(cell, unused);
}

static void
retire_libraries(void)
{
	if (exposed_count > MOST_EXPOSED)
		for (struct mon_track *track = mon_tracks; track;
		     track = track->next)
			each_cell(track, retire_if_in_library, NULL);
	else
		for (size_t i = 0; i < exposed_count; i++)
			retire_if_in_library(
			    exposed[i / BLOCK_EXPOSED][i % BLOCK_EXPOSED],
			    NULL);
	exposed_count = 0;
}

/* With NULL for the track, the calls are dropped. */
static void
move_cell(struct mon_live_cell *cell, void *to)
{
	const uint64_t calls = cell->calls;

	if (calls == 0)
		return;
	cell->calls = 0;
	if (to != NULL)
		put_away(to, mon_call_of_cell(cell), calls);
}

static void
merge(struct mon_track *from, struct mon_track *to)
{
	each_cell(from, move_cell, to);
}

/* A track's cells that have calls.  With no pairs, they are only counted. */
struct listing {
	struct mon_pair *pairs; /* each value points to a cell */
	size_t count;
};

static void
list_cell(struct mon_live_cell *cell, void *argument)
{
	struct listing *listing = argument;

	if (cell->calls > 0 && listing->pairs != NULL)
		listing->pairs[listing->count] =
		    (struct mon_pair){cell->site, (uintptr_t)cell};
	listing->count += cell->calls > 0;
}

static struct mon_live_cell
listed_cell(const struct listing *listing, size_t index)
{
	struct mon_live_cell cell =
	    *(const struct mon_live_cell *)(uintptr_t)listing->pairs[index]
		 .value;

	cell.callee &= ~MON_LIVE_RETIRED;
	return cell;
}

/* In order of callee and site.  The pairs are NULL if there is no memory. */
static struct listing
list_cells(const struct mon_track *track, struct mon_allocator *memory)
{
	struct listing listing = {0};

	each_cell(track, list_cell, &listing);
	listing = (struct listing){
	    mon_take_array(memory, listing.count, 2 * sizeof(struct mon_pair)),
	    0};
	if (listing.pairs == NULL)
		return listing;
	each_cell(track, list_cell, &listing);
	mon_sort(listing.pairs, listing.pairs + listing.count, listing.count);
	for (size_t i = 0; i < listing.count; i++)
		listing.pairs[i].key = listed_cell(&listing, i).callee;
	mon_sort(listing.pairs, listing.pairs + listing.count, listing.count);
	return listing;
}

/* Returns the size, and only measures if to is NULL. */
static size_t
pack_cells(const struct listing *listing, uint8_t *to)
{
	struct mon_live_cell before = {0};
	size_t size = 0;

	for (size_t i = 0; i < listing->count;) {
		struct mon_live_cell cell = listed_cell(listing, i), twin;

		/* An arc has a cell in each table that was outgrown. */
		while (++i < listing->count &&
		    (twin = listed_cell(listing, i)).images == cell.images &&
		    has_addresses(&twin, mon_call_of_cell(&cell)))
			cell.calls += twin.calls;
		size += mon_pack_cell(to ? to + size : NULL, &before, &cell);
		before = cell;
	}
	return size;
}

static void
clear_cell(struct mon_live_cell *cell, void *unused)
{
	(void)unused;
	*cell = (struct mon_live_cell){0};
}

/*
 * The tables are first marked for the reader to skip, so that the live file of
 * a process that is killed here has no call twice.
 */
static void
give_up_tables(struct mon_track *track)
{
	for (size_t i = 0; i < track->table_count; i++)
		track->tables[i]->thread = MON_LIVE_NO_THREAD;
	mon_arena_publish();
	each_cell(track, clear_cell, NULL);
	for (size_t i = 0; i < track->table_count; i++) {
		track->tables[i]->cells[0].site = (uintptr_t)spares[i];
		spares[i] = track->tables[i];
	}
	track->table_count = 0;
}

void
mon_arcs_pack(struct mon_track *own)
{
	struct mon_scratch scratch = mon_scratch_open();
	struct listing listing;

	if (own->table_count <= 1) /* it would save little */
		return;
	listing = list_cells(own, &scratch.allocator);
	if (listing.pairs != NULL)
		own->packed = mon_arena_take(MON_LIVE_PACKED,
		    sizeof(*own->packed) + pack_cells(&listing, NULL));
	if (listing.pairs != NULL && own->packed != NULL) {
		own->packed->thread = own->number;
		own->packed->size = pack_cells(&listing, own->packed->bytes);
		give_up_tables(own);
	}
	mon_scratch_close(&scratch);
}

static void
reset(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next) {
		each_cell(track, move_cell, NULL);
		if (track->packed != NULL)
			track->packed->thread = MON_LIVE_NO_THREAD;
	}
}

static void
forget(void)
{
	close_table(NULL);
	memset(spares, 0, sizeof(spares));
	exposed_count = 0;
}

const struct mon_recorder mon_arcs_recorder = {
    .process = {[MON_ON_RESET] = reset,
	[MON_ON_UNLOADING] = retire_libraries,
	[MON_ON_FORGET] = forget},
    .thread = {[MON_ON_END] = close_table, [MON_ON_VFORK] = close_table},
    .merge = merge};
