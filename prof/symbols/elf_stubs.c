/*
 * Names the entries of the PLT, which have no symbols.  Each jumps through a
 * slot, and the slot's relocation says which function is meant.
 */
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "format/pads.h"
#include "symbols/elf_file.h"
#include "symbols/machine_code.h"

enum {
	STUB_ALIGNMENT = 4,
	MOST_TABLES = 8 /* of relocations; linkers make two or three */
};

struct stub {
	struct symbol symbol; /* without a name until its relocation is met */
	uint64_t resolver;    /* for an ifunc of this file, or 0 */
	uint64_t pad;	      /* that counts its calls, or 0 */
};

struct finder {
	struct elf *elf;
	struct table slots; /* numbered as the stubs are */
	struct stub *stubs;
	const struct mon_elf_section *got; /* or NULL */
	struct mon_bytes symbols, names;   /* the dynamic ones */
};

/* GNU ld makes "0000001b.plt_call.f", and lld "__plt_f". */
void
elf_rename_stub(struct elf *elf, struct symbol *symbol)
{
	const char *name = strstr(symbol->name, ".plt_call.");

	if (name != NULL)
		name += strlen(".plt_call.");
	else if (strncmp(symbol->name, "__plt_", strlen("__plt_")) == 0)
		name = symbol->name + strlen("__plt_");
	else
		return;
	symbol->name = arena_printf(elf->names, "%s@plt", name);
	symbol->binding = GLOBAL;
	symbol->file = NULL;
	symbol->is_stub = true;
}

/* A pad ends in the jump that its entry had.  0 if it is no pad. */
static uint64_t
slot_of_pad(const struct elf *elf, uint64_t pad)
{
	uint8_t jump[MON_PAD_IMPORT_SIZE - MON_PAD_SIZE];

	if (!read_code(elf->object, elf->file, pad + MON_PAD_SIZE, jump,
		sizeof(jump)) ||
	    memcmp(jump, MON_PAD_IMPORT_CODE, strlen(MON_PAD_IMPORT_CODE)) != 0)
		return 0;
	return pad + MON_PAD_IMPORT_SIZE +
	    (uint64_t)(int32_t)mon_load(
		jump + strlen(MON_PAD_IMPORT_CODE), sizeof(int32_t), false);
}

/*
 * Finds the stubs in one section.  The rest of its code, which binds a function
 * on its first call, is named after the section, such as ".plt".
 */
static bool
find_stubs(struct finder *finder, const char *name)
{
	struct elf *elf = finder->elf;
	const struct mon_elf_section *section = elf_section_named(elf, name);
	struct symbol symbol = {.binding = GLOBAL, .is_stub = true};
	struct mon_bytes code;
	uint64_t start;

	if (section == NULL || !section->is_code ||
	    section->type != MON_SHT_PROGBITS)
		return true;
	if ((code = elf_read_section(elf, section, &elf->scratch)).data == NULL)
		return false;
	start = section->address;
	if (code.size == 0 || start + code.size < start)
		return true;
	symbol.limit = start + code.size;
	add_symbol(elf->object,
	    (struct symbol){.name = name,
		.address = start,
		.limit = symbol.limit,
		.binding = GLOBAL,
		.is_label = true,
		.is_stub = true});
	for (size_t at = 0; at < code.size; at += STUB_ALIGNMENT) {
		uint8_t bytes[LONGEST_STUB] = {0};
		uint64_t slot, pad;
		uint32_t number;

		memcpy(bytes, code.data + at,
		    code.size - at < LONGEST_STUB ? code.size - at :
						    LONGEST_STUB);
		symbol.address = start + at;
		pad = pad_of_stub(elf->object, bytes, symbol.address);
		slot = pad != 0 ?
		    slot_of_pad(elf, pad) :
		    slot_of_stub(elf->object, bytes, symbol.address,
			finder->got != NULL ? finder->got->address : 0);
		if (slot == 0 || !table_add(&finder->slots, &slot, &number))
			continue;
		finder->stubs =
		    make_room(finder->stubs, number, sizeof(*finder->stubs));
		finder->stubs[number] = (struct stub){symbol, 0, pad};
	}
	return true;
}

static bool
read_dynamic_symbols(
    struct finder *finder, const struct mon_elf_section *relocations)
{
	struct elf *elf = finder->elf;
	const struct mon_elf_section *table =
	    elf_section_at(elf, relocations->link);

	if (finder->symbols.data != NULL || table == NULL ||
	    table->type != MON_SHT_DYNSYM)
		return true;
	finder->symbols = elf_read_section(elf, table, &elf->scratch);
	finder->names = elf_read_section(
	    elf, elf_section_at(elf, table->link), &elf->scratch);
	return finder->symbols.data != NULL && finder->names.data != NULL;
}

static const char *
name_of_stub(const struct finder *finder, size_t index)
{
	struct mon_elf_symbol symbol;

	if (!mon_elf_symbol(&finder->elf->header, finder->symbols,
		finder->names, index, &symbol) ||
	    symbol.name == NULL)
		return NULL;
	return arena_printf(finder->elf->names, "%s@plt", symbol.name);
}

/* A REL relocation has no addend field: the addend is in the slot itself. */
static uint64_t
contents_of_slot(const struct finder *finder, uint64_t slot)
{
	struct elf *elf = finder->elf;
	struct mon_bytes word = {0};

	if (finder->got != NULL)
		word = elf_read_part(elf,
		    finder->got->offset + slot - finder->got->address,
		    elf->object->layout->word_size, &elf->scratch);
	return mon_load(word.data, word.size, elf->header.big_endian);
}

static bool
take_relocations(struct finder *finder, const struct mon_elf_section *section)
{
	struct elf *elf = finder->elf;
	const bool has_addends = section->type == MON_SHT_RELA;
	const struct mon_bytes table =
	    elf_read_section(elf, section, &elf->scratch);
	struct mon_elf_relocation entry;

	if (table.data == NULL || !read_dynamic_symbols(finder, section))
		return false;
	for (size_t i = 0;
	     mon_elf_relocation(&elf->header, table, has_addends, i, &entry);
	     i++) {
		struct stub *stub;
		uint32_t number;

		if (!table_find(&finder->slots, &entry.address, &number))
			continue;
		stub = &finder->stubs[number];
		if (stub->symbol.name != NULL || stub->resolver != 0)
			continue;
		if (entry.symbol != 0)
			stub->symbol.name = name_of_stub(finder, entry.symbol);
		else if (has_addends)
			stub->resolver = entry.addend;
		else
			stub->resolver =
			    contents_of_slot(finder, entry.address) &
			    ~UINT64_C(1);
	}
	return true;
}

static bool
take_all_relocations(struct finder *finder)
{
	struct elf *elf = finder->elf;
	size_t tables = 0;

	for (size_t i = 0;
	     i < elf->header.section_count && tables < MOST_TABLES; i++) {
		const struct mon_elf_section *section = &elf->sections[i];
		const uint32_t type = section->type;

		/* Those that --emit-relocs leaves are not loaded. */
		if ((type != MON_SHT_RELA && type != MON_SHT_REL) ||
		    section->address == 0)
			continue;
		tables++;
		if (!take_relocations(finder, section))
			return false;
	}
	return true;
}

/*
 * Names the stubs of this file's own ifuncs "f@plt". If f has target_clones,
 * which gcc marks with f.resolver, the stub is named just "f": under --timed
 * each clone reports the stub's address as its own, so the stub's row is f's.
 */
static void
name_ifuncs(const struct finder *finder)
{
	const struct object *object = finder->elf->object;
	struct table resolvers = {.width = 1};
	const char **names = allocate(finder->slots.count, sizeof(*names));
	bool *has_clones = allocate(finder->slots.count, sizeof(*has_clones));
	uint32_t number;

	for (size_t i = 0; i < finder->slots.count; i++)
		if (finder->stubs[i].resolver != 0)
			table_add(
			    &resolvers, &finder->stubs[i].resolver, &number);
	for (size_t i = 0; resolvers.count > 0 && i < object->symbol_count;
	     i++) {
		const struct symbol *symbol = &object->symbols[i];

		if (!table_find(&resolvers, &symbol->address, &number))
			continue;
		has_clones[number] |= strstr(symbol->name, ".resolver") != NULL;
		if (symbol->is_ifunc &&
		    (names[number] == NULL ||
			strlen(symbol->name) < strlen(names[number])))
			names[number] = symbol->name;
	}
	for (size_t i = 0; i < finder->slots.count; i++)
		if (table_find(&resolvers, &finder->stubs[i].resolver, &number))
			finder->stubs[i].symbol.name = arena_printf(
			    finder->elf->names, "%s%s",
			    names[number] == NULL ? "<ifunc>" : names[number],
			    has_clones[number] ? "" : "@plt");
	free(names);
	free(has_clones);
	table_free(&resolvers);
}

static void
add_stub(struct object *object, struct stub stub)
{
	if (stub.symbol.name == NULL)
		return;
	add_symbol(object, stub.symbol);
	if (stub.pad == 0)
		return;
	stub.symbol.address = stub.pad;
	stub.symbol.size = MON_PAD_IMPORT_SIZE;
	stub.symbol.limit = UINT64_MAX;
	add_symbol(object, stub.symbol);
}

bool
elf_name_stubs(struct elf *elf)
{
	static const char *const sections[] = {
	    ".plt", ".plt.sec", ".plt.got", ".iplt"};
	struct finder finder = {.elf = elf,
	    .slots.width = 1,
	    .got = elf_section_named(elf, ".got.plt")};
	bool is_read = true;

	if (finder.got == NULL)
		finder.got = elf_section_named(elf, ".got");
	for (size_t i = 0; is_read && i < COUNT_OF(sections); i++)
		is_read = find_stubs(&finder, sections[i]);
	if (is_read && finder.slots.count > 0 &&
	    (is_read = take_all_relocations(&finder)))
		name_ifuncs(&finder);
	for (size_t i = 0; i < finder.slots.count; i++)
		add_stub(elf->object, finder.stubs[i]);
	free(finder.stubs);
	table_free(&finder.slots);
	return is_read;
}
