/* Gets the debugging sections out of an ELF or PE file. */
#include <stdlib.h>
#include <string.h>

#include "symbols/dwarf/dwarf.h"
#include "symbols/dwarf/inflate.h"
#include "symbols/elf_file.h"

static const char *const section_names[DEBUG_SECTION_COUNT] = {".debug_info",
    ".debug_abbrev", ".debug_line", ".debug_str", ".debug_line_str",
    ".debug_str_offsets", ".debug_addr", ".debug_ranges", ".debug_rnglists"};

/* Gives no data if it fails. */
static struct mon_bytes
unpack_section(
    struct elf *elf, const struct mon_elf_section *section, struct arena *arena)
{
	struct arena passing = {0};
	const struct mon_bytes plain = inflate_section(&elf->header,
	    elf_read_section(elf, section, &passing), SYMBOLS_LIMIT, arena);

	arena_free(&passing);
	return plain;
}

static bool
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

		if (section == NULL)
			continue;
		dwarf->sections[i] = section->is_compressed ?
		    unpack_section(elf, section, dwarf->scratch) :
		    elf_read_section(elf, section, dwarf->scratch);
		if (dwarf->sections[i].data == NULL)
			return false;
	}
	return elf_section_named(elf, ".zdebug_info") == NULL &&
	    elf_section_named(elf, ".stab") == NULL;
}

static bool
try_shared_file(const char *path, struct mon_bytes id, struct dwarf *dwarf)
{
	struct dwarf shared = {.scratch = dwarf->scratch};
	struct object object = {.path = path};
	struct elf elf = {.size = file_size(path),
	    .object = &object,
	    .names = dwarf->scratch};

	if (!is_regular_file(path) || (elf.file = open_input(path)) == NULL)
		return false;
	if (elf_open(&elf) && elf_read_identity(&elf) &&
	    object.build_id_size == id.size &&
	    memcmp(object.build_id, id.data, id.size) == 0 &&
	    load_sections(&elf, &shared))
		dwarf->shared =
		    arena_copy(dwarf->scratch, &shared, 1, sizeof(shared));
	arena_free(&elf.scratch);
	fclose(elf.file);
	return dwarf->shared != NULL;
}

/*
 * Distributions run dwz, which moves what a package's files have in common to
 * another file.  A section gives its path and then its build id.
 */
static void
load_shared_file(struct elf *elf, struct dwarf *dwarf)
{
	const struct mon_elf_section *section =
	    elf_section_named(elf, ".gnu_debugaltlink");
	struct arena *arena = dwarf->scratch;
	struct mon_bytes link, id;
	const char *path;

	if (section == NULL ||
	    (link = elf_read_section(elf, section, arena)).data == NULL)
		return;
	path = (const char *)link.data;
	if (strlen(path) + 1 >= link.size)
		return;
	id.data = link.data + strlen(path) + 1;
	id.size = link.size - strlen(path) - 1;
	if (!try_shared_file(*path == '/' ?
		    path :
		    path_beside(arena, elf->object->path, path),
		id, dwarf))
		try_shared_file(
		    path_by_build_id(DEBUG_DIRECTORY, id, arena), id, dwarf);
}

static bool
load_pe(struct mon_bytes file, struct dwarf *dwarf)
{
	struct mon_pe pe;

	if (mon_pe_open(file, &pe) != MON_OK)
		return false;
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
	return pe_section_named(&pe, ".zdebug_info").size == 0 &&
	    pe_section_named(&pe, ".stab").size == 0;
}

bool
dwarf_load(const char *path, struct dwarf *dwarf)
{
	struct object object = {.path = path};
	struct elf elf = {.file = open_input(path),
	    .size = file_size(path),
	    .object = &object};
	struct mon_bytes contents;
	bool is_loaded;

	if (elf.file == NULL)
		return false;
	is_loaded = elf_open(&elf) && load_sections(&elf, dwarf);
	if (is_loaded)
		load_shared_file(&elf, dwarf);
	arena_free(&elf.scratch);
	fclose(elf.file);
	if (object.is_binary || !read_file(path, PE_LIMIT, &contents, NULL))
		return is_loaded;
	is_loaded = load_pe(contents, dwarf);
	free(contents.data);
	return is_loaded;
}
