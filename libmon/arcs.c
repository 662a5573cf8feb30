#include <assert.h>
#include <stdatomic.h>

#include "arch.h"
#include "arcs.h"
#include "arena.h"
#include "module.h"
#include "recording.h"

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
	TAIL_CELLS = 15 /* past the mask, so that no probe need wrap */
};

uint64_t mon_no_table[(MON_TABLE_CELLS + MON_CELL_SIZE) / sizeof(uint64_t)];
struct mon_gate mon_gate;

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

static bool
grow(struct mon_track *track)
{
	struct mon_live_arcs *table = newest_table(track);
	size_t cells = table == NULL ?
	    FIRST_CELLS :
	    capacity(table) * (capacity(table) < SMALL_CELLS ? 4 : 2);

	if (cells > MOST_CELLS || track->table_count == MON_MOST_TABLES)
		return false;
	table = mon_arena_take(MON_LIVE_ARCS,
	    MON_TABLE_CELLS + (cells + TAIL_CELLS) * MON_CELL_SIZE);
	if (table == NULL)
		return false;
	table->thread = track->number;
	table->private_mask = (cells - 1) * MON_CELL_SIZE;
	mon_arena_publish();
	track->tables[track->table_count++] = table;
	track->cells_filled = 0;
	return true;
}

/* Finds an arc's cell, retired or not, or else the empty one that it needs. */
static struct mon_live_cell *
probe(struct mon_live_arcs *table, struct mon_call call)
{
	struct mon_live_cell *cell =
	    mon_first_cell(table, call.site, call.callee);

	while (cell->callee != 0 &&
	    ((cell->callee & ~MON_LIVE_RETIRED) != call.callee ||
		cell->site != call.site || cell->images != call.images))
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
add_calls(struct mon_track *track, struct mon_call call, uint64_t calls)
{
	struct mon_live_arcs *table = newest_table(track);
	struct mon_live_cell *cell = table ? probe(table, call) : NULL;

	if (cell == NULL ||
	    (cell->callee == 0 &&
		(cell == last_cell(table) || is_full(track, table)))) {
		if (grow(track)) {
			cell = probe(newest_table(track), call);
		} else if (cell == NULL || cell == last_cell(table)) {
			mon_header->run[MON_LOST_CALLS] += calls;
			return;
		}
	}
	track->cells_filled += cell->callee == 0;
	cell->site = call.site;
	cell->images = call.images;
	cell->callee = call.callee | (call.settled ? 0 : MON_LIVE_RETIRED);
	atomic_thread_fence(memory_order_release);
	cell->calls += calls;
}

void
mon_count_call(uintptr_t site, uintptr_t callee)
{
	struct mon_os_guard guard;
	struct mon_track *track;
	struct mon_call call;

	mon_start_unasked();
	if (!mon_enter(&guard))
		return;
	if (mon_is_counting()) {
		call = mon_identify_call(site, callee, &guard);
		if ((track = mon_track_self()) == NULL)
			mon_header->run[MON_LOST_CALLS]++;
		else
			add_calls(track, call, 1);
		if (track != NULL && track->state == MON_TRACK_RUNNING &&
		    track->table_count > 0)
			mon_self()->table = newest_table(track);
		mon_keep_current();
	}
	mon_leave(&guard);
}

void
mon_hook(uintptr_t site, uintptr_t callee)
{
	struct mon_live_cell *cell;

	if (!mon_gate_admits(callee))
		return;
	if ((cell = mon_find_cell(mon_self()->table, site, callee)) != NULL)
		mon_arch_add(&cell->calls, 1);
	else
		mon_count_call(site, callee);
}

/* What MARK calls.  A mark has no caller. */
MON_PUBLIC void _mon_mark(void);

MON_PUBLIC void
_mon_mark(void)
{
	mon_hook(0, (uintptr_t)__builtin_return_address(0));
}

static void
each_cell(const struct mon_track *track,
    void (*visit)(struct mon_live_cell *, struct mon_track *),
    struct mon_track *other)
{
	for (size_t i = 0; i < track->table_count; i++) {
		struct mon_live_cell *cell = track->tables[i]->cells;

		for (; cell < last_cell(track->tables[i]); cell++)
			if (cell->callee != 0)
				visit(cell, other);
	}
}

static void
retire_cell(struct mon_live_cell *cell, struct mon_track *unused)
{
	(void)unused;
	if (mon_involves_library(cell->images))
		cell->callee |= MON_LIVE_RETIRED;
}

static void
move_cell(struct mon_live_cell *cell, struct mon_track *to)
{
	uint64_t calls = cell->calls;

	if (calls == 0)
		return;
	cell->calls = 0;
	if (to != NULL)
		add_calls(to,
		    (struct mon_call){(uintptr_t)cell->site,
			(uintptr_t)(cell->callee & ~MON_LIVE_RETIRED),
			cell->images, true},
		    calls);
}

void
mon_arcs_retire(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		each_cell(track, retire_cell, NULL);
}

void
mon_arcs_reset(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		each_cell(track, move_cell, NULL);
}

void
mon_arcs_move(struct mon_track *from, struct mon_track *to)
{
	each_cell(from, move_cell, to);
}
