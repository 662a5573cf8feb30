/* DWARF's numbers and strings, and the forms in which attributes have them. */
#include <string.h>

#include "symbols/dwarf/dwarf.h"

enum {
	FORM_INDIRECT = 0x16,
	FORM_GNU_FIRST = 0x1f01, /* addr_index, then str_index */
	FORM_GNU_REF_ALT = 0x1f20,
	FORM_GNU_STRP_ALT = 0x1f21
};

/* How a form is stored.  1 to 16 are sizes in bytes, and 0 is unknown. */
enum storage {
	AS_NOTHING = 17,
	AS_ADDRESS,
	AS_OFFSET,
	AS_REF_ADDR, /* an address in DWARF 2, and an offset since */
	AS_UNSIGNED,
	AS_SIGNED,
	AS_TEXT
};

enum meaning {
	PLAIN,
	LENGTH,	 /* of a block that follows */
	IN_UNIT, /* relative to the start of the unit */
};

static const struct form {
	uint8_t storage, class, meaning;
} forms[] = {
    [0x01] = {AS_ADDRESS, IS_ADDRESS, PLAIN},	     /* addr */
    [0x03] = {2, IS_CONSTANT, LENGTH},		     /* block2 */
    [0x04] = {4, IS_CONSTANT, LENGTH},		     /* block4 */
    [0x05] = {2, IS_CONSTANT, PLAIN},		     /* data2 */
    [0x06] = {4, IS_CONSTANT, PLAIN},		     /* data4 */
    [0x07] = {8, IS_CONSTANT, PLAIN},		     /* data8 */
    [0x08] = {AS_TEXT, IS_TEXT, PLAIN},		     /* string */
    [0x09] = {AS_UNSIGNED, IS_CONSTANT, LENGTH},     /* block */
    [0x0a] = {1, IS_CONSTANT, LENGTH},		     /* block1 */
    [0x0b] = {1, IS_CONSTANT, PLAIN},		     /* data1 */
    [0x0c] = {1, IS_CONSTANT, PLAIN},		     /* flag */
    [0x0d] = {AS_SIGNED, IS_CONSTANT, PLAIN},	     /* sdata */
    [0x0e] = {AS_OFFSET, IS_STRING, PLAIN},	     /* strp */
    [0x0f] = {AS_UNSIGNED, IS_CONSTANT, PLAIN},	     /* udata */
    [0x10] = {AS_REF_ADDR, IS_REFERENCE, PLAIN},     /* ref_addr */
    [0x11] = {1, IS_REFERENCE, IN_UNIT},	     /* ref1 */
    [0x12] = {2, IS_REFERENCE, IN_UNIT},	     /* ref2 */
    [0x13] = {4, IS_REFERENCE, IN_UNIT},	     /* ref4 */
    [0x14] = {8, IS_REFERENCE, IN_UNIT},	     /* ref8 */
    [0x15] = {AS_UNSIGNED, IS_REFERENCE, IN_UNIT},   /* ref_udata */
    [0x17] = {AS_OFFSET, IS_CONSTANT, PLAIN},	     /* sec_offset */
    [0x18] = {AS_UNSIGNED, IS_CONSTANT, LENGTH},     /* exprloc */
    [0x19] = {AS_NOTHING, IS_CONSTANT, PLAIN},	     /* flag_present */
    [0x1a] = {AS_UNSIGNED, IS_STRING_INDEX, PLAIN},  /* strx */
    [0x1b] = {AS_UNSIGNED, IS_ADDRESS_INDEX, PLAIN}, /* addrx */
    [0x1c] = {4, IS_SHARED_REFERENCE, PLAIN},	     /* ref_sup4 */
    [0x1d] = {AS_OFFSET, IS_SHARED_STRING, PLAIN},   /* strp_sup */
    [0x1e] = {16, IS_CONSTANT, PLAIN},		     /* data16 */
    [0x1f] = {AS_OFFSET, IS_LINE_STRING, PLAIN},     /* line_strp */
    [0x20] = {8, IS_CONSTANT, PLAIN},		     /* ref_sig8 */
    [0x22] = {AS_UNSIGNED, IS_CONSTANT, PLAIN},	     /* loclistx */
    [0x23] = {AS_UNSIGNED, IS_RANGES_INDEX, PLAIN},  /* rnglistx */
    [0x24] = {8, IS_SHARED_REFERENCE, PLAIN},	     /* ref_sup8 */
    [0x25] = {1, IS_STRING_INDEX, PLAIN},	     /* strx1 */
    [0x26] = {2, IS_STRING_INDEX, PLAIN},	     /* strx2 */
    [0x27] = {3, IS_STRING_INDEX, PLAIN},	     /* strx3 */
    [0x28] = {4, IS_STRING_INDEX, PLAIN},	     /* strx4 */
    [0x29] = {1, IS_ADDRESS_INDEX, PLAIN},	     /* addrx1 */
    [0x2a] = {2, IS_ADDRESS_INDEX, PLAIN},	     /* addrx2 */
    [0x2b] = {3, IS_ADDRESS_INDEX, PLAIN},	     /* addrx3 */
    [0x2c] = {4, IS_ADDRESS_INDEX, PLAIN},	     /* addrx4 */
};

struct cursor
dwarf_cursor(struct dwarf *dwarf, enum dwarf_section section, uint64_t offset)
{
	struct cursor cursor = {.dwarf = dwarf,
	    .data = dwarf->sections[section].data,
	    .end = dwarf->sections[section].size};

	dwarf_skip(&cursor, offset);
	return cursor;
}

void
dwarf_fail(struct cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->has_failed = true;
	cursor->dwarf->is_damaged = true;
}

void
dwarf_skip(struct cursor *cursor, uint64_t size)
{
	if (size > cursor->end - cursor->at)
		dwarf_fail(cursor);
	else
		cursor->at += size;
}

uint64_t
dwarf_fixed(struct cursor *cursor, size_t size)
{
	const uint64_t at = cursor->at;

	dwarf_skip(cursor, size);
	if (cursor->has_failed)
		return 0;
	return size == 1 ?
	    cursor->data[at] :
	    mon_load(cursor->data + at, size, cursor->dwarf->big_endian);
}

static uint64_t
read_leb128(struct cursor *cursor, bool is_signed)
{
	uint64_t value = 0;

	for (uint64_t shift = 0; cursor->at < cursor->end; shift += 7) {
		const uint64_t byte = cursor->data[cursor->at++];

		if (shift < 64)
			value |= (byte & 0x7f) << shift;
		if (byte >= 0x80)
			continue;
		if (is_signed && byte >= 0x40 && shift + 7 < 64)
			value |= UINT64_MAX << (shift + 7);
		return value;
	}
	dwarf_fail(cursor);
	return 0;
}

uint64_t
dwarf_unsigned(struct cursor *cursor)
{
	if (cursor->at < cursor->end && cursor->data[cursor->at] < 0x80)
		return cursor->data[cursor->at++];
	return read_leb128(cursor, false);
}

uint64_t
dwarf_signed(struct cursor *cursor)
{
	return read_leb128(cursor, true);
}

const char *
dwarf_text(struct cursor *cursor)
{
	const char *text = cursor->at < cursor->end ?
	    (const char *)cursor->data + cursor->at :
	    "";

	dwarf_skip(cursor, strlen(text) + 1);
	return cursor->has_failed ? "" : text;
}

uint8_t
dwarf_enter(struct cursor *cursor)
{
	uint64_t length = dwarf_fixed(cursor, 4);
	const bool is_long = length == UINT32_MAX;

	if (is_long)
		length = dwarf_fixed(cursor, 8);
	if (length > cursor->end - cursor->at)
		dwarf_fail(cursor);
	else
		cursor->end = cursor->at + length;
	return is_long ? 8 : 4;
}

static struct form
form_of(uint64_t form)
{
	if (form < COUNT_OF(forms))
		return forms[form];
	if (form == FORM_GNU_FIRST || form == FORM_GNU_FIRST + 1)
		return (struct form){AS_UNSIGNED,
		    form == FORM_GNU_FIRST ? IS_ADDRESS_INDEX : IS_STRING_INDEX,
		    PLAIN};
	if (form == FORM_GNU_REF_ALT)
		return (struct form){AS_OFFSET, IS_SHARED_REFERENCE, PLAIN};
	if (form == FORM_GNU_STRP_ALT)
		return (struct form){AS_OFFSET, IS_SHARED_STRING, PLAIN};
	return (struct form){0};
}

size_t
dwarf_size_of(uint64_t form, struct dwarf_sizes sizes)
{
	const struct form how = form_of(form);

	if (how.storage == AS_ADDRESS)
		return sizes.address;
	if (how.storage == AS_OFFSET)
		return sizes.offset;
	if (how.storage == AS_NOTHING)
		return 0;
	return how.storage == 0 || how.storage > AS_NOTHING ||
		how.meaning == LENGTH ?
	    VARYING_SIZE :
	    how.storage;
}

static uint64_t
read_stored(struct cursor *cursor, uint8_t storage, struct dwarf_sizes sizes)
{
	const uint64_t at = cursor->at;

	switch (storage) {
	case 0:
		dwarf_fail(cursor);
		return 0;
	case AS_NOTHING:
		return 1;
	case AS_ADDRESS:
		return dwarf_fixed(cursor, sizes.address);
	case AS_OFFSET:
		return dwarf_fixed(cursor, sizes.offset);
	case AS_REF_ADDR:
		return dwarf_fixed(
		    cursor, sizes.version == 2 ? sizes.address : sizes.offset);
	case AS_UNSIGNED:
	case AS_SIGNED:
		return read_leb128(cursor, storage == AS_SIGNED);
	case AS_TEXT:
		dwarf_text(cursor);
		return at;
	default:
		return dwarf_fixed(cursor, storage);
	}
}

struct dwarf_value
dwarf_read_value(struct cursor *cursor, uint64_t form, struct dwarf_sizes sizes,
    uint64_t unit_start)
{
	const struct form how =
	    form_of(form == FORM_INDIRECT ? dwarf_unsigned(cursor) : form);
	uint64_t number = read_stored(cursor, how.storage, sizes);

	if (how.meaning == LENGTH)
		dwarf_skip(cursor, number);
	else if (how.meaning == IN_UNIT)
		number += unit_start;
	return (struct dwarf_value){(enum dwarf_class)how.class, number};
}

static const char *
string_at(struct dwarf *dwarf, enum dwarf_section section, uint64_t offset)
{
	if (dwarf == NULL)
		return NULL;
	if (offset < dwarf->sections[section].size)
		return (const char *)dwarf->sections[section].data + offset;
	dwarf->is_damaged = true;
	return NULL;
}

static uint64_t
table_entry(struct dwarf *dwarf, enum dwarf_section section, uint64_t base,
    uint64_t index, size_t size)
{
	struct cursor cursor =
	    dwarf_cursor(dwarf, section, base + index * size);

	return dwarf_fixed(&cursor, size);
}

const char *
dwarf_string(const struct dwarf_unit *unit, enum dwarf_section section,
    struct dwarf_value value)
{
	struct dwarf *dwarf = unit->dwarf;

	switch (value.class) {
	case IS_TEXT:
		return string_at(dwarf, section, value.number);
	case IS_STRING:
		return string_at(dwarf, DEBUG_STR, value.number);
	case IS_LINE_STRING:
		return string_at(dwarf, DEBUG_LINE_STR, value.number);
	case IS_SHARED_STRING:
		return string_at(dwarf->shared, DEBUG_STR, value.number);
	case IS_STRING_INDEX:
		return string_at(dwarf, DEBUG_STR,
		    table_entry(dwarf, DEBUG_STR_OFFSETS, unit->strings_base,
			value.number, unit->sizes.offset));
	default:
		return NULL;
	}
}

uint64_t
dwarf_address(const struct dwarf_unit *unit, struct dwarf_value value)
{
	return value.class != IS_ADDRESS_INDEX ?
	    value.number :
	    table_entry(unit->dwarf, DEBUG_ADDR, unit->addresses_base,
		value.number, unit->sizes.address);
}
