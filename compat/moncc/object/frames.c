#include "frames.h"

#include <stdlib.h>
#include <string.h>

#include "../idle_pad.h"
#include "../words.h"

/* An entry: its length, the way back to its CIE, an address and a size. */
enum {
	FIELD_SIZE = 4,
	CIE_AT = 4,
	ADDRESS_AT = 8,
	EXTRAS_AT = 16, /* their size, in one byte */
	R_X86_64_PC32 = 2
};

enum {
	CFA_NOP = 0,
	CFA_ADVANCE_1 = 2, /* then those with 2 and 4 bytes */
	CFA_ADVANCE_4 = 4,
	CFA_OFFSET = 0x0e,
	CFA_ADVANCE = 0x40, /* and the distance */
	CFA_SAVED_RBP = 0x86,
	CFA_RESTORED_RBP = 0xc6,
	RULES_SIZE = 24 /* a multiple of 8, so that entries stay aligned */
};

static size_t
field_at(const uint8_t *at)
{
	return (size_t)mon_load(at, FIELD_SIZE, false);
}

/* The size of the distance in a rule that advances; it may share the opcode. */
static size_t
distance_size(uint8_t opcode)
{
	return opcode <= CFA_ADVANCE_4 ? (size_t)1 << (opcode - CFA_ADVANCE_1) :
					 0;
}

static size_t
stillness_of(const uint8_t *rules, size_t size)
{
	size_t nops = 0;

	while (nops < size && rules[nops] == CFA_NOP)
		nops++;
	if (nops == size)
		return SIZE_MAX;
	if (rules[0] / CFA_ADVANCE == 1)
		return rules[0] % CFA_ADVANCE;
	return rules[0] >= CFA_ADVANCE_1 && distance_size(rules[0]) < size ?
	    (size_t)mon_load(rules + 1, distance_size(rules[0]), false) :
	    0;
}

/* The end of the entry at an offset, or 0 if there is none. */
static size_t
end_of_entry(struct mon_bytes table, size_t at)
{
	size_t length;

	if (table.size - at < ADDRESS_AT)
		return 0;
	length = field_at(table.data + at);
	return length >= FIELD_SIZE && length <= table.size - at - FIELD_SIZE ?
	    at + FIELD_SIZE + length :
	    0;
}

struct frames
list_frames(const struct elf_object *object)
{
	struct frames frames = {.table = section_named(object, ".eh_frame")};
	struct relocation entry;
	size_t next = 0, end;

	for (size_t at = 0; frames.table != NULL &&
	     (end = end_of_entry(frames.table->bytes, at)) != 0;
	     at = end) {
		const uint8_t *bytes = frames.table->bytes.data;
		size_t rules_at = at + EXTRAS_AT + 1;
		bool is_found;

		while ((is_found = relocation_at(
			    object, frames.table, next, &entry)) &&
		    entry.offset < at + ADDRESS_AT)
			next++;
		if (!is_found || entry.offset != at + ADDRESS_AT ||
		    entry.symbol.section == NULL ||
		    entry.record[RELOCATION_TYPE_AT] != R_X86_64_PC32 ||
		    rules_at > end || (rules_at += bytes[rules_at - 1]) > end)
			continue;
		frames.at =
		    make_room(frames.at, frames.count, sizeof(*frames.at));
		frames.at[frames.count++] =
		    (struct frame){entry.symbol.section, entry.target,
			stillness_of(bytes + rules_at, end - rules_at),
			rules_at, .has_pad = false};
	}
	return frames;
}

/* Where a byte of the table will be.  All the frames have pads. */
static size_t
moved(struct frames frames, size_t offset)
{
	size_t low = 0, high = frames.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (frames.at[middle].rules_at <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return offset + low * RULES_SIZE;
}

/* Entries grow, and lie further from their CIEs.  This changes the old table.
 */
static void
stretch_entries(struct frames frames)
{
	const struct mon_bytes table = frames.table->bytes;
	size_t end;

	for (size_t at = 0; (end = end_of_entry(table, at)) != 0; at = end) {
		const size_t cie =
		    at + CIE_AT - field_at(table.data + at + CIE_AT);

		mon_store(table.data + at, FIELD_SIZE, false,
		    moved(frames, end) - moved(frames, at) - FIELD_SIZE);
		mon_store(table.data + at + CIE_AT, FIELD_SIZE, false,
		    moved(frames, at + CIE_AT) - moved(frames, cie));
	}
}

/* The old rules follow, and their first step is shorter by the new ones'. */
static void
put_rules(const struct frame *frame, uint8_t *to, uint8_t *old)
{
	const size_t led =
	    frame->has_frame_lead ? frame->room + SIZE(FRAME_LEAD) : 0;
	const uint8_t of_lead[] = {(uint8_t)(CFA_ADVANCE + frame->room + 1),
	    CFA_OFFSET, 16, CFA_SAVED_RBP, 2,
	    CFA_ADVANCE + SIZE(FRAME_LEAD) - 1, CFA_OFFSET, 8,
	    CFA_RESTORED_RBP};
	const uint8_t of_pad[] = {(uint8_t)(CFA_ADVANCE + frame->pad - led + 1),
	    CFA_OFFSET, 16, CFA_SAVED_RBP, 2, CFA_ADVANCE + 1, CFA_OFFSET, 24,
	    CFA_ADVANCE + MON_PAD_CALLEE + 1 - MON_PAD_PUSHED, CFA_OFFSET, 16,
	    CFA_ADVANCE + 1, CFA_OFFSET, 8, CFA_RESTORED_RBP};
	const size_t rest = frame->stillness - frame->pad - MON_PAD_SIZE;

	if (frame->has_frame_lead)
		memcpy(to, of_lead, sizeof(of_lead));
	memcpy(to + sizeof(of_lead), of_pad, sizeof(of_pad));
	if (frame->stillness == SIZE_MAX)
		return;
	if (*old >= CFA_ADVANCE)
		*old = (uint8_t)(CFA_ADVANCE + rest);
	else
		mon_store(old + 1, distance_size(*old), false, rest);
}

void
describe_pads(const struct elf_object *object, struct frames frames)
{
	struct frames padded = {frames.table, frames.at, 0};
	struct relocation entry;
	struct mon_bytes old, new;
	size_t from = 0;

	for (size_t i = 0; i < frames.count; i++)
		if (frames.at[i].has_pad)
			padded.at[padded.count++] = frames.at[i];
	if (padded.count == 0)
		return;
	old = padded.table->bytes;
	new.size = moved(padded, old.size);
	new.data = allocate(new.size, 1);
	stretch_entries(padded);
	for (size_t i = 0; i < padded.count; i++) {
		const size_t at = padded.at[i].rules_at;

		memcpy(new.data + from + i *RULES_SIZE, old.data + from,
		    at - from);
		put_rules(&padded.at[i], new.data + at + i *RULES_SIZE,
		    old.data + at);
		from = at;
	}
	memcpy(
	    new.data + moved(padded, from), old.data + from, old.size - from);
	padded.table->bytes = new;
	for (size_t i = 0; relocation_at(object, padded.table, i, &entry); i++)
		mon_store(entry.record, sizeof(uint64_t), false,
		    moved(padded, entry.offset));
}
