/* What an ELF file is known by: its build id or code, and its links to others.
 */
#include <string.h>

#include "format/remarks.h"
#include "symbols/elf_file.h"

enum {
	MOST_NOTE_BYTES = 65536, /* searched in all for a build id */
	SUP_FLAG_AT = 2,
	SUP_NAME_AT = 3
};

static void
set_build_id(struct object *object, struct mon_bytes id)
{
	object->build_id_size = id.size < MON_ID_MAX ? id.size : MON_ID_MAX;
	memcpy(object->build_id, id.data, object->build_id_size);
}

static bool
read_notes(struct elf *elf, uint64_t offset, uint64_t size, uint64_t alignment)
{
	struct mon_bytes notes, id;

	if (size == 0 || size > MOST_NOTE_BYTES - elf->note_bytes)
		return true;
	elf->note_bytes += size;
	notes = elf_read_part(elf, offset, size, &elf->scratch);
	id = mon_elf_build_id(notes, alignment, elf->header.big_endian);
	if (id.data != NULL) {
		set_build_id(elf->object, id);
		elf->build_id_at = offset;
	}
	return notes.data != NULL;
}

/* Sections come before segments, which are empty in a separate debug file. */
static bool
read_note_sections(struct elf *elf)
{
	for (size_t i = 0; i < elf->header.section_count; i++) {
		const struct mon_elf_section *section = &elf->sections[i];

		if (section->type == MON_SHT_NOTE &&
		    !read_notes(elf, section->offset, section->size,
			section->alignment))
			return false;
	}
	return true;
}

/* A separate debug file may have the segment's size, but not its bytes. */
static bool
read_code_id(struct elf *elf, const struct mon_elf_segment *segment)
{
	struct object *object = elf->object;
	struct arena memory = {0};
	const struct mon_bytes code =
	    elf_read_part(elf, segment->offset, segment->file_size, &memory);

	object->has_code_id = code.data != NULL;
	if (object->has_code_id)
		mon_code_id(code.data, code.size, object->code_id);
	arena_free(&memory);
	return object->has_code_id || object->build_id_size > 0;
}

/* A separate debug file has the segment, but not its bytes. */
static const char *
read_interpreter(struct elf *elf, const struct mon_elf_segment *segment)
{
	const struct mon_bytes path =
	    elf_read_part(elf, segment->offset, segment->file_size, elf->names);

	return path.data == NULL ? "" : (char *)path.data;
}

/*
 * The runtime finds a build id only through a PT_NOTE segment.  Go's linker
 * leaves the id outside those, and the runtime then records the code's.
 */
static bool
read_segments(struct elf *elf)
{
	const struct mon_elf *header = &elf->header;
	const struct mon_bytes table = elf_read_part(
	    elf, header->segments_at, header->segments_size, &elf->scratch);
	struct object *object = elf->object;
	struct mon_elf_segment segment, first = {0};
	bool is_id_in_segment = false;

	if (table.data == NULL)
		return false;
	for (size_t i = 0; mon_elf_segment(header, table, i, &segment); i++) {
		if (header->section_count == 0 && segment.type == MON_PT_NOTE &&
		    !read_notes(elf, segment.offset, segment.file_size,
			segment.alignment))
			return false;
		is_id_in_segment |= segment.type == MON_PT_NOTE &&
		    object->build_id_size > 0 &&
		    elf->build_id_at - segment.offset < segment.file_size;
		if (segment.type == MON_PT_INTERP &&
		    object->interpreter == NULL)
			object->interpreter = read_interpreter(elf, &segment);
		if (segment.type != MON_PT_LOAD ||
		    (segment.flags & MON_PF_X) == 0)
			continue;
		if (first.type != MON_PT_LOAD)
			first = segment;
		object->code_high =
		    mon_saturating_add(segment.address, segment.memory_size);
	}
	object->code_low = first.address;
	return is_id_in_segment || first.file_size == 0 ||
	    read_code_id(elf, &first);
}

/* The section holds a name, padding to four bytes, and the file's CRC. */
static bool
read_debug_link(struct elf *elf)
{
	const struct mon_elf_section *section =
	    elf_section_named(elf, ".gnu_debuglink");
	struct mon_bytes link;

	if (section == NULL)
		return true;
	if ((link = elf_read_section(elf, section, elf->names)).data == NULL)
		return false;
	if (link.size > sizeof(uint32_t)) {
		elf->object->debug_link = (char *)link.data;
		elf->object->debug_link_crc =
		    (uint32_t)mon_load(link.data + link.size - sizeof(uint32_t),
			sizeof(uint32_t), elf->header.big_endian);
	}
	return true;
}

/* Steps past a string, which is NULL if nothing follows it. */
static const char *
take_string(struct mon_bytes *rest)
{
	const char *string = (const char *)rest->data;
	const size_t size = rest->size == 0 ? 0 : strlen(string) + 1;

	if (size >= rest->size)
		return NULL;
	rest->data += size;
	rest->size -= size;
	return string;
}

/*
 * dwz's own section has the shared file's name and then its build id.  DWARF
 * 5's has a version, a flag, the name, and a checksum with its length.  The
 * shared file has that section too, with the flag set, in place of a build id.
 */
static void
read_shared_link(struct elf *elf)
{
	struct shared_debug_file link = {
	    .id = elf_read_optional(elf, ".gnu_debugaltlink")};
	const struct mon_bytes standard = elf_read_optional(elf, ".debug_sup");
	uint64_t size;

	if (standard.size <= SUP_NAME_AT) {
		link.name = take_string(&link.id);
		elf->object->shared = link;
		return;
	}
	link.id = (struct mon_bytes){
	    standard.data + SUP_NAME_AT, standard.size - SUP_NAME_AT};
	if ((link.name = take_string(&link.id)) == NULL ||
	    !mon_take_leb128(&link.id, &size) || size > link.id.size)
		return;
	link.id.size = (size_t)size;
	if (standard.data[SUP_FLAG_AT] != 0)
		set_build_id(elf->object, link.id);
	else
		elf->object->shared = link;
}

static void
note_debug_sections(struct elf *elf)
{
	static const char *const names[] = {
	    ".debug_info", ".zdebug_info", ".stab"};
	struct object *object = elf->object;

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const struct mon_elf_section *section =
		    elf_section_named(elf, names[i]);

		object->has_debug_info |=
		    section != NULL && section->type != MON_SHT_NOBITS;
	}
	read_shared_link(elf);
}

static bool
read_remarks(struct elf *elf)
{
	const struct mon_elf_section *section =
	    elf_section_named(elf, ".comment");
	struct mon_bytes strings;

	if (section == NULL || section->type != MON_SHT_PROGBITS)
		return true;
	strings = elf_read_section(elf, section, &elf->scratch);
	for (size_t at = 0; at < strings.size;
	     at += strlen((char *)strings.data + at) + 1)
		for (unsigned remark = MON_REMARK_FIRST;
		     remark <= MON_REMARK_LAST; remark *= 2)
			if (strcmp((char *)strings.data + at,
				mon_remark_text(remark)) == 0)
				elf->object->remarks |= remark;
	return strings.data != NULL;
}

bool
elf_read_identity(struct elf *elf)
{
	if (!read_note_sections(elf) || !read_segments(elf))
		return false;
	note_debug_sections(elf);
	return read_debug_link(elf) && read_remarks(elf);
}
