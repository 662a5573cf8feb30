/*
 * The units of .debug_info and the entries in them.  An entry begins with the
 * code of an abbreviation, which lists its attributes and their forms.
 */
#include <stdlib.h>

#include "symbols/dwarf/dwarf.h"

enum {
	FORM_IMPLICIT_CONST = 0x21,
	UT_TYPE = 2,
	UT_SKELETON = 4,
	UT_SPLIT_COMPILE = 5,
	UT_SPLIT_TYPE = 6,
	SIGNATURE_SIZE = 8,
	MOST_ATTRIBUTES = 256 /* of one entry; compilers give about 20 */
};

struct field_form {
	enum dwarf_attribute attribute;
	uint32_t form;
	uint64_t constant;
};

struct abbreviation {
	uint64_t code, tag;
	bool has_children;
	size_t first, count; /* among the table's fields */
	size_t size;	     /* of all its values, if that is fixed */
};

struct abbreviations {
	struct abbreviation *items; /* in order of code */
	size_t count;
	struct field_form *fields;
};

static enum dwarf_attribute
attribute_numbered(uint64_t number)
{
	static const uint8_t standard[] = {[0x03] = AT_NAME,
	    [0x10] = AT_STMT_LIST,
	    [0x11] = AT_LOW_PC,
	    [0x12] = AT_HIGH_PC,
	    [0x13] = AT_LANGUAGE,
	    [0x1b] = AT_COMP_DIR,
	    [0x31] = AT_ORIGIN, /* abstract_origin */
	    [0x39] = AT_DECL_COLUMN,
	    [0x3a] = AT_DECL_FILE,
	    [0x3b] = AT_DECL_LINE,
	    [0x3f] = AT_EXTERNAL,
	    [0x47] = AT_ORIGIN, /* specification */
	    [0x55] = AT_RANGES,
	    [0x57] = AT_CALL_COLUMN,
	    [0x58] = AT_CALL_FILE,
	    [0x59] = AT_CALL_LINE,
	    [0x6e] = AT_LINKAGE_NAME,
	    [0x72] = AT_STR_OFFSETS_BASE,
	    [0x73] = AT_ADDR_BASE,
	    [0x74] = AT_RNGLISTS_BASE,
	    [0x76] = AT_DWO_NAME};

	if (number == 0x2007) /* MIPS_linkage_name, used before DWARF 4 */
		return AT_LINKAGE_NAME;
	if (number == 0x2130) /* GNU_dwo_name, used before DWARF 5 */
		return AT_DWO_NAME;
	if (number == 0x2133) /* GNU_addr_base, used before DWARF 5 */
		return AT_ADDR_BASE;
	return number < COUNT_OF(standard) ?
	    (enum dwarf_attribute)standard[number] :
	    AT_OTHER;
}

/* Counts the fields, and stores them too unless fields is NULL. */
static size_t
read_fields(struct cursor *cursor, struct field_form *fields)
{
	for (size_t count = 0; count < MOST_ATTRIBUTES; count++) {
		const uint64_t number = dwarf_unsigned(cursor);
		const uint32_t form = (uint32_t)dwarf_unsigned(cursor);
		const uint64_t constant =
		    form == FORM_IMPLICIT_CONST ? dwarf_signed(cursor) : 0;

		if (number == 0)
			return count;
		if (fields != NULL)
			fields[count] = (struct field_form){
			    attribute_numbered(number), form, constant};
	}
	dwarf_fail(cursor);
	return MOST_ATTRIBUTES;
}

/*
 * Counts a table's abbreviations, and stores them too if table->items is set.
 * Returns the number of fields in them all.
 */
static size_t
scan_abbreviations(struct cursor cursor, struct abbreviations *table)
{
	struct abbreviation item = {0};

	table->count = 0;
	while (cursor.at < cursor.end &&
	    (item.code = dwarf_unsigned(&cursor)) != 0) {
		item.tag = dwarf_unsigned(&cursor);
		item.has_children = dwarf_fixed(&cursor, 1) != 0;
		item.count = read_fields(&cursor,
		    table->items == NULL ? NULL : table->fields + item.first);
		if (table->items != NULL)
			table->items[table->count] = item;
		table->count++;
		item.first += item.count;
	}
	return item.first;
}

static void
measure_abbreviations(struct abbreviations *table, struct dwarf_sizes sizes)
{
	for (size_t i = 0; i < table->count; i++) {
		struct abbreviation *item = &table->items[i];

		for (size_t j = 0;
		     j < item->count && item->size != VARYING_SIZE; j++) {
			const uint32_t form =
			    table->fields[item->first + j].form;
			const size_t size = form == FORM_IMPLICIT_CONST ?
			    0 :
			    dwarf_size_of(form, sizes);

			item->size =
			    size == VARYING_SIZE ? size : item->size + size;
		}
	}
}

static bool
is_in_order(const struct abbreviations *table)
{
	for (size_t i = 1; i < table->count; i++)
		if (table->items[i - 1].code > table->items[i].code)
			return false;
	return true;
}

/*
 * The abbreviation tables read so far; units may share one.  Real tables do not
 * overlap, so reading stops once there are more fields than the section has
 * bytes.  That keeps a damaged file from taking quadratic time.
 */
struct known_tables {
	struct table offsets;
	struct abbreviations **tables;
	size_t field_count;
};

static const struct abbreviations *
abbreviations_at(
    const struct dwarf_unit *unit, uint64_t offset, struct known_tables *known)
{
	struct dwarf *dwarf = unit->dwarf;
	const uint64_t key[] = {
	    offset, unit->sizes.address, unit->sizes.offset};
	const struct cursor cursor = dwarf_cursor(dwarf, DEBUG_ABBREV, offset);
	struct abbreviations *table;
	uint32_t number;
	size_t field_count;

	if (!table_add(&known->offsets, key, &number))
		return known->tables[number];
	table = arena_allocate(dwarf->scratch, 1, sizeof(*table));
	known->tables =
	    make_room(known->tables, number, sizeof(struct abbreviations *));
	known->tables[number] = table;
	if (known->field_count > cursor.end)
		return table;
	field_count = scan_abbreviations(cursor, table);
	known->field_count += field_count + table->count;
	table->items =
	    arena_allocate(dwarf->scratch, table->count, sizeof(*table->items));
	table->fields =
	    arena_allocate(dwarf->scratch, field_count, sizeof(*table->fields));
	scan_abbreviations(cursor, table);
	measure_abbreviations(table, unit->sizes);
	if (!is_in_order(table))
		qsort(table->items, table->count, sizeof(*table->items),
		    compare_keys);
	return table;
}

static const struct abbreviation *
find_abbreviation(const struct abbreviations *table, uint64_t code)
{
	/* Compilers number them from 1. */
	if (code - 1 < table->count && table->items[code - 1].code == code)
		return &table->items[code - 1];
	return table->count == 0 ?
	    NULL :
	    bsearch(&(struct abbreviation){.code = code}, table->items,
		table->count, sizeof(*table->items), compare_keys);
}

struct cursor
dwarf_entries(const struct dwarf_unit *unit, uint64_t offset)
{
	struct cursor cursor = dwarf_cursor(unit->dwarf, DEBUG_INFO, offset);

	cursor.end = unit->end;
	return cursor;
}

static bool
read_entry(const struct dwarf_unit *unit, struct cursor *cursor,
    struct dwarf_entry *entry, bool skims)
{
	const struct abbreviation *abbreviation;
	const struct field_form *field;
	uint64_t code;

	entry->offset = cursor->at;
	entry->tag = 0;
	entry->has_children = false;
	entry->present = 0;
	if (cursor->at >= cursor->end)
		return false;
	if ((code = dwarf_unsigned(cursor)) == 0)
		return !cursor->has_failed;
	abbreviation = find_abbreviation(unit->abbreviations, code);
	if (abbreviation == NULL || abbreviation->tag == 0) {
		dwarf_fail(cursor);
		return false;
	}
	entry->tag = abbreviation->tag;
	entry->has_children = abbreviation->has_children;
	if (skims && abbreviation->size != VARYING_SIZE &&
	    entry->tag != DW_TAG_SUBPROGRAM &&
	    entry->tag != DW_TAG_INLINED_SUBROUTINE) {
		dwarf_skip(cursor, abbreviation->size);
		return !cursor->has_failed;
	}
	field = unit->abbreviations->fields + abbreviation->first;
	for (size_t i = 0; i < abbreviation->count; i++, field++) {
		entry->present |= UINT32_C(1) << field->attribute;
		entry->values[field->attribute] =
		    field->form == FORM_IMPLICIT_CONST ?
		    (struct dwarf_value){IS_CONSTANT, field->constant} :
		    dwarf_read_value(
			cursor, field->form, unit->sizes, unit->start);
	}
	return !cursor->has_failed;
}

bool
dwarf_next_entry(const struct dwarf_unit *unit, struct cursor *cursor,
    struct dwarf_entry *entry)
{
	return read_entry(unit, cursor, entry, false);
}

bool
dwarf_skim_entry(const struct dwarf_unit *unit, struct cursor *cursor,
    struct dwarf_entry *entry)
{
	return read_entry(unit, cursor, entry, true);
}

/* Gives the offset of the unit's abbreviations. */
static uint64_t
read_header(struct cursor *cursor, struct dwarf_sizes *sizes)
{
	const uint64_t version = dwarf_fixed(cursor, 2);
	uint64_t type = 0, offset;

	sizes->version = (uint8_t)version;
	if (version >= 5) {
		type = dwarf_fixed(cursor, 1);
		sizes->address = (uint8_t)dwarf_fixed(cursor, 1);
	}
	offset = dwarf_fixed(cursor, sizes->offset);
	if (version < 5)
		sizes->address = (uint8_t)dwarf_fixed(cursor, 1);
	if (type == UT_SKELETON || type == UT_SPLIT_COMPILE)
		dwarf_skip(cursor, SIGNATURE_SIZE);
	if (type == UT_TYPE || type == UT_SPLIT_TYPE)
		dwarf_skip(cursor, (uint64_t)SIGNATURE_SIZE + sizes->offset);
	if (version < 2 || version > 5 || sizes->address - 1U >= 8)
		dwarf_fail(cursor);
	return offset;
}

static bool
read_root(struct dwarf_unit *unit)
{
	struct cursor cursor = dwarf_entries(unit, unit->root);
	struct dwarf_entry root;

	if (!dwarf_next_entry(unit, &cursor, &root))
		return false;
	unit->strings_base = dwarf_number(&root, AT_STR_OFFSETS_BASE);
	unit->addresses_base = dwarf_number(&root, AT_ADDR_BASE);
	unit->ranges_base = dwarf_number(&root, AT_RNGLISTS_BASE);
	unit->dwarf->is_split |= dwarf_has(&root, AT_DWO_NAME);
	unit->language = dwarf_number(&root, AT_LANGUAGE);
	unit->directory = dwarf_name(unit, &root, AT_COMP_DIR);
	unit->lines_at = dwarf_has(&root, AT_STMT_LIST) ?
	    dwarf_number(&root, AT_STMT_LIST) :
	    UINT64_MAX;
	if (dwarf_has(&root, AT_LOW_PC))
		unit->base = dwarf_address(unit, root.values[AT_LOW_PC]);
	return true;
}

void
dwarf_list_units(struct dwarf *dwarf)
{
	struct known_tables known = {.offsets.width = 3};
	struct dwarf_unit *units = NULL;
	size_t count = 0;

	for (uint64_t at = 0; at < dwarf->sections[DEBUG_INFO].size;) {
		struct cursor cursor = dwarf_cursor(dwarf, DEBUG_INFO, at);
		struct dwarf_unit unit = {.dwarf = dwarf, .start = at};
		uint64_t offset;

		unit.sizes.offset = dwarf_enter(&cursor);
		at = unit.end = cursor.end;
		if (cursor.at == cursor.end) /* padding */
			continue;
		offset = read_header(&cursor, &unit.sizes);
		if (cursor.has_failed)
			continue;
		unit.root = cursor.at;
		unit.abbreviations = abbreviations_at(&unit, offset, &known);
		if (!read_root(&unit))
			continue;
		units = make_room(units, count, sizeof(unit));
		units[count++] = unit;
	}
	dwarf->units =
	    move_to_arena(dwarf->scratch, units, count, sizeof(*units));
	dwarf->unit_count = count;
	free(known.tables);
	table_free(&known.offsets);
}

static int
compare_with_unit(const void *key, const void *element)
{
	const uint64_t offset = *(const uint64_t *)key;
	const struct dwarf_unit *unit = element;

	return (offset >= unit->end) - (offset < unit->root);
}

struct dwarf_unit *
dwarf_follow(const struct dwarf_unit *from, struct dwarf_value reference,
    struct dwarf_entry *entry)
{
	struct dwarf *dwarf = from->dwarf;
	struct dwarf_unit *unit;
	struct cursor cursor;

	if (reference.class == IS_SHARED_REFERENCE)
		dwarf = dwarf->shared;
	else if (reference.class != IS_REFERENCE)
		return NULL;
	if (dwarf == NULL ||
	    (unit = bsearch(&reference.number, dwarf->units, dwarf->unit_count,
		 sizeof(*unit), compare_with_unit)) == NULL)
		return NULL;
	cursor = dwarf_entries(unit, reference.number);
	return dwarf_next_entry(unit, &cursor, entry) ? unit : NULL;
}
