/* An object's line numbers, which moncc asks for in order to sort its code. */
#include <string.h>

#include "../files.h"
#include "symbols/dwarf/dwarf.h"
#include "symbols/dwarf/inflate.h"
#include "treat.h"

/* All that -g1 and its like make.  Other names are the user's. */
static const char *const *const debugging_sections =
    LIST(".debug_abbrev", ".debug_addr", ".debug_aranges", ".debug_frame",
	".debug_gnu_pubnames", ".debug_gnu_pubtypes", ".debug_info",
	".debug_line", ".debug_line_str", ".debug_loc", ".debug_loclists",
	".debug_macinfo", ".debug_names", ".debug_pubnames", ".debug_pubtypes",
	".debug_ranges", ".debug_rnglists", ".debug_str", ".debug_str_offsets");

struct reading {
	const struct elf_object *object;
	struct dwarf_unit unit;
	struct source_pool pool;
	struct first_line *lines;
};

/* A copy that a NUL follows, or no data. */
static struct mon_bytes
unpacked(const struct elf_object *object, const char *name, struct arena *arena)
{
	const struct section *section = section_named(object, name);

	if (section == NULL || section->bytes.data == NULL)
		return (struct mon_bytes){0};
	if (section->header.is_compressed)
		return inflate_section(
		    &object->elf, section->bytes, SIZE_MAX / 2, arena);
	return (struct mon_bytes){
	    (uint8_t *)copy(
		(const char *)section->bytes.data, section->bytes.size),
	    section->bytes.size};
}

/*
 * Does as a linker would, without knowing any CPU's relocations.  The address
 * that begins a sequence becomes its section's index.  Any other relocation
 * that matters is of an offset among strings.
 */
static void
relocate(const struct elf_object *object, const struct section *section,
    struct mon_bytes table)
{
	const bool big_endian = object->elf.big_endian;
	const uint8_t word_size = object->elf.is_wide ? 8 : 4;
	const uint8_t set_address[] = {0, (uint8_t)(word_size + 1), 2};
	const size_t offset_size =
	    mon_load(table.data, 4, big_endian) == UINT32_MAX ? 8 : 4;
	struct relocation entry;

	for (size_t i = 0; relocation_at(object, section, i, &entry); i++) {
		const struct section *target = entry.symbol.section;
		uint8_t *at;

		if (target == NULL || entry.offset < sizeof(set_address) ||
		    entry.offset > table.size - sizeof(uint64_t))
			continue;
		at = table.data + entry.offset;
		if ((target->header.flags & SHF_STRINGS) != 0)
			mon_store(at, offset_size, big_endian,
			    mon_load(at, offset_size, big_endian) +
				entry.target);
		else if (memcmp(at - sizeof(set_address), set_address,
			     sizeof(set_address)) == 0)
			mon_store(at, word_size, big_endian,
			    (uint64_t)(target - object->sections));
	}
}

static void
take_start(void *closure, const struct dwarf_start *start)
{
	struct reading *reading = closure;
	const char *path =
	    dwarf_file(&reading->unit, start->file, &reading->pool);

	if (path != NULL && start->address < reading->object->section_count &&
	    reading->lines[start->address].line == 0)
		reading->lines[start->address] = (struct first_line){
		    base_name(path), start->line, start->column};
}

struct first_line *
first_lines(const struct elf_object *object)
{
	const struct section *section = section_named(object, ".debug_line");
	struct arena *arena = allocate(1, sizeof(*arena));
	struct dwarf dwarf = {
	    .sections = {[DEBUG_LINE] = unpacked(object, ".debug_line", arena),
		[DEBUG_STR] = unpacked(object, ".debug_str", arena),
		[DEBUG_LINE_STR] = unpacked(object, ".debug_line_str", arena)},
	    .big_endian = object->elf.big_endian,
	    .scratch = arena};
	struct reading reading = {object, {.dwarf = &dwarf}, new_pool(arena),
	    allocate(object->section_count, sizeof(struct first_line))};

	if (dwarf.sections[DEBUG_LINE].size >= sizeof(uint64_t)) {
		relocate(object, section, dwarf.sections[DEBUG_LINE]);
		dwarf_each_start(&reading.unit, take_start, &reading);
	}
	return reading.lines;
}

static bool
is_debugging(const struct section *section)
{
	return (section->header.flags & SHF_ALLOC) == 0 &&
	    in_list(section->header.name, debugging_sections);
}

/*
 * With -flto, what was compiled with -g is described in another file, which
 * this one then refers to.  The program's own assembly may refer to it too.
 */
static bool
is_wanted(const struct elf_object *object, const struct section *section)
{
	struct relocation entry;

	for (size_t i = 0; relocation_at(object, section, i, &entry); i++)
		if (is_debugging(section) ?
			entry.symbol.entry.section == MON_SHN_UNDEF &&
			    strchr(entry.symbol.entry.name, '.') != NULL :
			entry.symbol.section != NULL &&
			    is_debugging(entry.symbol.section))
			return true;
	return false;
}

void
drop_lines(struct elf_object *object)
{
	for (size_t i = 0; i < object->section_count; i++)
		if (is_wanted(object, &object->sections[i]))
			return;
	for (size_t i = 0; i < object->section_count; i++)
		object->sections[i].is_removed |=
		    is_debugging(&object->sections[i]);
}
