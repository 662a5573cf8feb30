#include "plt.h"

#include <string.h>

#include "base/table.h"
#include "idle_pad.h"
#include "words.h"

enum {
	JUMP_SIZE = MON_PAD_IMPORT_SIZE - MON_PAD_SIZE,
	BOUND_PREFIX = 0xf2
};

/* Hooks, and what the start files call for the program. */
static const char *const *const uncounted = LIST("mcount", "_mcount",
    "__mcount", ".mcount", "__fentry__", "__cyg_profile_func_enter",
    "__cyg_profile_func_exit", "__libc_start_main", "__gmon_start__",
    "__monstartup", "_mcleanup", "__cxa_atexit", "__cxa_finalize");

/* mold's entries set a register first, so nothing calls their jumps' starts. */
static size_t
lead_size(const uint8_t *jump, size_t most)
{
	const size_t prefix = most > 0 && jump[-1] == BOUND_PREFIX;
	const size_t size = prefix + SIZE(LANDING);

	return size <= most &&
		memcmp(jump - size, LANDING, SIZE(LANDING)) == 0 ?
	    size :
	    0;
}

void
add_plt_jumps(struct plt *plt, const struct mon_elf_section *section,
    struct mon_bytes code)
{
	if (!in_list(section->name, LIST(".plt", ".plt.sec", ".plt.got")))
		return;
	for (size_t at = 0; at + JUMP_SIZE <= code.size; at++) {
		const uint64_t address = section->address + at;
		uint8_t *bytes = code.data + at;

		if (memcmp(bytes, MON_PAD_IMPORT_CODE,
			SIZE(MON_PAD_IMPORT_CODE)) != 0)
			continue;
		plt->jumps =
		    make_room(plt->jumps, plt->count, sizeof(*plt->jumps));
		plt->jumps[plt->count++] = (struct plt_jump){bytes, address,
		    address + JUMP_SIZE +
			(uint64_t)(int32_t)mon_load(
			    bytes + SIZE(MON_PAD_IMPORT_CODE), sizeof(int32_t),
			    false),
		    address - lead_size(bytes, at)};
	}
}

/* A function that the image defines has its own pad. */
static bool
is_import(const struct mon_elf_symbol *symbol)
{
	return symbol->section == MON_SHN_UNDEF && symbol->name != NULL &&
	    *symbol->name != '\0' && !has_prefix(symbol->name, "_mon_") &&
	    !in_list(symbol->name, uncounted);
}

static void
add_slots(struct table *slots, const struct mon_elf *elf,
    const struct mon_elf_section *section, mon_elf_source *source, void *file)
{
	struct mon_elf_section table, strings;
	struct mon_bytes relocations, symbols, names;
	struct mon_elf_relocation entry;
	struct mon_elf_symbol symbol;
	uint32_t number;

	if (!mon_elf_section(elf, section->link, &table) ||
	    table.type != MON_SHT_DYNSYM ||
	    !mon_elf_section(elf, table.link, &strings))
		return;
	relocations = source(file, section->offset, section->size);
	symbols = source(file, table.offset, table.size);
	names = source(file, strings.offset, strings.size);
	for (size_t i = 0; mon_elf_relocation(
		 elf, relocations, section->type == MON_SHT_RELA, i, &entry);
	     i++)
		if (mon_elf_symbol(
			elf, symbols, names, entry.symbol, &symbol) &&
		    is_import(&symbol))
			table_add(slots, &entry.address, &number);
}

void
keep_imports(struct plt *plt, const struct mon_elf *elf, mon_elf_source *source,
    void *file)
{
	struct table slots = {.width = 1};
	struct mon_elf_section section;
	size_t kept = 0;
	uint32_t number;

	for (size_t i = 0; mon_elf_section(elf, i, &section); i++)
		if (section.type == MON_SHT_RELA || section.type == MON_SHT_REL)
			add_slots(&slots, elf, &section, source, file);
	for (size_t i = 0; i < plt->count; i++)
		if (table_find(&slots, &plt->jumps[i].slot, &number))
			plt->jumps[kept++] = plt->jumps[i];
	plt->count = kept;
	table_free(&slots);
}
