/* The addresses that an entry covers: one range, or a list of them. */
#include "symbols/dwarf/dwarf.h"

/* The kinds of item in .debug_rnglists. */
enum {
	RLE_END_OF_LIST,
	RLE_BASE_ADDRESSX,
	RLE_STARTX_ENDX,
	RLE_STARTX_LENGTH,
	RLE_OFFSET_PAIR,
	RLE_BASE_ADDRESS,
	RLE_START_END,
	RLE_START_LENGTH
};

static struct cursor
find_list(const struct dwarf_unit *unit, struct dwarf_value value)
{
	struct cursor index;

	if (unit->sizes.version < 5)
		return dwarf_cursor(unit->dwarf, DEBUG_RANGES, value.number);
	if (value.class != IS_RANGES_INDEX)
		return dwarf_cursor(unit->dwarf, DEBUG_RNGLISTS, value.number);
	index = dwarf_cursor(unit->dwarf, DEBUG_RNGLISTS,
	    unit->ranges_base + value.number * unit->sizes.offset);
	return dwarf_cursor(unit->dwarf, DEBUG_RNGLISTS,
	    unit->ranges_base + dwarf_fixed(&index, unit->sizes.offset));
}

struct dwarf_ranges
dwarf_ranges_of(const struct dwarf_unit *unit, const struct dwarf_entry *entry)
{
	struct dwarf_ranges ranges = {.unit = unit, .base = unit->base};

	if (dwarf_has(entry, AT_RANGES)) {
		ranges.list = find_list(unit, entry->values[AT_RANGES]);
	} else if (dwarf_has(entry, AT_LOW_PC) &&
	    dwarf_has(entry, AT_HIGH_PC)) {
		const struct dwarf_value high = entry->values[AT_HIGH_PC];

		ranges.is_single = true;
		ranges.low = dwarf_address(unit, entry->values[AT_LOW_PC]);
		ranges.high = high.class == IS_CONSTANT ?
		    ranges.low + high.number :
		    dwarf_address(unit, high);
	}
	return ranges;
}

static uint64_t
read_address(struct dwarf_ranges *ranges, bool is_index)
{
	return is_index ?
	    dwarf_address(ranges->unit,
		(struct dwarf_value){
		    IS_ADDRESS_INDEX, dwarf_unsigned(&ranges->list)}) :
	    dwarf_fixed(&ranges->list, ranges->unit->sizes.address);
}

/*
 * These two read one item, and return false at the end of the list.  An item
 * that only sets the base address leaves the range empty.
 */
static bool
read_old_item(struct dwarf_ranges *ranges)
{
	const uint64_t largest =
	    UINT64_MAX >> (64 - 8 * ranges->unit->sizes.address);
	const uint64_t first = read_address(ranges, false);
	const uint64_t second = read_address(ranges, false);

	if (first == largest) {
		ranges->base = second;
	} else {
		ranges->low = ranges->base + first;
		ranges->high = ranges->base + second;
	}
	return first != 0 || second != 0;
}

static bool
read_item(struct dwarf_ranges *ranges)
{
	struct cursor *list = &ranges->list;
	const uint64_t kind = dwarf_fixed(list, 1);
	const bool is_index = kind < RLE_OFFSET_PAIR;

	switch (kind) {
	case RLE_BASE_ADDRESSX:
	case RLE_BASE_ADDRESS:
		ranges->base = read_address(ranges, is_index);
		return true;
	case RLE_STARTX_ENDX:
	case RLE_START_END:
		ranges->low = read_address(ranges, is_index);
		ranges->high = read_address(ranges, is_index);
		return true;
	case RLE_STARTX_LENGTH:
	case RLE_START_LENGTH:
		ranges->low = read_address(ranges, is_index);
		ranges->high = ranges->low + dwarf_unsigned(list);
		return true;
	case RLE_OFFSET_PAIR:
		ranges->low = ranges->base + dwarf_unsigned(list);
		ranges->high = ranges->base + dwarf_unsigned(list);
		return true;
	case RLE_END_OF_LIST:
		return false;
	default:
		dwarf_fail(list);
		return false;
	}
}

static bool
is_code(const struct dwarf_ranges *ranges)
{
	return ranges->unit->dwarf->code_low <= ranges->low &&
	    ranges->low < ranges->high;
}

bool
dwarf_next_range(struct dwarf_ranges *ranges)
{
	if (ranges->is_single) {
		ranges->is_single = false;
		return is_code(ranges);
	}
	while (ranges->list.at < ranges->list.end &&
	    dwarf_spend(ranges->unit->dwarf, 1)) {
		ranges->low = ranges->high = 0;
		if (!(ranges->unit->sizes.version < 5 ? read_old_item(ranges) :
							read_item(ranges)) ||
		    ranges->list.has_failed)
			ranges->list.at = ranges->list.end;
		else if (is_code(ranges))
			return true;
	}
	return false;
}
