#include <string.h>

#include "../files.h"
#include "../words.h"
#include "object.h"

static struct mon_bytes
part_of(void *file, uint64_t offset, uint64_t size)
{
	const struct mon_bytes *whole = file;

	if (offset > whole->size || size > whole->size - offset)
		return (struct mon_bytes){0};
	return (struct mon_bytes){whole->data + offset, (size_t)size};
}

/* A word of flags comes before the members. */
static void
note_members(struct elf_object *object, struct section *group)
{
	for (size_t at = INDEX_SIZE; at + INDEX_SIZE <= group->bytes.size;
	     at += INDEX_SIZE) {
		const uint64_t index = mon_load(
		    group->bytes.data + at, INDEX_SIZE, object->elf.big_endian);

		if (index < object->section_count)
			object->sections[index].group = group;
	}
}

static bool
load_section(struct elf_object *object, size_t index)
{
	struct section *section = &object->sections[index];
	const struct mon_elf_section *header = &section->header;

	mon_elf_section(&object->elf, index, &section->header);
	if (header->link >= object->section_count)
		return false;
	if (header->type == MON_SHT_RELA || header->type == MON_SHT_REL) {
		if (header->info >= object->section_count)
			return false;
		object->sections[header->info].relocations = section;
	}
	if (header->type == MON_SHT_SYMTAB) {
		object->symbols = section;
		object->symbol_names = &object->sections[header->link];
	}
	if (header->type == SHT_SYMTAB_SHNDX)
		object->far_indexes = section;
	if (header->type == MON_SHT_NOBITS)
		return true;
	section->bytes = part_of(&object->file, header->offset, header->size);
	if (section->bytes.data == object->elf.section_names.data &&
	    section->bytes.size == object->elf.section_names.size)
		object->names = section;
	if (header->type == SHT_GROUP)
		note_members(object, section);
	return section->bytes.data != NULL;
}

bool
load_object(struct elf_object *object, const char *path)
{
	*object = (struct elf_object){.path = path, .file = contents_of(path)};
	if (object->file.data == NULL ||
	    mon_elf_open(part_of, &object->file, &object->elf) != MON_OK ||
	    object->elf.type != MON_ET_REL || object->elf.section_count == 0)
		return false;
	object->section_count = object->elf.section_count;
	object->sections =
	    allocate(2 * object->section_count, sizeof(struct section));
	object->sections[0].header.name = "";
	for (size_t i = 1; i < object->section_count; i++)
		if (!load_section(object, i))
			return false;
	return object->symbols != NULL && object->names != NULL;
}

struct section *
section_named(const struct elf_object *object, const char *name)
{
	for (size_t i = 1; i < object->section_count; i++)
		if (strcmp(object->sections[i].header.name, name) == 0)
			return &object->sections[i];
	return NULL;
}

bool
symbol_at(
    const struct elf_object *object, size_t index, struct elf_symbol *symbol)
{
	const struct section *far = object->far_indexes;
	uint64_t number;

	if (!mon_elf_symbol(&object->elf, object->symbols->bytes,
		object->symbol_names->bytes, index, &symbol->entry))
		return false;
	if (symbol->entry.name == NULL)
		symbol->entry.name = "";
	number = symbol->entry.section;
	if (number == MON_SHN_XINDEX && far != NULL &&
	    index < far->bytes.size / INDEX_SIZE)
		number = mon_load(far->bytes.data + index * INDEX_SIZE,
		    INDEX_SIZE, object->elf.big_endian);
	else if (number >= MON_SHN_LORESERVE)
		number = MON_SHN_UNDEF;
	symbol->section =
	    number != MON_SHN_UNDEF && number < object->section_count ?
	    &object->sections[number] :
	    NULL;
	return true;
}

bool
relocation_at(const struct elf_object *object, const struct section *section,
    size_t index, struct relocation *relocation)
{
	const struct section *table = section->relocations;
	const bool has_addends = table && table->header.type == MON_SHT_RELA;
	const size_t word_size = object->elf.is_wide ? 8 : 4;
	struct mon_elf_relocation entry;

	if (table == NULL ||
	    !mon_elf_relocation(
		&object->elf, table->bytes, has_addends, index, &entry) ||
	    !symbol_at(object, entry.symbol, &relocation->symbol))
		return false;
	relocation->offset = (size_t)entry.address;
	relocation->target =
	    (size_t)(relocation->symbol.entry.address + entry.addend);
	relocation->record =
	    table->bytes.data + index * word_size * (has_addends ? 3 : 2);
	return true;
}

void
weaken_symbol(struct elf_object *object, size_t index)
{
	uint8_t *info = symbol_info(object, index);

	*info = (uint8_t)(MON_STB_WEAK << 4 | (*info & 0xf));
}

struct section *
add_section(struct elf_object *object, struct mon_elf_section header)
{
	object->sections[object->section_count].header = header;
	return &object->sections[object->section_count++];
}

uint8_t *
extend(struct section *section, size_t size)
{
	const struct mon_bytes old = section->bytes;

	section->bytes.size += size;
	if (section->bytes.size > section->capacity) {
		section->capacity = 2 * section->bytes.size;
		section->bytes.data = allocate(section->capacity + 1, 1);
		if (old.size > 0)
			memcpy(section->bytes.data, old.data, old.size);
	}
	return section->bytes.data + old.size;
}
