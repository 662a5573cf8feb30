/*
 * Writes an object with its sections in a new order.  Symbols keep their
 * numbers, so no relocation or other table of them needs to change.
 */
#include <stdlib.h>
#include <string.h>

#include "../files.h"
#include "../words.h"
#include "object.h"

enum {
	FILE_ALIGNMENT = 8
};

struct saving {
	struct elf_object *object;
	struct section **order;
	size_t count;
	size_t *numbers; /* by old index; 0 for one that is removed */
};

/* A field, by its offset in a 32-bit record and in a 64-bit one. */
static void
put(const struct saving *saving, uint8_t *record, size_t at32, size_t at64,
    size_t size, uint64_t value)
{
	const struct mon_elf *elf = &saving->object->elf;

	mon_store(record + (elf->is_wide ? at64 : at32), size, elf->big_endian,
	    value);
}

static void
put_word(const struct saving *saving, uint8_t *record, size_t at32, size_t at64,
    uint64_t value)
{
	put(saving, record, at32, at64, saving->object->elf.is_wide ? 8 : 4,
	    value);
}

static uint64_t
new_number(const struct saving *saving, uint64_t index)
{
	return index < saving->object->section_count ? saving->numbers[index] :
						       0;
}

static bool
describes_another(const struct mon_elf_section *header)
{
	return header->type == MON_SHT_RELA || header->type == MON_SHT_REL ||
	    (header->flags & SHF_INFO_LINK) != 0;
}

/* A group must precede its members. */
static size_t
place_of(const struct section *section)
{
	if (section->header.type == SHT_GROUP)
		return 0;
	return section->rank != 0 ? section->rank : SIZE_MAX;
}

static int
compare_places(const void *left, const void *right)
{
	const struct section *a = *(struct section *const *)left;
	const struct section *b = *(struct section *const *)right;

	if (place_of(a) != place_of(b))
		return place_of(a) < place_of(b) ? -1 : 1;
	return (a > b) - (a < b);
}

/* GNU ld goes by the order of the relocations, so they follow their code. */
static void
number_sections(struct saving *saving)
{
	struct elf_object *object = saving->object;

	for (size_t i = 0; i < object->section_count; i++) {
		struct section *section = &object->sections[i];

		if (describes_another(&section->header) &&
		    section->header.info < object->section_count) {
			section->rank =
			    object->sections[section->header.info].rank;
			section->is_removed =
			    object->sections[section->header.info].is_removed;
		}
		if (i == 0 || !section->is_removed)
			saving->order[saving->count++] = section;
	}
	/* Without far indexes, a symbol could not follow its section far. */
	if (object->far_indexes != NULL || saving->count <= MON_SHN_LORESERVE)
		qsort(saving->order + 1, saving->count - 1,
		    sizeof(struct section *), compare_places);
	for (size_t i = 0; i < saving->count; i++)
		saving->numbers[saving->order[i] - object->sections] = i;
}

/* One in a removed section becomes a second name for the first section. */
static void
renumber_symbols(const struct saving *saving)
{
	const struct elf_object *object = saving->object;
	const struct section *far = object->far_indexes;
	struct elf_symbol symbol;
	size_t first = 1;

	while (first + 1 < saving->count &&
	    saving->order[first]->header.type != MON_SHT_PROGBITS)
		first++;
	for (size_t i = 0; symbol_at(object, i, &symbol); i++) {
		uint8_t *info = symbol_info(object, i);
		size_t number;

		if (symbol.section == NULL)
			continue;
		number = saving->numbers[symbol.section - object->sections];
		if (number == 0) {
			memset(object->symbols->bytes.data +
				i * symbol_size(object),
			    0, symbol_size(object));
			*info = STT_SECTION;
			number = first;
		}
		put(saving, info, 2, 2, 2,
		    number < MON_SHN_LORESERVE ? number : MON_SHN_XINDEX);
		if (far != NULL && i < far->bytes.size / INDEX_SIZE)
			put(saving, far->bytes.data + i * INDEX_SIZE, 0, 0,
			    INDEX_SIZE,
			    number < MON_SHN_LORESERVE ? 0 : number);
	}
}

static void
renumber_group(const struct saving *saving, struct mon_bytes *group)
{
	size_t kept = INDEX_SIZE;

	for (size_t at = kept; at + INDEX_SIZE <= group->size;
	     at += INDEX_SIZE) {
		const uint64_t number = new_number(saving,
		    mon_load(group->data + at, INDEX_SIZE,
			saving->object->elf.big_endian));

		if (number == 0)
			continue;
		put(saving, group->data + kept, 0, 0, INDEX_SIZE, number);
		kept += INDEX_SIZE;
	}
	if (kept < group->size)
		group->size = kept;
}

/* An old name points into the old table, and a new one is added to its end. */
static void
put_names(const struct saving *saving, uint8_t *headers, size_t header_size)
{
	const struct mon_bytes old = saving->object->elf.section_names;
	struct section *names = saving->object->names;

	for (size_t i = 1; i < saving->count; i++) {
		const char *name = saving->order[i]->header.name;
		uintptr_t offset = (uintptr_t)name - (uintptr_t)old.data;

		if (offset >= old.size) {
			offset = names->bytes.size;
			memcpy(extend(names, strlen(name) + 1), name,
			    strlen(name));
		}
		put(saving, headers + i * header_size, 0, 0, 4, offset);
	}
}

static void
put_header(const struct saving *saving, uint8_t *at,
    const struct section *section, size_t offset)
{
	const struct mon_elf_section *header = &section->header;

	put(saving, at, 4, 4, 4, header->type);
	put_word(saving, at, 8, 8, header->flags);
	put_word(saving, at, 12, 16, header->address);
	put_word(saving, at, 16, 24, offset);
	put_word(saving, at, 20, 32,
	    header->type == MON_SHT_NOBITS ? header->size :
					     section->bytes.size);
	put(saving, at, 24, 40, 4, new_number(saving, header->link));
	put(saving, at, 28, 44, 4,
	    describes_another(header) ? new_number(saving, header->info) :
					header->info);
	put_word(saving, at, 32, 48, header->alignment);
	put_word(saving, at, 36, 56, header->entry_size);
}

/* A number too large for the file's header goes in the first section's. */
static void
put_counts(const struct saving *saving, uint8_t *file, size_t headers_at)
{
	const size_t names =
	    saving->numbers[saving->object->names - saving->object->sections];
	const bool is_many = saving->count >= MON_SHN_LORESERVE;
	const bool is_far = names >= MON_SHN_LORESERVE;

	put_word(saving, file, 32, 40, headers_at);
	put(saving, file, 48, 60, 2, is_many ? 0 : saving->count);
	put(saving, file, 50, 62, 2, is_far ? MON_SHN_XINDEX : names);
	put_word(
	    saving, file + headers_at, 20, 32, is_many ? saving->count : 0);
	put(saving, file + headers_at, 24, 40, 4, is_far ? names : 0);
}

static size_t
aligned(size_t size)
{
	return (size + FILE_ALIGNMENT - 1) / FILE_ALIGNMENT * FILE_ALIGNMENT;
}

static struct mon_bytes
encode(const struct saving *saving)
{
	const bool is_wide = saving->object->elf.is_wide;
	const size_t start = is_wide ? 64 : 52, header_size = is_wide ? 64 : 40;
	uint8_t *headers = allocate(saving->count, header_size);
	struct mon_bytes file = {.size = aligned(start)};
	size_t at = file.size;

	put_names(saving, headers, header_size);
	for (size_t i = 1; i < saving->count; i++)
		file.size += aligned(saving->order[i]->bytes.size);
	file.size += saving->count * header_size;
	file.data =
	    memcpy(allocate(file.size, 1), saving->object->file.data, start);
	for (size_t i = 1; i < saving->count; i++) {
		const struct mon_bytes bytes = saving->order[i]->bytes;

		put_header(
		    saving, headers + i * header_size, saving->order[i], at);
		if (bytes.size > 0)
			memcpy(file.data + at, bytes.data, bytes.size);
		at += aligned(bytes.size);
	}
	memcpy(file.data + at, headers, saving->count * header_size);
	put_counts(saving, file.data, at);
	return file;
}

void
save_object(struct elf_object *object)
{
	struct saving saving = {.object = object,
	    .order = allocate(object->section_count, sizeof(struct section *)),
	    .numbers = allocate(object->section_count, sizeof(size_t))};

	number_sections(&saving);
	for (size_t i = 1; i < saving.count; i++)
		if (saving.order[i]->header.type == SHT_GROUP)
			renumber_group(&saving, &saving.order[i]->bytes);
	renumber_symbols(&saving);
	replace_file(object->path, encode(&saving));
}
