#include "format/elf.h"

#include <string.h>

enum {
	MAGIC_SIZE = sizeof(MON_ELF_MAGIC) - 1,
	EI_CLASS = 4,
	EI_DATA = 5,
	SHF_EXECINSTR = 4,
	SHF_COMPRESSED = 0x800,
	NOTE_HEADER_SIZE = 12,
	NT_GNU_BUILD_ID = 3,
	ELFCOMPRESS_ZLIB = 1
};

/* The sizes of records in a 32-bit file and in a 64-bit one. */
static const size_t HEADER_SIZE[] = {52, 64}, SEGMENT_SIZE[] = {32, 56},
		    SECTION_SIZE[] = {40, 64}, SYMBOL_SIZE[] = {16, 24},
		    COMPRESSION_SIZE[] = {12, 24}, WORD_SIZE[] = {4, 8};

/* A field, by its offset in a 32-bit record and in a 64-bit one. */
static inline uint64_t
field(const struct mon_elf *elf, const uint8_t *record, size_t at32,
    size_t at64, size_t size)
{
	return mon_load(
	    record + (elf->is_wide ? at64 : at32), size, elf->big_endian);
}

/* The same for a field that is as wide as an address. */
static inline uint64_t
word(const struct mon_elf *elf, const uint8_t *record, size_t at32, size_t at64)
{
	return field(elf, record, at32, at64, WORD_SIZE[elf->is_wide]);
}

static const uint8_t *
record_at(struct mon_bytes table, size_t index, size_t size)
{
	return index < table.size / size ? table.data + index * size : NULL;
}

struct mon_bytes
mon_elf_mapped(void *file, uint64_t offset, uint64_t size)
{
	return (struct mon_bytes){(uint8_t *)file + offset, (size_t)size};
}

bool
mon_elf_header(struct mon_bytes start, struct mon_elf *elf)
{
	const uint8_t *at = start.data;

	if (start.size <= EI_DATA ||
	    memcmp(at, MON_ELF_MAGIC, MAGIC_SIZE) != 0 ||
	    at[EI_CLASS] - 1U > 1 || at[EI_DATA] - 1U > 1)
		return false;
	*elf = (struct mon_elf){
	    .is_wide = at[EI_CLASS] == 2, .big_endian = at[EI_DATA] == 2};
	if (start.size < HEADER_SIZE[elf->is_wide])
		return false;
	elf->type = (uint16_t)field(elf, at, 16, 16, 2);
	elf->machine = (uint16_t)field(elf, at, 18, 18, 2);
	elf->segments_at = word(elf, at, 28, 32);
	elf->segment_count = (uint16_t)field(elf, at, 44, 56, 2);
	elf->segments_size = elf->segment_count * SEGMENT_SIZE[elf->is_wide];
	return true;
}

/* A count or an index too large for the header is in the first section's. */
static enum mon_status
open_sections(mon_elf_source *source, void *file, const uint8_t *header,
    struct mon_elf *elf)
{
	const size_t size = SECTION_SIZE[elf->is_wide];
	const uint64_t offset = word(elf, header, 32, 40);
	const size_t names = (size_t)field(elf, header, 50, 62, 2);
	uint64_t count = field(elf, header, 48, 60, 2);
	struct mon_elf_section section;

	if (offset == 0)
		return MON_OK;
	if (count == 0) {
		elf->sections = source(file, offset, size);
		if (!mon_elf_section(elf, 0, &section))
			return MON_CUT;
		count = (uint32_t)section.size;
	}
	if ((elf->sections = source(file, offset, count * size)).data == NULL)
		return MON_CUT;
	elf->section_count = (size_t)count;
	if (names == 0 || !mon_elf_section(elf, 0, &section))
		return MON_OK;
	if (!mon_elf_section(
		elf, names == MON_SHN_XINDEX ? section.link : names, &section))
		return MON_DAMAGED;
	elf->section_names = source(file, section.offset, section.size);
	return elf->section_names.data != NULL ? MON_OK : MON_CUT;
}

enum mon_status
mon_elf_open(mon_elf_source *source, void *file, struct mon_elf *elf)
{
	struct mon_bytes start = source(file, 0, MAGIC_SIZE);

	if (start.data == NULL ||
	    memcmp(start.data, MON_ELF_MAGIC, MAGIC_SIZE) != 0)
		return MON_ABSENT;
	for (size_t i = 0; i < sizeof(HEADER_SIZE) / sizeof(*HEADER_SIZE); i++)
		if (mon_elf_header(
			start = source(file, 0, HEADER_SIZE[i]), elf))
			return open_sections(source, file, start.data, elf);
	return MON_DAMAGED;
}

bool
mon_elf_section(
    const struct mon_elf *elf, size_t index, struct mon_elf_section *section)
{
	const uint8_t *at =
	    record_at(elf->sections, index, SECTION_SIZE[elf->is_wide]);
	const struct mon_bytes names = elf->section_names;
	uint64_t name;

	if (at == NULL)
		return false;
	name = field(elf, at, 0, 0, 4);
	section->name = name < names.size ? (char *)names.data + name : "";
	section->type = (uint32_t)field(elf, at, 4, 4, 4);
	section->flags = word(elf, at, 8, 8);
	section->is_code = (section->flags & SHF_EXECINSTR) != 0;
	section->is_compressed = (section->flags & SHF_COMPRESSED) != 0;
	section->address = word(elf, at, 12, 16);
	section->offset = word(elf, at, 16, 24);
	section->size = word(elf, at, 20, 32);
	section->link = (uint32_t)field(elf, at, 24, 40, 4);
	section->info = (uint32_t)field(elf, at, 28, 44, 4);
	section->alignment = word(elf, at, 32, 48);
	section->entry_size = word(elf, at, 36, 56);
	return true;
}

bool
mon_elf_segment(const struct mon_elf *elf, struct mon_bytes table, size_t index,
    struct mon_elf_segment *segment)
{
	const uint8_t *at = record_at(table, index, SEGMENT_SIZE[elf->is_wide]);

	if (at == NULL)
		return false;
	segment->type = (uint32_t)field(elf, at, 0, 0, 4);
	segment->flags = (uint32_t)field(elf, at, 24, 4, 4);
	segment->offset = word(elf, at, 4, 8);
	segment->address = word(elf, at, 8, 16);
	segment->file_size = word(elf, at, 16, 32);
	segment->memory_size = word(elf, at, 20, 40);
	segment->alignment = word(elf, at, 28, 48);
	return true;
}

bool
mon_elf_symbol(const struct mon_elf *elf, struct mon_bytes table,
    struct mon_bytes names, size_t index, struct mon_elf_symbol *symbol)
{
	const uint8_t *at = record_at(table, index, SYMBOL_SIZE[elf->is_wide]);
	uint64_t name;

	if (at == NULL)
		return false;
	name = field(elf, at, 0, 0, 4);
	symbol->name = name < names.size ? (char *)names.data + name : NULL;
	symbol->address = word(elf, at, 4, 8);
	symbol->size = word(elf, at, 8, 16);
	symbol->type = (uint8_t)(field(elf, at, 12, 4, 1) & 0xf);
	symbol->binding = (uint8_t)(field(elf, at, 12, 4, 1) >> 4);
	symbol->section = (uint16_t)field(elf, at, 14, 6, 2);
	return true;
}

bool
mon_elf_relocation(const struct mon_elf *elf, struct mon_bytes table,
    bool has_addends, size_t index, struct mon_elf_relocation *relocation)
{
	const uint8_t *at = record_at(
	    table, index, WORD_SIZE[elf->is_wide] * (has_addends ? 3 : 2));

	if (at == NULL)
		return false;
	relocation->address = word(elf, at, 0, 0);
	relocation->symbol =
	    (uint32_t)(word(elf, at, 4, 8) >> (elf->is_wide ? 32 : 8));
	relocation->addend = has_addends ? word(elf, at, 8, 16) : 0;
	return true;
}

struct mon_bytes
mon_elf_zlib_stream(
    const struct mon_elf *elf, struct mon_bytes section, uint64_t *size)
{
	const size_t skip = COMPRESSION_SIZE[elf->is_wide];

	if (section.size <= skip)
		return (struct mon_bytes){0};
	*size = word(elf, section.data, 4, 8);
	if (field(elf, section.data, 0, 0, 4) != ELFCOMPRESS_ZLIB)
		return (struct mon_bytes){0};
	return (struct mon_bytes){section.data + skip, section.size - skip};
}

struct mon_bytes
mon_elf_build_id(struct mon_bytes notes, uint64_t alignment, bool big_endian)
{
	const uint64_t mask = alignment == 8 ? 7 : 3;
	struct mon_bytes id = {0};

	for (uint64_t at = 0; at + NOTE_HEADER_SIZE <= notes.size;) {
		const uint8_t *note = notes.data + at;
		const uint64_t name_size = mon_load(note, 4, big_endian);
		const uint64_t size = mon_load(note + 4, 4, big_endian);

		at = (at + NOTE_HEADER_SIZE + name_size + mask) & ~mask;
		if (at + size > notes.size)
			break;
		if (mon_load(note + 8, 4, big_endian) == NT_GNU_BUILD_ID &&
		    name_size == sizeof("GNU") &&
		    memcmp(note + NOTE_HEADER_SIZE, "GNU", sizeof("GNU")) == 0)
			id = (struct mon_bytes){notes.data + at, (size_t)size};
		at = (at + size + mask) & ~mask;
	}
	return id;
}
