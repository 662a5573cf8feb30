#include "format/packed.h"
#include "format/support.h"

enum {
	FIELDS = 4,
	FIRST_TOTALS = 256
};

size_t
mon_pack_cell(uint8_t *to, const struct mon_live_cell *before,
    const struct mon_live_cell *cell)
{
	const uint64_t fields[FIELDS] = {cell->images ^ before->images,
	    mon_fold_sign(cell->callee - before->callee),
	    mon_fold_sign(cell->site - cell->callee), cell->calls};
	size_t size = 0;

	for (size_t i = 0; i < FIELDS; i++)
		size +=
		    mon_put_leb128(to != NULL ? to + size : NULL, fields[i]);
	return size;
}

bool
mon_unpack_cell(struct mon_bytes *bytes, struct mon_live_cell *cell)
{
	uint64_t fields[FIELDS];

	for (size_t i = 0; i < FIELDS; i++)
		if (!mon_take_leb128(bytes, &fields[i]))
			return false;
	cell->images ^= fields[0];
	cell->callee += mon_unfold_sign(fields[1]);
	cell->site = cell->callee + mon_unfold_sign(fields[2]);
	cell->calls = fields[3];
	return true;
}

struct mon_place
mon_live_place(
    const struct mon_profile *profile, uint32_t image, uint64_t address)
{
	struct mon_place place = {0, address};

	if (image == 0 || image > profile->packed->origin_count)
		return place;
	place.image = profile->packed->origins[image - 1].image;
	place.address -= profile->packed->origins[image - 1].address;
	if (profile->classic.word_size == sizeof(uint32_t))
		place.address = (uint32_t)place.address;
	return place;
}

bool
mon_complete_arc(const struct mon_profile *profile, struct mon_arc *arc)
{
	const struct mon_arc *import = profile->packed->imports;
	const struct mon_arc *const end =
	    import + profile->packed->import_count;

	for (size_t left = profile->packed->import_count; left > 0; left /= 2)
		if (import[left / 2].callee.address < arc->callee.address) {
			import += left / 2 + 1;
			left--;
		}
	while (import < end && import->callee.address == arc->callee.address &&
	    import->callee.image != arc->callee.image)
		import++;
	arc->is_import =
	    import < end && import->callee.address == arc->callee.address;
	arc->target = arc->is_import ? import->target : (struct mon_range){0};
	return arc->is_import ?
	    (profile->run[MON_FLAGS] & MON_RESTRICTED) == 0 :
	    mon_in_range(profile, arc->callee);
}

static bool
next_cell(struct mon_arc_walk *walk)
{
	const struct mon_packed *packed = walk->profile->packed;

	while (!mon_unpack_cell(&walk->rest, &walk->cell)) {
		if (packed == NULL || walk->parts_begun == packed->part_count)
			return false;
		walk->arc.thread = packed->parts[walk->parts_begun].thread;
		walk->rest = packed->parts[walk->parts_begun++].bytes;
		walk->cell = (struct mon_live_cell){0};
	}
	return true;
}

const struct mon_arc *
mon_next_arc(struct mon_arc_walk *walk)
{
	const struct mon_profile *profile = walk->profile;
	const struct mon_live_cell *cell = &walk->cell;

	if (walk->arcs_done < profile->arc_count)
		return &profile->arcs[walk->arcs_done++];
	do {
		if (!next_cell(walk))
			return NULL;
		walk->arc.callee = mon_live_place(
		    profile, (uint32_t)cell->images, cell->callee);
	} while (cell->calls == 0 || !mon_complete_arc(profile, &walk->arc));
	walk->arc.site =
	    mon_live_place(profile, (uint32_t)(cell->images >> 32), cell->site);
	walk->arc.calls = cell->calls;
	return &walk->arc;
}

/* The totals are a hash table, in which an empty place has no calls. */
static struct mon_arc *
total_for(const struct mon_packed *packed, struct mon_place callee)
{
	size_t i = (size_t)((callee.address + ((uint64_t)callee.image << 24)) *
		UINT64_C(0x9e3779b97f4a7c15) >>
	    32);

	for (;; i++) {
		struct mon_arc *total =
		    &packed->totals[i & (packed->total_count - 1)];

		if (total->calls == 0 ||
		    (total->callee.address == callee.address &&
			total->callee.image == callee.image))
			return total;
	}
}

static bool
grow_totals(struct mon_packed *packed, struct mon_allocator *memory)
{
	const struct mon_arc *old = packed->totals;
	const size_t old_count = packed->total_count;

	packed->total_count = old_count == 0 ? FIRST_TOTALS : 2 * old_count;
	packed->totals =
	    mon_take_array(memory, packed->total_count, sizeof(*old));
	for (size_t i = 0; packed->totals != NULL && i < old_count; i++)
		if (old[i].calls != 0)
			*total_for(packed, old[i].callee) = old[i];
	return packed->totals != NULL;
}

bool
mon_add_up_packed(struct mon_profile *profile, struct mon_allocator *memory)
{
	struct mon_arc_walk walk = {
	    .profile = profile, .arcs_done = profile->arc_count};
	struct mon_packed *packed = profile->packed;
	const struct mon_arc *arc;
	size_t filled = 0;

	for (; (arc = mon_next_arc(&walk)) != NULL; profile->packed_count++) {
		struct mon_arc *total;

		if (filled >= packed->total_count / 2 &&
		    !grow_totals(packed, memory))
			return false;
		total = total_for(packed, arc->callee);
		filled += total->calls == 0;
		total->callee = arc->callee;
		total->is_import = arc->is_import;
		total->calls = mon_saturating_add(total->calls, arc->calls);
	}
	return true;
}

bool
mon_unpack_arcs(struct mon_profile *profile, struct mon_allocator *memory)
{
	struct mon_arc_walk walk = {.profile = profile};
	const struct mon_arc *arc;
	struct mon_arc *arcs;
	size_t count = 0;

	if (profile->packed->part_count == 0) {
		profile->packed = NULL;
		return true;
	}
	while (mon_next_arc(&walk) != NULL)
		count++;
	if ((arcs = mon_take_array(memory, count, sizeof(*arcs))) == NULL)
		return false;
	walk = (struct mon_arc_walk){.profile = profile};
	for (size_t i = 0; (arc = mon_next_arc(&walk)) != NULL; i++)
		arcs[i] = *arc;
	profile->arcs = arcs;
	profile->arc_count = count;
	profile->packed = NULL;
	return true;
}
