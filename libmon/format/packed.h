/*
 * The arcs of threads that have ended.  There may be millions, so the live file
 * packs each into a few bytes, and the runtime never holds them all as arrays.
 */
#ifndef MON_FORMAT_PACKED_H
#define MON_FORMAT_PACKED_H

#include "format/live.h"

/*
 * Writes a cell as four LEB128 numbers, unless to is NULL, and returns their
 * size.  They are its images, xored with those of the cell before; its callee,
 * less that cell's; its site, less its callee; and its calls.  Differences have
 * their sign in the lowest bit.  Before the first cell is one of zeros.
 */
size_t mon_pack_cell(uint8_t *to, const struct mon_live_cell *before,
    const struct mon_live_cell *cell);

/* Takes the next cell off the bytes, to replace the one before it. */
bool mon_unpack_cell(struct mon_bytes *bytes, struct mon_live_cell *cell);

/* Arcs that a profile has besides those in its array. */
struct mon_packed {
	struct mon_packed_part {
		uint32_t thread;
		struct mon_bytes bytes;
	} * parts;
	/* For each image of the live file, its number here and its bias. */
	struct mon_place *origins;
	/* For each callee, the sum of its calls; without thread or site. */
	struct mon_arc *totals;
	/* For each import, an arc with its callee and target; by address. */
	struct mon_arc *imports;
	size_t part_count, origin_count, total_count, import_count;
};

/*
 * Tells whether an arc of the live file is an import's, and adds its target.
 * False if the profile is not to have it: a range counts only its own code.
 */
bool mon_complete_arc(const struct mon_profile *profile, struct mon_arc *arc);

/* Turns a live file's image number and run-time address into a place. */
struct mon_place mon_live_place(
    const struct mon_profile *profile, uint32_t image, uint64_t address);

/* Begins as zeros but for the profile. */
struct mon_arc_walk {
	const struct mon_profile *profile;
	size_t arcs_done, parts_begun;
	struct mon_bytes rest;
	struct mon_live_cell cell;
	struct mon_arc arc;
};

/* Gives every arc of the profile, packed or not, and then NULL. */
const struct mon_arc *mon_next_arc(struct mon_arc_walk *walk);

/* Each is false if memory ran out, and is for a profile with packed arcs. */

/* Sets the totals, and packed_count in the profile. */
bool mon_add_up_packed(
    struct mon_profile *profile, struct mon_allocator *memory);
/* Moves them all into the array. */
bool mon_unpack_arcs(struct mon_profile *profile, struct mon_allocator *memory);

#endif
