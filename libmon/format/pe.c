#include <string.h>

#include "format/pe.h"

/* Offsets of fields, and the sizes of their records. */
enum {
	DOS_HEADER_AT = 60,
	DOS_SIZE = 64,

	HEADER_MACHINE = 4,
	HEADER_SECTION_COUNT = 6,
	HEADER_SYMBOLS_AT = 12,
	HEADER_SYMBOL_COUNT = 16,
	HEADER_OPTIONAL_SIZE = 20,
	HEADER_SIZE = 24,

	OPTIONAL_WIDE_BASE = 24,
	OPTIONAL_BASE = 28,
	OPTIONAL_LOADED_SIZE = 56,
	OPTIONAL_TABLES = 96,
	OPTIONAL_WIDE_TABLES = 112,
	TABLE_SIZE = 8,

	SECTION_LOADED_SIZE = 8,
	SECTION_ADDRESS = 12,
	SECTION_STORED_SIZE = 16,
	SECTION_OFFSET = 20,
	SECTION_FLAGS = 36,
	SECTION_SIZE = 40,

	DEBUG_TYPE = 12,
	DEBUG_DATA_SIZE = 16,
	DEBUG_OFFSET = 24,
	DEBUG_SIZE = 28
};

enum {
	NARROW_MAGIC = 0x10b,
	WIDE_MAGIC = 0x20b,
	EXECUTABLE = 0x20000000,
	CODEVIEW = 2,
	BUILD_ID_SIZE = 16,
	MOST_SECTIONS = 1024 /* which bounds the time that a lookup takes */
};

uint8_t *
mon_pe_part(const struct mon_pe *pe, uint64_t offset, uint64_t size)
{
	if (offset > pe->file.size || size > pe->file.size - offset)
		return NULL;
	return pe->file.data + offset;
}

static bool
read_optional_header(struct mon_pe *pe, const uint8_t *header, size_t size)
{
	const uint32_t magic = size < 2 ? 0 : mon_pe_number(header, 2);
	const size_t tables_at =
	    magic == WIDE_MAGIC ? OPTIONAL_WIDE_TABLES : OPTIONAL_TABLES;

	if ((magic != NARROW_MAGIC && magic != WIDE_MAGIC) || size < tables_at)
		return false;
	pe->is_wide = magic == WIDE_MAGIC;
	pe->base = pe->is_wide ?
	    mon_load(header + OPTIONAL_WIDE_BASE, 8, false) :
	    mon_pe_number(header + OPTIONAL_BASE, 4);
	pe->loaded_size = mon_pe_number(header + OPTIONAL_LOADED_SIZE, 4);
	pe->tables = header + tables_at;
	pe->table_count = mon_pe_number(pe->tables - 4, 4);
	/* Adding an address and a size to the base must not wrap. */
	return pe->table_count <= (size - tables_at) / TABLE_SIZE &&
	    pe->base < UINT64_MAX - 2 * (uint64_t)UINT32_MAX;
}

enum mon_status
mon_pe_open(struct mon_bytes file, struct mon_pe *pe)
{
	const uint8_t *header;
	uint64_t at;
	size_t optional_size;

	*pe = (struct mon_pe){.file = file};
	if (file.size < 2 || memcmp(file.data, "MZ", 2) != 0)
		return MON_ABSENT;
	if (file.size < DOS_SIZE)
		return MON_CUT;
	at = mon_pe_number(file.data + DOS_HEADER_AT, 4);
	if ((header = mon_pe_part(pe, at, HEADER_SIZE)) == NULL)
		return MON_CUT;
	optional_size = mon_pe_number(header + HEADER_OPTIONAL_SIZE, 2);
	if (memcmp(header, "PE\0", 4) != 0 || optional_size == 0)
		return MON_ABSENT;
	pe->machine = (uint16_t)mon_pe_number(header + HEADER_MACHINE, 2);
	pe->section_count = mon_pe_number(header + HEADER_SECTION_COUNT, 2);
	pe->symbols_at = mon_pe_number(header + HEADER_SYMBOLS_AT, 4);
	pe->symbol_count = mon_pe_number(header + HEADER_SYMBOL_COUNT, 4);
	pe->sections = mon_pe_part(pe, at + HEADER_SIZE + optional_size,
	    (uint64_t)pe->section_count * SECTION_SIZE);
	if (pe->sections == NULL)
		return MON_CUT;
	if (pe->section_count > MOST_SECTIONS ||
	    !read_optional_header(pe, header + HEADER_SIZE, optional_size))
		return MON_DAMAGED;
	return MON_OK;
}

struct mon_pe_section
mon_pe_section(const struct mon_pe *pe, uint32_t index)
{
	const uint8_t *record = pe->sections + (size_t)index * SECTION_SIZE;
	uint32_t stored = mon_pe_number(record + SECTION_STORED_SIZE, 4);
	struct mon_pe_section section = {.name = record,
	    .span = {mon_pe_number(record + SECTION_ADDRESS, 4),
		mon_pe_number(record + SECTION_LOADED_SIZE, 4)},
	    .is_code =
		(mon_pe_number(record + SECTION_FLAGS, 4) & EXECUTABLE) != 0};

	if (section.span.size == 0)
		section.span.size = stored;
	if (stored > section.span.size) /* the rest is padding */
		stored = section.span.size;
	section.stored.data =
	    mon_pe_part(pe, mon_pe_number(record + SECTION_OFFSET, 4), stored);
	section.stored.size = section.stored.data != NULL ? stored : 0;
	return section;
}

struct mon_pe_span
mon_pe_table(const struct mon_pe *pe, enum mon_pe_table table)
{
	const uint8_t *record;

	if ((uint32_t)table >= pe->table_count)
		return (struct mon_pe_span){0};
	record = pe->tables + (size_t)table * TABLE_SIZE;
	return (struct mon_pe_span){
	    mon_pe_number(record, 4), mon_pe_number(record + 4, 4)};
}

struct mon_bytes
mon_pe_from(const struct mon_pe *pe, uint32_t address)
{
	for (uint32_t i = 0; i < pe->section_count; i++) {
		const struct mon_pe_section section = mon_pe_section(pe, i);
		const uint32_t at = address - section.span.address;

		if (address >= section.span.address && at < section.stored.size)
			return (struct mon_bytes){
			    section.stored.data + at, section.stored.size - at};
	}
	return (struct mon_bytes){0};
}

void
mon_pe_find_code(const struct mon_pe *pe, struct mon_image *image)
{
	image->low = image->high = 0;
	for (uint32_t i = 0; i < pe->section_count; i++) {
		const struct mon_pe_section section = mon_pe_section(pe, i);
		const uint64_t low = pe->base + section.span.address;

		if (!section.is_code || section.span.size == 0)
			continue;
		if (image->high == 0 || low < image->low)
			image->low = low;
		if (low + section.span.size > image->high)
			image->high = low + section.span.size;
	}
}

/* The build id is the signature by which a debugger finds the PDB file. */
static const uint8_t *
find_build_id(const struct mon_pe *pe)
{
	const struct mon_pe_span table = mon_pe_table(pe, MON_PE_DEBUG);
	const struct mon_bytes records = mon_pe_from(pe, table.address);

	for (size_t at = 0;
	     at + DEBUG_SIZE <= records.size && at + DEBUG_SIZE <= table.size;
	     at += DEBUG_SIZE) {
		const uint8_t *record = records.data + at;
		const uint32_t size =
		    mon_pe_number(record + DEBUG_DATA_SIZE, 4);
		const uint8_t *data = mon_pe_part(
		    pe, mon_pe_number(record + DEBUG_OFFSET, 4), size);

		if (mon_pe_number(record + DEBUG_TYPE, 4) == CODEVIEW &&
		    data != NULL && size >= 4 + BUILD_ID_SIZE &&
		    memcmp(data, "RSDS", 4) == 0)
			return data + 4;
	}
	return NULL;
}

void
mon_pe_identify(const struct mon_pe *pe, struct mon_image *image)
{
	const uint8_t *build_id = find_build_id(pe);

	if (build_id != NULL) {
		image->id_size = BUILD_ID_SIZE;
		memcpy(image->id, build_id, BUILD_ID_SIZE);
		return;
	}
	for (uint32_t i = 0; i < pe->section_count; i++) {
		const struct mon_pe_section section = mon_pe_section(pe, i);

		if (section.is_code && section.stored.size > 0) {
			image->flags |= MON_IMAGE_CODE_ID;
			image->id_size = MON_CODE_ID_SIZE;
			mon_code_id(section.stored.data, section.stored.size,
			    image->id);
			return;
		}
	}
}

const uint8_t *
mon_pe_function_after(struct mon_bytes functions, uint32_t address)
{
	size_t low = 0, high = functions.size / MON_PE_FUNCTION_SIZE;
	const uint8_t *found = NULL;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		const uint8_t *record =
		    functions.data + middle * MON_PE_FUNCTION_SIZE;

		if (mon_pe_number(record + MON_PE_FUNCTION_END, 4) > address) {
			found = record;
			high = middle;
		} else {
			low = middle + 1;
		}
	}
	return found;
}
