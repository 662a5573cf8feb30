/* The names of the code in an ELF file. */
#include <string.h>

#include "symbols/elf_file.h"

static const struct mon_elf_section *
section_of_type(const struct elf *elf, uint32_t type)
{
	for (size_t i = 0; i < elf->header.section_count; i++)
		if (elf->sections[i].type == type)
			return &elf->sections[i];
	return NULL;
}

/* False if the symbol is in no section of code. */
static bool
find_limit(const struct object *object, struct symbol *symbol)
{
	const struct extent *extent = extent_after(object, symbol->address);

	if (extent == NULL || extent->address > symbol->address)
		return false;
	symbol->limit = mon_saturating_add(extent->address, extent->size);
	return true;
}

/*
 * Whether a symbol is in code.  Its section number may be of no use: one over
 * 65,279 does not fit (SHN_XINDEX), and strip -R leaves those in .dynsym stale.
 * Then the section is found by the address.
 */
static bool
is_code(const struct elf *elf, size_t index, struct symbol *symbol)
{
	const struct mon_elf_section *section = elf_section_at(elf, index);
	uint64_t start = 0;

	if (index >= MON_SHN_LORESERVE)
		return index == MON_SHN_XINDEX &&
		    find_limit(elf->object, symbol);
	if (section != NULL) {
		start = section->address;
		symbol->limit = mon_saturating_add(start, section->size);
	}
	if (symbol->address < start || symbol->address >= symbol->limit)
		return !symbol->is_label && symbol->size > 0 &&
		    find_limit(elf->object, symbol);
	symbol->is_descriptor = section == elf->descriptors;
	return symbol->is_descriptor || section->is_code;
}

/*
 * An ifunc's symbol has its resolver's address.  It is added as a mere label,
 * so that the resolver's own name is preferred.
 */
static void
take_symbol(
    struct elf *elf, const struct mon_elf_symbol *entry, const char *file)
{
	const uint8_t type = entry->type;
	struct symbol symbol = {.name = entry->name,
	    .address = entry->address,
	    .size = entry->size,
	    .binding = GLOBAL,
	    .is_label = type != MON_STT_FUNC,
	    .is_ifunc = type == MON_STT_GNU_IFUNC};

	if (entry->section == MON_SHN_UNDEF ||
	    (type != MON_STT_NOTYPE && type != MON_STT_FUNC &&
		type != MON_STT_GNU_IFUNC))
		return;
	if (elf->object->machine == MACHINE_ARM)
		symbol.address &= ~UINT64_C(1); /* the mark of Thumb code */
	note_landmark(elf->object, symbol.name, symbol.address);
	if (!is_code(elf, entry->section, &symbol))
		return;
	if (entry->binding == MON_STB_WEAK)
		symbol.binding = WEAK;
	if (entry->binding == MON_STB_LOCAL) {
		symbol.binding = LOCAL;
		symbol.file = file;
	}
	if (elf->object->machine == MACHINE_PPC64)
		elf_rename_stub(elf, &symbol);
	add_symbol(elf->object, symbol);
}

static struct mon_bytes
read_names(
    struct elf *elf, const struct mon_elf_section *table, struct arena *arena)
{
	return elf_read_section(elf, elf_section_at(elf, table->link), arena);
}

static bool
read_symbols(struct elf *elf, const struct mon_elf_section *table)
{
	const struct mon_bytes entries =
	    elf_read_section(elf, table, &elf->scratch);
	struct mon_elf_symbol entry;
	struct mon_bytes names;
	const char *file = NULL;

	if (entries.data == NULL)
		return false;
	names = read_names(elf, table, elf->names);
	if (names.data == NULL)
		return false;
	for (size_t i = 0; i < names.size; i++)
		if (names.data[i] == '@') /* a version follows */
			names.data[i] = '\0';
	for (size_t i = 1;
	     mon_elf_symbol(&elf->header, entries, names, i, &entry); i++) {
		if (entry.name == NULL)
			return elf_refuse_damage(elf);
		note_name(elf->object, entry.name);
		if (entry.type == MON_STT_FILE)
			file = *entry.name == '\0' ? NULL : entry.name;
		else
			take_symbol(elf, &entry, file);
	}
	return true;
}

/* Looks for libmon.so among the dynamic strings, which DT_NEEDED points to. */
static bool
look_for_libmon(struct elf *elf, const struct mon_elf_section *table)
{
	struct mon_bytes names = read_names(elf, table, &elf->scratch);

	for (size_t at = 0; names.data != NULL && at < names.size;
	     at += strlen((char *)names.data + at) + 1)
		if (strstr((char *)names.data + at, "libmon.so") != NULL)
			elf->object->traits |= HAS_LIBMON;
	return names.data != NULL;
}

/*
 * In ppc64's ELFv1 ABI a function's symbol does not point to its code, but to a
 * descriptor in .opd, whose first word is the code's address.
 */
static bool
read_descriptors(struct elf *elf)
{
	struct object *object = elf->object;

	if (object->machine != MACHINE_PPC64 ||
	    (elf->descriptors = elf_section_named(elf, ".opd")) == NULL ||
	    elf->descriptors->type == MON_SHT_NOBITS)
		return true;
	object->descriptors_address = elf->descriptors->address;
	object->descriptors =
	    elf_read_section(elf, elf->descriptors, elf->names);
	return object->descriptors.data != NULL;
}

static bool
resolve_descriptor(const struct object *object, struct symbol *symbol)
{
	const struct mon_bytes table = object->descriptors;
	const uint64_t at = symbol->address - object->descriptors_address;

	if (at >= table.size || table.size - at < sizeof(uint64_t))
		return false;
	symbol->address = mon_load(
	    table.data + at, sizeof(uint64_t), object->layout->big_endian);
	symbol->is_descriptor = false;
	return find_limit(object, symbol);
}

void
resolve_descriptors(struct object *object)
{
	size_t kept = 0;

	if (object->machine != MACHINE_PPC64)
		return;
	for (size_t i = 0; i < object->symbol_count; i++)
		if (!object->symbols[i].is_descriptor ||
		    resolve_descriptor(object, &object->symbols[i]))
			object->symbols[kept++] = object->symbols[i];
	object->symbol_count = kept;
}

bool
elf_read_symbols(struct elf *elf)
{
	const struct mon_elf_section *all =
	    section_of_type(elf, MON_SHT_SYMTAB);
	const struct mon_elf_section *exported =
	    section_of_type(elf, MON_SHT_DYNSYM);

	elf->object->is_stripped = all == NULL;
	if (all == NULL)
		elf->object->mini_debug_info =
		    elf_read_optional(elf, ".gnu_debugdata");
	if (exported != NULL && !look_for_libmon(elf, exported))
		return false;
	if (!read_descriptors(elf))
		return false;
	return (all == NULL && exported == NULL) ||
	    read_symbols(elf, all != NULL ? all : exported);
}
