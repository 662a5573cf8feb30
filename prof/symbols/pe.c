/*
 * The names of the code in a Windows program or DLL: from its COFF symbols, or
 * if it has none, from its exports.  format/pe.h reads the headers.
 */
#include <stdlib.h>
#include <string.h>

#include "symbols/object.h"

/* Offsets of fields, and the sizes of their records. */
enum {
	SYMBOL_VALUE = 8,
	SYMBOL_SECTION = 12,
	SYMBOL_TYPE = 14,
	SYMBOL_CLASS = 16,
	SYMBOL_EXTRA_COUNT = 17,
	SYMBOL_SIZE = 18,

	EXPORTS_ADDRESS_COUNT = 20,
	EXPORTS_NAME_COUNT = 24,
	EXPORTS_ADDRESSES = 28,
	EXPORTS_NAMES = 32,
	EXPORTS_INDEXES = 36,
	EXPORTS_SIZE = 40
};

enum {
	I386 = 0x14c,
	AMD64 = 0x8664,
	ARM64 = 0xaa64,
	TYPE_MASK = 0x30,
	TYPE_FUNCTION = 0x20,
	CLASS_EXTERNAL = 2,
	CLASS_STATIC = 3,
	CLASS_LABEL = 6,
	CLASS_FILE = 103,
	CLASS_WEAK = 105
};

struct reader {
	struct mon_pe pe;
	struct object *object;
	struct arena *arena;
	struct mon_bytes functions; /* their bounds, if the file has them */
	struct mon_bytes strings;   /* a copy, with a NUL after it */
};

/* Drops the "@N" of stdcall and fastcall, and the "@@N" of vectorcall. */
static struct mon_bytes
copy_names(struct arena *arena, const uint8_t *data, size_t size)
{
	char *names = memcpy(arena_allocate(arena, size + 1, 1), data, size);

	for (size_t i = 1; i < size; i++) {
		size_t digits;

		if (names[i] != '@')
			continue;
		digits = strspn(names + i + 1, "0123456789");
		if (digits > 0 && names[i + 1 + digits] == '\0')
			names[names[i - 1] == '@' ? i - 1 : i] = '\0';
	}
	return (struct mon_bytes){(uint8_t *)names, size};
}

/* A field holds a short name, or four zeros and a place among the strings. */
static const char *
name_in(const struct reader *reader, const uint8_t *field, size_t size)
{
	const uint32_t at = mon_pe_number(field + 4, 4);

	if (mon_pe_number(field, 4) != 0 || at == 0)
		return (char *)copy_names(reader->arena, field, size).data;
	return at < reader->strings.size ? (char *)reader->strings.data + at :
					   NULL;
}

/*
 * COFF symbols have no sizes.  Take them from the unwinding table (.pdata),
 * which lists every function that calls another.
 */
static void
add_code(const struct reader *reader, struct symbol symbol, uint64_t address,
    struct mon_pe_section section)
{
	const uint64_t base = reader->pe.base;
	const uint64_t end = (uint64_t)section.span.address + section.span.size;
	const uint8_t *function;

	if (!section.is_code || address < section.span.address ||
	    address >= end)
		return;
	symbol.address = base + address;
	symbol.limit = base + end;
	function = mon_pe_function_after(reader->functions, (uint32_t)address);
	if (function != NULL && !symbol.is_label) {
		const uint32_t start =
		    mon_pe_number(function + MON_PE_FUNCTION_START, 4);

		if (start <= address)
			symbol.size =
			    mon_pe_number(function + MON_PE_FUNCTION_END, 4) -
			    (uint32_t)address;
		else if (start < end)
			symbol.limit = base + start;
	}
	add_symbol(reader->object, symbol);
}

static void
take_symbol(const struct reader *reader, const uint8_t *entry, const char *name,
    const char *file)
{
	const uint32_t index = mon_pe_number(entry + SYMBOL_SECTION, 2) - 1;
	const uint8_t class = entry[SYMBOL_CLASS];
	struct symbol symbol = {.name = name,
	    .binding = class == CLASS_WEAK ? WEAK : GLOBAL,
	    .is_label = (entry[SYMBOL_TYPE] & TYPE_MASK) != TYPE_FUNCTION};
	struct mon_pe_section section;
	uint64_t address;

	if (*name == '@' || (*name == '_' && reader->pe.machine == I386))
		symbol.name++;
	note_name(reader->object, symbol.name);
	if (class == CLASS_STATIC || class == CLASS_LABEL) {
		symbol.binding = LOCAL;
		symbol.file = file;
	} else if (class != CLASS_EXTERNAL && class != CLASS_WEAK) {
		return;
	}
	/* Each object file's share of a section has a name such as ".text". */
	if (index >= reader->pe.section_count || *name == '.')
		return;
	section = mon_pe_section(&reader->pe, index);
	address = (uint64_t)section.span.address +
	    mon_pe_number(entry + SYMBOL_VALUE, 4);
	note_landmark(reader->object, name, reader->pe.base + address);
	add_code(reader, symbol, address, section);
}

/* The strings follow the symbols, and begin with their own size. */
static bool
read_strings(struct reader *reader)
{
	const struct mon_pe *pe = &reader->pe;
	const uint64_t at =
	    pe->symbols_at + (uint64_t)pe->symbol_count * SYMBOL_SIZE;
	const uint8_t *strings = mon_pe_part(pe, at, 4);
	uint32_t size;

	if (pe->symbols_at == 0)
		return true;
	if (strings == NULL)
		return false;
	size = mon_pe_number(strings, 4);
	if (mon_pe_part(pe, at, size) == NULL)
		return false;
	reader->strings = copy_names(reader->arena, strings, size);
	return true;
}

/* read_strings has shown that the file holds the table. */
static bool
read_symbols(const struct reader *reader)
{
	const uint8_t *entry = reader->pe.file.data + reader->pe.symbols_at;
	const char *file = NULL;

	for (size_t left = reader->pe.symbol_count; left > 0;) {
		const size_t extras = entry[SYMBOL_EXTRA_COUNT];
		const bool is_file = entry[SYMBOL_CLASS] == CLASS_FILE;
		const char *name;

		if (extras >= left)
			return false;
		name = is_file && extras > 0 ?
		    name_in(reader, entry + SYMBOL_SIZE, extras * SYMBOL_SIZE) :
		    name_in(reader, entry, MON_PE_NAME_SIZE);
		if (name == NULL)
			return false;
		if (is_file)
			file = name;
		else
			take_symbol(reader, entry, name, file);
		left -= 1 + extras;
		entry += (1 + extras) * SYMBOL_SIZE;
	}
	return true;
}

static void
take_export(const struct reader *reader, const char *name, uint32_t address)
{
	const struct symbol symbol = {
	    .name = *name == '@' ? name + 1 : name, .binding = GLOBAL};

	note_name(reader->object, symbol.name);
	for (uint32_t i = 0; i < reader->pe.section_count; i++) {
		const struct mon_pe_section section =
		    mon_pe_section(&reader->pe, i);

		if (address - section.span.address < section.span.size) {
			add_code(reader, symbol, address, section);
			return;
		}
	}
}

/* The array that a field of the exports points to; NULL if it is cut short. */
static const uint8_t *
array_of(const struct reader *reader, const uint8_t *field, uint64_t size)
{
	const struct mon_bytes array =
	    mon_pe_from(&reader->pe, mon_pe_number(field, 4));

	return array.size >= size ? array.data : NULL;
}

/* Linkers put the names after the head of the table, in the same section. */
static bool
read_exports(const struct reader *reader)
{
	const struct mon_pe_span span =
	    mon_pe_table(&reader->pe, MON_PE_EXPORTS);
	const struct mon_bytes table = mon_pe_from(&reader->pe, span.address);
	const uint8_t *addresses, *names, *indexes;
	uint64_t address_count, count;
	struct mon_bytes text;

	if (span.size == 0)
		return true;
	if (table.size < EXPORTS_SIZE)
		return false;
	address_count = mon_pe_number(table.data + EXPORTS_ADDRESS_COUNT, 4);
	if ((count = mon_pe_number(table.data + EXPORTS_NAME_COUNT, 4)) == 0)
		return true;
	addresses =
	    array_of(reader, table.data + EXPORTS_ADDRESSES, 4 * address_count);
	names = array_of(reader, table.data + EXPORTS_NAMES, 4 * count);
	indexes = array_of(reader, table.data + EXPORTS_INDEXES, 2 * count);
	if (addresses == NULL || names == NULL || indexes == NULL)
		return false;
	text = copy_names(reader->arena, table.data, table.size);
	for (size_t i = 0; i < count; i++) {
		const uint32_t at =
		    mon_pe_number(names + 4 * i, 4) - span.address;
		const size_t index = mon_pe_number(indexes + 2 * i, 2);

		if (index >= address_count)
			return false;
		if (at < text.size)
			take_export(reader, (char *)text.data + at,
			    mon_pe_number(addresses + 4 * index, 4));
	}
	return true;
}

/* A long section name is a slash and its place among the strings. */
static bool
is_named(
    const struct mon_pe *pe, struct mon_pe_section section, const char *name)
{
	const size_t size = strlen(name) + 1;
	char field[MON_PE_NAME_SIZE + 1] = "";
	const uint8_t *text;

	memcpy(field, section.name, MON_PE_NAME_SIZE);
	if (field[0] != '/')
		return strcmp(field, name) == 0;
	text = mon_pe_part(pe,
	    pe->symbols_at + (uint64_t)pe->symbol_count * SYMBOL_SIZE +
		strtoul(field + 1, NULL, 10),
	    size);
	return text != NULL && memcmp(text, name, size) == 0;
}

struct mon_bytes
pe_section_named(const struct mon_pe *pe, const char *name)
{
	for (uint32_t i = 0; i < pe->section_count; i++)
		if (is_named(pe, mon_pe_section(pe, i), name))
			return mon_pe_section(pe, i).stored;
	return (struct mon_bytes){0};
}

static void
list_extents(const struct reader *reader)
{
	const struct mon_pe *pe = &reader->pe;
	struct object *object = reader->object;

	if (pe->machine == I386)
		object->machine = MACHINE_I386;
	else if (pe->machine == AMD64)
		object->machine = MACHINE_X86_64;
	else if (pe->machine == ARM64)
		object->machine = MACHINE_AARCH64;
	object->extents = arena_allocate(
	    reader->arena, pe->section_count, sizeof(*object->extents));
	for (uint32_t i = 0; i < pe->section_count; i++) {
		const struct mon_pe_section section = mon_pe_section(pe, i);

		if (section.is_code)
			object->extents[object->extent_count++] =
			    (struct extent){pe->base + section.span.address,
				section.span.size,
				section.stored.size == 0 ?
				    NOT_IN_FILE :
				    (uint64_t)(section.stored.data -
					pe->file.data)};
	}
	sort_extents(object);
}

static void
read_identity(const struct reader *reader)
{
	const struct mon_pe *pe = &reader->pe;
	struct object *object = reader->object;
	struct mon_image image = {0};

	object->layout = layout_of(pe->is_wide ? 8 : 4, false);
	mon_pe_find_code(pe, &image);
	object->code_low = image.low;
	object->code_high = image.high;
	mon_pe_identify(pe, &image);
	if ((image.flags & MON_IMAGE_CODE_ID) != 0) {
		memcpy(object->code_id, image.id, MON_CODE_ID_SIZE);
		object->has_code_id = true;
	} else {
		memcpy(object->build_id, image.id, image.id_size);
		object->build_id_size = image.id_size;
	}
}

/* The section holds a name, padding to four bytes, and the file's CRC. */
static void
read_debug_link(const struct reader *reader)
{
	const struct mon_bytes link =
	    pe_section_named(&reader->pe, ".gnu_debuglink");

	if (link.size <= sizeof(uint32_t))
		return;
	reader->object->debug_link =
	    (char *)copy_names(reader->arena, link.data, link.size).data;
	reader->object->debug_link_crc =
	    mon_pe_number(link.data + link.size - sizeof(uint32_t), 4);
}

static bool
read_tables(struct reader *reader)
{
	const struct mon_pe *pe = &reader->pe;
	const struct mon_pe_span functions = mon_pe_table(pe, MON_PE_FUNCTIONS);

	if (pe->machine == AMD64)
		reader->functions = mon_pe_from(pe, functions.address);
	if (reader->functions.size > functions.size)
		reader->functions.size = functions.size;
	if (!read_strings(reader))
		return false;
	read_identity(reader);
	list_extents(reader);
	read_debug_link(reader);
	reader->object->has_debug_info =
	    pe_section_named(pe, ".debug_info").size > 0;
	reader->object->is_stripped =
	    pe->symbols_at == 0 || pe->symbol_count == 0;
	return reader->object->is_stripped ? read_exports(reader) :
					     read_symbols(reader);
}

bool
parse_pe(const char *path, struct mon_bytes contents, struct arena *arena,
    struct object *object, struct refusal *why)
{
	struct reader reader = {.object = object, .arena = arena};
	const enum mon_status status = mon_pe_open(contents, &reader.pe);

	*object = (struct object){.path = path, .debug_path = path};
	if (status == MON_ABSENT)
		return refuse(why, "%s: not a PE file", path);
	object->is_binary = true;
	if (status == MON_OK && read_tables(&reader))
		return true;
	free(object->symbols);
	object->symbols = NULL;
	return refuse(why,
	    "%s: the PE file is cut short or damaged; copy or link it "
	    "again",
	    path);
}
