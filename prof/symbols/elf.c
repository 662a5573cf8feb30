/*
 * Reads the ids and symbols of an ELF file of either width and byte order.
 * Only the tables that are needed are read, and each is checked against the
 * size of the file.
 */
#include <stdlib.h>
#include <string.h>

#include "symbols/elf_file.h"
#include "system/system.h"

bool
elf_refuse_damage(const struct elf *elf)
{
	return refuse(elf->why,
	    "%s: the ELF file is cut short or damaged; copy or link "
	    "it again",
	    elf->object->path);
}

struct mon_bytes
elf_read_part(
    struct elf *elf, uint64_t offset, uint64_t size, struct arena *arena)
{
	uint8_t *part;

	if (offset > elf->size || size > elf->size - offset) {
		elf_refuse_damage(elf);
		return (struct mon_bytes){0};
	}
	if (size > SYMBOLS_LIMIT) {
		set_refusal(elf->why,
		    "%s: has a table larger than prof's limit of %zu MiB",
		    elf->object->path, SYMBOLS_LIMIT / MEBIBYTE);
		return (struct mon_bytes){0};
	}
	part = arena_allocate(arena, (size_t)size + 1, 1);
	if (seek_to(elf->file, offset) &&
	    fread(part, 1, (size_t)size, elf->file) == size)
		return (struct mon_bytes){part, (size_t)size};
	elf_refuse_damage(elf);
	return (struct mon_bytes){0};
}

const struct mon_elf_section *
elf_section_at(const struct elf *elf, size_t index)
{
	return index < elf->header.section_count ? &elf->sections[index] : NULL;
}

const struct mon_elf_section *
elf_section_named(const struct elf *elf, const char *name)
{
	for (size_t i = 0; i < elf->header.section_count; i++)
		if (strcmp(elf->sections[i].name, name) == 0)
			return &elf->sections[i];
	return NULL;
}

struct mon_bytes
elf_read_section(
    struct elf *elf, const struct mon_elf_section *section, struct arena *arena)
{
	if (section != NULL)
		return elf_read_part(
		    elf, section->offset, section->size, arena);
	elf_refuse_damage(elf);
	return (struct mon_bytes){0};
}

struct mon_bytes
elf_read_optional(struct elf *elf, const char *name)
{
	const struct mon_elf_section *section = elf_section_named(elf, name);

	if (section == NULL || section->type == MON_SHT_NOBITS ||
	    section->is_compressed)
		return (struct mon_bytes){0};
	return elf_read_section(elf, section, elf->names);
}

static struct mon_bytes
read_scratch(void *elf, uint64_t offset, uint64_t size)
{
	return elf_read_part(elf, offset, size, &((struct elf *)elf)->scratch);
}

bool
elf_open(struct elf *elf)
{
	struct mon_elf *header = &elf->header;
	struct object *object = elf->object;
	const enum mon_status status = mon_elf_open(read_scratch, elf, header);

	if (status == MON_ABSENT)
		return refuse(elf->why, "%s: not an ELF file", object->path);
	object->is_binary = true;
	if (status != MON_OK) /* after MON_CUT, elf_read_part has refused */
		return status != MON_CUT && elf_refuse_damage(elf);
	object->layout = layout_of(header->is_wide ? 8 : 4, header->big_endian);
	object->machine = header->machine;
	elf->sections = arena_allocate(
	    &elf->scratch, header->section_count, sizeof(*elf->sections));
	for (size_t i = 0; i < header->section_count; i++)
		mon_elf_section(header, i, &elf->sections[i]);
	return true;
}

static bool
is_linked(const struct elf *elf)
{
	return elf->header.type == MON_ET_EXEC ||
	    elf->header.type == MON_ET_DYN ||
	    refuse(elf->why,
		"%s: not a linked program or library; name the program that "
		"ran",
		elf->object->path);
}

static void
list_extents(struct elf *elf)
{
	struct object *object = elf->object;

	object->extents = arena_allocate(
	    elf->names, elf->header.section_count, sizeof(*object->extents));
	for (size_t i = 0; i < elf->header.section_count; i++) {
		const struct mon_elf_section *section = &elf->sections[i];
		struct extent extent = {
		    section->address, section->size, section->offset};

		if (section->type == MON_SHT_NOBITS)
			extent.offset = NOT_IN_FILE;
		if (section->is_code && extent.size > 0)
			object->extents[object->extent_count++] = extent;
	}
	sort_extents(object);
}

bool
read_elf(FILE *file, uint64_t size, const char *path, struct arena *arena,
    struct object *object, struct refusal *why)
{
	struct elf elf = {.file = file,
	    .size = size,
	    .object = object,
	    .names = arena,
	    .why = why};
	bool read;

	*object = (struct object){.path = path, .debug_path = path};
	read = elf_open(&elf) && is_linked(&elf) && elf_read_identity(&elf);
	if (read)
		list_extents(&elf);
	read = read && elf_read_symbols(&elf) && elf_name_stubs(&elf);
	arena_free(&elf.scratch);
	if (!read) {
		free(object->symbols);
		object->symbols = NULL;
	}
	return read;
}

bool
read_elf_identity(const char *path, struct arena *arena, struct object *object)
{
	struct elf elf = {
	    .size = file_size(path), .object = object, .names = arena};
	bool read;

	*object = (struct object){.path = path};
	if (!starts_with(path, MON_ELF_MAGIC) ||
	    (elf.file = open_input(path)) == NULL)
		return false;
	read = elf_open(&elf) && elf_read_identity(&elf);
	arena_free(&elf.scratch);
	fclose(elf.file);
	return read;
}
