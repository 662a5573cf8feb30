/*
 * Reads the ids and symbols of an ELF file of either width and byte order.
 * Only the tables that are needed are read, and each is checked against the
 * size of the file.
 */
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "symbols/symbols.h"
#include "system/system.h"

enum {
	EI_CLASS = 4,
	EI_DATA = 5,
	ET_EXEC = 2,
	ET_DYN = 3,
	EM_ARM = 40,
	PT_LOAD = 1,
	PF_X = 1,
	SHT_SYMTAB = 2,
	SHT_NOTE = 7,
	SHT_DYNSYM = 11,
	SHF_EXECINSTR = 4,
	SHN_LORESERVE = 0xff00,
	SHN_XINDEX = 0xffff,
	STT_NOTYPE = 0,
	STT_FUNC = 2,
	STT_FILE = 4,
	STT_GNU_IFUNC = 10,
	STB_LOCAL = 0,
	STB_WEAK = 2,
	NT_GNU_BUILD_ID = 3,
	NOTE_HEADER_SIZE = 12,
	MOST_NOTE_BYTES = 65536 /* searched in all for a build id */
};

/* Where a field lies in its record: [0] for 32-bit files, [1] for 64-bit. */
struct field {
	uint8_t at[2], size[2];
};

static const struct field E_TYPE = {{16, 16}, {2, 2}},
			  E_MACHINE = {{18, 18}, {2, 2}},
			  E_PHOFF = {{28, 32}, {4, 8}},
			  E_SHOFF = {{32, 40}, {4, 8}},
			  E_PHNUM = {{44, 56}, {2, 2}},
			  E_SHNUM = {{48, 60}, {2, 2}},
			  E_SHSTRNDX = {{50, 62}, {2, 2}};
static const struct field P_TYPE = {{0, 0}, {4, 4}},
			  P_FLAGS = {{24, 4}, {4, 4}},
			  P_OFFSET = {{4, 8}, {4, 8}},
			  P_VADDR = {{8, 16}, {4, 8}},
			  P_FILESZ = {{16, 32}, {4, 8}},
			  P_MEMSZ = {{20, 40}, {4, 8}};
static const struct field SH_NAME = {{0, 0}, {4, 4}},
			  SH_TYPE = {{4, 4}, {4, 4}},
			  SH_FLAGS = {{8, 8}, {4, 8}},
			  SH_ADDR = {{12, 16}, {4, 8}},
			  SH_OFFSET = {{16, 24}, {4, 8}},
			  SH_SIZE = {{20, 32}, {4, 8}},
			  SH_LINK = {{24, 40}, {4, 4}},
			  SH_ADDRALIGN = {{32, 48}, {4, 8}};
static const struct field ST_NAME = {{0, 0}, {4, 4}},
			  ST_VALUE = {{4, 8}, {4, 8}},
			  ST_SIZE = {{8, 16}, {4, 8}},
			  ST_INFO = {{12, 4}, {1, 1}},
			  ST_SHNDX = {{14, 6}, {2, 2}};
static const struct field WORD = {{0, 0}, {4, 4}};

static const size_t HEADER_SIZE[] = {52, 64}, SEGMENT_SIZE[] = {32, 56},
		    SECTION_SIZE[] = {40, 64}, SYMBOL_SIZE[] = {16, 24};

struct elf {
	FILE *file;
	uint64_t size;
	bool wide, big_endian;
	const uint8_t *header, *sections;
	size_t section_count;
	struct object *object;
	struct arena *names;
	struct arena scratch;
};

static inline uint64_t
get(const struct elf *elf, const uint8_t *record, struct field field)
{
	return mon_load(record + field.at[elf->wide], field.size[elf->wide],
	    elf->big_endian);
}

static bool
refuse_damage(const struct elf *elf)
{
	return refuse("%s: the ELF file is cut short or damaged; copy or link "
		      "it again",
	    elf->object->path);
}

/* A NUL follows the bytes.  NULL if it refuses. */
static uint8_t *
read_part(struct elf *elf, uint64_t offset, uint64_t size, struct arena *arena)
{
	uint8_t *part;

	if (offset > elf->size || size > elf->size - offset) {
		refuse_damage(elf);
		return NULL;
	}
	if (size > SYMBOLS_LIMIT) {
		set_refusal(
		    "%s: has a table larger than prof's limit of %zu MiB",
		    elf->object->path, SYMBOLS_LIMIT / MEBIBYTE);
		return NULL;
	}
	part = arena_allocate(arena, (size_t)size + 1, 1);
	if (seek_to(elf->file, offset) &&
	    fread(part, 1, (size_t)size, elf->file) == size)
		return part;
	refuse_damage(elf);
	return NULL;
}

static const uint8_t *
section_at(const struct elf *elf, uint64_t index)
{
	return index < elf->section_count ?
	    elf->sections + index * SECTION_SIZE[elf->wide] :
	    NULL;
}

/* Gives no data if it refuses, as it does for a NULL section. */
static struct mon_bytes
read_section(struct elf *elf, const uint8_t *section, struct arena *arena)
{
	uint64_t size;

	if (section == NULL) {
		refuse_damage(elf);
		return (struct mon_bytes){0};
	}
	size = get(elf, section, SH_SIZE);
	return (struct mon_bytes){
	    read_part(elf, get(elf, section, SH_OFFSET), size, arena),
	    (size_t)size};
}

static const uint8_t *
section_of_type(const struct elf *elf, uint64_t type)
{
	for (size_t i = 0; i < elf->section_count; i++)
		if (get(elf, section_at(elf, i), SH_TYPE) == type)
			return section_at(elf, i);
	return NULL;
}

static bool
read_section_table(struct elf *elf)
{
	const uint64_t offset = get(elf, elf->header, E_SHOFF);
	const size_t size = SECTION_SIZE[elf->wide];
	uint64_t count = get(elf, elf->header, E_SHNUM);

	if (offset == 0)
		return true;
	if (count == 0) { /* too many for the header */
		const uint8_t *first =
		    read_part(elf, offset, size, &elf->scratch);

		if (first == NULL)
			return false;
		count = (uint32_t)get(elf, first, SH_SIZE);
	}
	elf->sections = read_part(elf, offset, count * size, &elf->scratch);
	elf->section_count = (size_t)count;
	return elf->sections != NULL;
}

static uint64_t
round_up(uint64_t size, uint64_t alignment)
{
	return (size + alignment - 1) / alignment * alignment;
}

static void
find_build_id(struct elf *elf, struct mon_bytes notes, uint64_t alignment)
{
	struct object *object = elf->object;

	for (uint64_t at = 0; at + NOTE_HEADER_SIZE <= notes.size;) {
		const uint8_t *note = notes.data + at;
		uint64_t name_size = get(elf, note, WORD);
		uint64_t size = get(elf, note + 4, WORD);

		at = round_up(at + NOTE_HEADER_SIZE + name_size, alignment);
		if (at + size > notes.size)
			return;
		if (get(elf, note + 8, WORD) == NT_GNU_BUILD_ID &&
		    name_size == sizeof("GNU") &&
		    memcmp(note + NOTE_HEADER_SIZE, "GNU", sizeof("GNU")) ==
			0) {
			object->build_id_size =
			    size < MON_ID_MAX ? (size_t)size : MON_ID_MAX;
			memcpy(object->build_id, notes.data + at,
			    object->build_id_size);
		}
		at = round_up(at + size, alignment);
	}
}

/* From sections, since a separate debug file's segments describe nothing. */
static bool
read_build_id(struct elf *elf)
{
	uint64_t budget = MOST_NOTE_BYTES;

	for (size_t i = 0; i < elf->section_count; i++) {
		const uint8_t *section = section_at(elf, i);
		uint64_t size = get(elf, section, SH_SIZE);
		struct mon_bytes notes;

		if (get(elf, section, SH_TYPE) != SHT_NOTE || size == 0 ||
		    size > budget)
			continue;
		budget -= size;
		notes = read_section(elf, section, &elf->scratch);
		if (notes.data == NULL)
			return false;
		find_build_id(
		    elf, notes, get(elf, section, SH_ADDRALIGN) == 8 ? 8 : 4);
	}
	return true;
}

static bool
read_code_id(struct elf *elf, const uint8_t *segment)
{
	const uint64_t size = get(elf, segment, P_FILESZ);
	struct arena memory = {0};
	const uint8_t *code =
	    read_part(elf, get(elf, segment, P_OFFSET), size, &memory);

	if (code != NULL)
		mon_code_id(code, (size_t)size, elf->object->code_id);
	arena_free(&memory);
	return code != NULL;
}

static bool
read_segments(struct elf *elf)
{
	const size_t count = (size_t)get(elf, elf->header, E_PHNUM);
	const size_t size = SEGMENT_SIZE[elf->wide];
	const uint8_t *segments = read_part(
	    elf, get(elf, elf->header, E_PHOFF), count * size, &elf->scratch);
	struct object *object = elf->object;
	const uint8_t *first = NULL;

	if (segments == NULL)
		return false;
	for (size_t i = 0; i < count; i++) {
		const uint8_t *segment = segments + i * size;
		const uint64_t address = get(elf, segment, P_VADDR);

		if (get(elf, segment, P_TYPE) != PT_LOAD ||
		    (get(elf, segment, P_FLAGS) & PF_X) == 0)
			continue;
		if (first == NULL) {
			first = segment;
			object->code_low = address;
		}
		object->code_high =
		    mon_saturating_add(address, get(elf, segment, P_MEMSZ));
	}
	return first == NULL || object->build_id_size > 0 ||
	    read_code_id(elf, first);
}

/* The section holds a name, padding to four bytes, and the file's CRC. */
static bool
read_debug_link(struct elf *elf)
{
	uint64_t index = get(elf, elf->header, E_SHSTRNDX);
	struct mon_bytes names, link = {0};

	if (elf->section_count == 0 || index == 0)
		return true;
	if (index == SHN_XINDEX)
		index = get(elf, elf->sections, SH_LINK);
	names = read_section(elf, section_at(elf, index), &elf->scratch);
	for (size_t i = 0; names.data != NULL && i < elf->section_count; i++) {
		uint64_t name = get(elf, section_at(elf, i), SH_NAME);

		if (name >= names.size ||
		    strcmp((char *)names.data + name, ".gnu_debuglink") != 0)
			continue;
		link = read_section(elf, section_at(elf, i), elf->names);
		if (link.data == NULL)
			return false;
		break;
	}
	if (link.size > sizeof(uint32_t)) {
		elf->object->debug_link = (char *)link.data;
		elf->object->debug_link_crc = (uint32_t)get(
		    elf, link.data + link.size - sizeof(uint32_t), WORD);
	}
	return names.data != NULL;
}

static void
take_symbol(
    struct elf *elf, const uint8_t *entry, const char *name, const char *file)
{
	const uint64_t index = get(elf, entry, ST_SHNDX);
	const uint64_t info = get(elf, entry, ST_INFO), type = info & 0xf;
	const uint8_t *section =
	    index < SHN_LORESERVE ? section_at(elf, index) : NULL;
	struct symbol symbol = {.name = name,
	    .address = get(elf, entry, ST_VALUE),
	    .size = get(elf, entry, ST_SIZE),
	    .binding = GLOBAL,
	    .is_label = type == STT_NOTYPE};
	uint64_t start;

	if (section == NULL ||
	    (get(elf, section, SH_FLAGS) & SHF_EXECINSTR) == 0 ||
	    (type != STT_NOTYPE && type != STT_FUNC && type != STT_GNU_IFUNC))
		return;
	if (get(elf, elf->header, E_MACHINE) == EM_ARM)
		symbol.address &= ~UINT64_C(1); /* the mark of Thumb code */
	if (info >> 4 == STB_WEAK)
		symbol.binding = WEAK;
	if (info >> 4 == STB_LOCAL) {
		symbol.binding = LOCAL;
		symbol.file = file;
	}
	start = get(elf, section, SH_ADDR);
	symbol.limit = mon_saturating_add(start, get(elf, section, SH_SIZE));
	if (start <= symbol.address && symbol.address < symbol.limit)
		add_symbol(elf->object, symbol);
}

static struct mon_bytes
read_names(struct elf *elf, const uint8_t *table, struct arena *arena)
{
	return read_section(
	    elf, section_at(elf, get(elf, table, SH_LINK)), arena);
}

static bool
read_symbols(struct elf *elf, const uint8_t *table)
{
	const size_t size = SYMBOL_SIZE[elf->wide];
	struct mon_bytes entries = read_section(elf, table, &elf->scratch),
			 names;
	const char *file = NULL;

	if (entries.data == NULL)
		return false;
	names = read_names(elf, table, elf->names);
	if (names.data == NULL)
		return false;
	for (size_t i = 0; i < names.size; i++)
		if (names.data[i] == '@') /* a version follows */
			names.data[i] = '\0';
	for (size_t at = size; at + size <= entries.size; at += size) {
		const uint8_t *entry = entries.data + at;
		const uint64_t offset = get(elf, entry, ST_NAME);
		const char *name;

		if (offset >= names.size)
			return refuse_damage(elf);
		name = (char *)names.data + offset;
		note_name(elf->object, name);
		if ((get(elf, entry, ST_INFO) & 0xf) == STT_FILE)
			file = *name == '\0' ? NULL : name;
		else
			take_symbol(elf, entry, name, file);
	}
	return true;
}

/* The libraries that are needed are named among the dynamic symbols. */
static bool
look_for_libmon(struct elf *elf, const uint8_t *table)
{
	struct mon_bytes names = read_names(elf, table, &elf->scratch);

	for (size_t at = 0; names.data != NULL && at < names.size;
	     at += strlen((char *)names.data + at) + 1)
		if (strstr((char *)names.data + at, "libmon.so") != NULL)
			elf->object->traits |= HAS_LIBMON;
	return names.data != NULL;
}

static bool
read_tables(struct elf *elf)
{
	const uint8_t *all, *exported;
	uint64_t type;

	elf->header = read_part(elf, 0, HEADER_SIZE[elf->wide], &elf->scratch);
	if (elf->header == NULL)
		return false;
	type = get(elf, elf->header, E_TYPE);
	if (type != ET_EXEC && type != ET_DYN)
		return refuse("%s: not a linked program or library; name the "
			      "program that ran",
		    elf->object->path);
	if (!read_section_table(elf) || !read_build_id(elf) ||
	    !read_segments(elf) || !read_debug_link(elf))
		return false;
	all = section_of_type(elf, SHT_SYMTAB);
	exported = section_of_type(elf, SHT_DYNSYM);
	elf->object->is_stripped = all == NULL;
	if (exported != NULL && !look_for_libmon(elf, exported))
		return false;
	return (all == NULL && exported == NULL) ||
	    read_symbols(elf, all != NULL ? all : exported);
}

bool
read_elf(FILE *file, uint64_t size, const char *path, struct arena *arena,
    struct object *object)
{
	struct elf elf = {
	    .file = file, .size = size, .object = object, .names = arena};
	uint8_t ident[EI_DATA + 1] = {0};
	bool read;

	*object = (struct object){.path = path, .debug_path = path};
	if (fread(ident, 1, sizeof(ident), file) < EI_CLASS ||
	    memcmp(ident, "\177ELF", EI_CLASS) != 0)
		return refuse("%s: not an ELF file", path);
	object->is_elf = true;
	if (ident[EI_CLASS] - 1U > 1 || ident[EI_DATA] - 1U > 1)
		return refuse_damage(&elf);
	elf.wide = ident[EI_CLASS] == 2;
	elf.big_endian = ident[EI_DATA] == 2;
	object->layout = layout_of(elf.wide ? 8 : 4, elf.big_endian);
	read = read_tables(&elf);
	arena_free(&elf.scratch);
	if (!read) {
		free(object->symbols);
		object->symbols = NULL;
	}
	return read;
}
