/* The names of the code in an ELF file. */
#include <string.h>

#include "symbols/elf_file.h"

enum {
	EM_ARM = 40,
	SHT_SYMTAB = 2,
	SHT_DYNSYM = 11,
	SHF_EXECINSTR = 4,
	SHN_LORESERVE = 0xff00,
	STT_NOTYPE = 0,
	STT_FUNC = 2,
	STT_FILE = 4,
	STT_GNU_IFUNC = 10,
	STB_LOCAL = 0,
	STB_WEAK = 2
};

static const size_t SYMBOL_SIZE[] = {16, 24};

static const uint8_t *
section_of_type(const struct elf *elf, uint64_t type)
{
	for (size_t i = 0; i < elf->section_count; i++)
		if (elf_get(elf, elf_section_at(elf, i), SH_TYPE) == type)
			return elf_section_at(elf, i);
	return NULL;
}

static void
take_symbol(
    struct elf *elf, const uint8_t *entry, const char *name, const char *file)
{
	const uint64_t index = elf_get(elf, entry, ST_SHNDX);
	const uint64_t info = elf_get(elf, entry, ST_INFO), type = info & 0xf;
	const uint8_t *section =
	    index < SHN_LORESERVE ? elf_section_at(elf, index) : NULL;
	struct symbol symbol = {.name = name,
	    .address = elf_get(elf, entry, ST_VALUE),
	    .size = elf_get(elf, entry, ST_SIZE),
	    .binding = GLOBAL,
	    .is_label = type == STT_NOTYPE};
	uint64_t start;

	if (section == NULL ||
	    (elf_get(elf, section, SH_FLAGS) & SHF_EXECINSTR) == 0 ||
	    (type != STT_NOTYPE && type != STT_FUNC && type != STT_GNU_IFUNC))
		return;
	if (elf_get(elf, elf->header, E_MACHINE) == EM_ARM)
		symbol.address &= ~UINT64_C(1); /* the mark of Thumb code */
	if (info >> 4 == STB_WEAK)
		symbol.binding = WEAK;
	if (info >> 4 == STB_LOCAL) {
		symbol.binding = LOCAL;
		symbol.file = file;
	}
	start = elf_get(elf, section, SH_ADDR);
	symbol.limit =
	    mon_saturating_add(start, elf_get(elf, section, SH_SIZE));
	if (start <= symbol.address && symbol.address < symbol.limit)
		add_symbol(elf->object, symbol);
}

static struct mon_bytes
read_names(struct elf *elf, const uint8_t *table, struct arena *arena)
{
	return elf_read_section(
	    elf, elf_section_at(elf, elf_get(elf, table, SH_LINK)), arena);
}

static bool
read_symbols(struct elf *elf, const uint8_t *table)
{
	const size_t size = SYMBOL_SIZE[elf->wide];
	struct mon_bytes entries = elf_read_section(elf, table, &elf->scratch),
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
		const uint64_t offset = elf_get(elf, entry, ST_NAME);
		const char *name;

		if (offset >= names.size)
			return elf_refuse_damage(elf);
		name = (char *)names.data + offset;
		note_name(elf->object, name);
		if ((elf_get(elf, entry, ST_INFO) & 0xf) == STT_FILE)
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

bool
elf_read_symbols(struct elf *elf)
{
	const uint8_t *all = section_of_type(elf, SHT_SYMTAB);
	const uint8_t *exported = section_of_type(elf, SHT_DYNSYM);

	elf->object->is_stripped = all == NULL;
	if (exported != NULL && !look_for_libmon(elf, exported))
		return false;
	return (all == NULL && exported == NULL) ||
	    read_symbols(elf, all != NULL ? all : exported);
}
