/* Gets the debugging sections out of an ELF or PE file. */
#include <stdlib.h>
#include <string.h>

#include "base/prefix.h"
#include "symbols/dwarf/dwarf.h"
#include "symbols/dwarf/inflate.h"
#include "symbols/elf_file.h"

static const char *const section_names[DEBUG_SECTION_COUNT] = {".debug_info",
    ".debug_abbrev", ".debug_line", ".debug_str", ".debug_line_str",
    ".debug_str_offsets", ".debug_addr", ".debug_ranges", ".debug_rnglists"};

static enum dwarf_state
load_section(struct elf *elf, const struct mon_elf_section *section,
    struct arena *arena, struct mon_bytes *plain)
{
	struct arena passing = {0};
	struct mon_bytes packed;
	uint64_t size = UINT64_MAX;

	if (!section->is_compressed) {
		*plain = elf_read_section(elf, section, arena);
		return plain->data != NULL ? DWARF_LOADED : DWARF_UNREADABLE;
	}
	packed = elf_read_section(elf, section, &passing);
	mon_elf_zlib_stream(&elf->header, packed, &size);
	*plain = inflate_section(&elf->header, packed, SYMBOLS_LIMIT, arena);
	arena_free(&passing);
	if (plain->data != NULL)
		return DWARF_LOADED;
	return size <= SYMBOLS_LIMIT ? DWARF_PACKED : DWARF_UNREADABLE;
}

static enum dwarf_state
load_sections(struct elf *elf, struct dwarf *dwarf)
{
	dwarf->big_endian = elf->header.big_endian;
	dwarf->code_low = UINT64_MAX;
	for (size_t i = 0; i < elf->header.section_count; i++) {
		const struct mon_elf_section *section = &elf->sections[i];

		if (section->is_code && section->address < dwarf->code_low)
			dwarf->code_low = section->address;
	}
	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
		const struct mon_elf_section *section =
		    elf_section_named(elf, section_names[i]);
		const enum dwarf_state state = section == NULL ?
		    DWARF_LOADED :
		    load_section(
			elf, section, dwarf->scratch, &dwarf->sections[i]);

		if (state != DWARF_LOADED)
			return state;
	}
	for (size_t i = 0; i < elf->header.section_count; i++)
		if (begins(elf->sections[i].name, ".zdebug"))
			return DWARF_PACKED;
	return elf_section_named(elf, ".stab") == NULL ? DWARF_LOADED :
							 DWARF_UNREADABLE;
}

static enum dwarf_state
load_pe(struct mon_bytes file, struct dwarf *dwarf)
{
	struct mon_pe pe;

	if (mon_pe_open(file, &pe) != MON_OK)
		return DWARF_UNREADABLE;
	dwarf->code_low = pe.base + 1;
	for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
		const struct mon_bytes stored =
		    pe_section_named(&pe, section_names[i]);
		uint8_t *copy =
		    arena_allocate(dwarf->scratch, stored.size + 1, 1);

		if (stored.size > 0)
			memcpy(copy, stored.data, stored.size);
		dwarf->sections[i] = (struct mon_bytes){copy, stored.size};
	}
	if (pe_section_named(&pe, ".zdebug_info").size > 0)
		return DWARF_PACKED;
	return pe_section_named(&pe, ".stab").size == 0 ? DWARF_LOADED :
							  DWARF_UNREADABLE;
}

enum dwarf_state
dwarf_load(const char *path, struct dwarf *dwarf)
{
	struct object object = {.path = path};
	struct elf elf = {.file = open_input(path),
	    .size = file_size(path),
	    .object = &object};
	enum dwarf_state state = DWARF_UNREADABLE;
	struct mon_bytes contents;

	if (elf.file == NULL)
		return state;
	if (elf_open(&elf))
		state = load_sections(&elf, dwarf);
	arena_free(&elf.scratch);
	fclose(elf.file);
	if (object.is_binary || !read_file(path, PE_LIMIT, &contents, NULL))
		return state;
	state = load_pe(contents, dwarf);
	free(contents.data);
	return state;
}
