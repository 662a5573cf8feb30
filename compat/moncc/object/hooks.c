/*
 * Calls the hook from the end of each room, for a compiler that cannot: with
 * -masm=intel and -fPIC, gcc 12 writes that call in the other syntax.
 */
#include <string.h>

#include "../idle_pad.h"
#include "treat.h"

enum {
	CALL_SIZE = MON_PAD_SIZE - LEAST_ROOM,
	R_X86_64_PLT32 = 4,
	GLOBAL_NAME = 0x10 /* a symbol's binding and type */
};

static size_t
add_hook_symbol(struct elf_object *object)
{
	const size_t index = object->symbols->bytes.size / symbol_size(object);
	const size_t name = object->symbol_names->bytes.size;

	memcpy(extend(object->symbol_names, sizeof(HOOK)), HOOK, sizeof(HOOK));
	mon_store(extend(object->symbols, symbol_size(object)), 4, false, name);
	*symbol_info(object, index) = GLOBAL_NAME;
	if (object->far_indexes != NULL)
		extend(object->far_indexes, INDEX_SIZE);
	return index;
}

static void
add_relocations(struct elf_object *object, struct section *code)
{
	code->relocations = add_section(object,
	    (struct mon_elf_section){.name = JOIN(".rela", code->header.name),
		.type = MON_SHT_RELA,
		.flags = SHF_INFO_LINK | (code->header.flags & SHF_GROUP),
		.link = (uint32_t)(object->symbols - object->sections),
		.info = (uint32_t)(code - object->sections),
		.alignment = sizeof(uint64_t),
		.entry_size = RELOCATION_SIZE});
	if (code->group != NULL)
		mon_store(extend(code->group, INDEX_SIZE), INDEX_SIZE, false,
		    (uint64_t)(code->relocations - object->sections));
}

static void
add_hook(
    struct elf_object *object, struct section *code, size_t at, size_t symbol)
{
	const uint64_t fields[] = {at + 1,
	    (uint64_t)symbol << 32 | R_X86_64_PLT32, (uint64_t)(1 - CALL_SIZE)};

	if (code->relocations == NULL)
		add_relocations(object, code);
	memcpy(code->bytes.data + at, "\xe8\0\0\0", CALL_SIZE);
	for (size_t i = 0; i < COUNT_OF(fields); i++)
		mon_store(extend(code->relocations, sizeof(*fields)),
		    sizeof(*fields), false, fields[i]);
}

/* gcc fills a room with no-ops of one byte.  A smaller room is the user's. */
static size_t
room_at(const struct section *code, size_t start)
{
	size_t size = 0;

	while (code != NULL && start + size < code->bytes.size &&
	    size < MON_PAD_SIZE + LONGEST_LEAD &&
	    code->bytes.data[start + size] == NOP)
		size++;
	return size >= MON_PAD_SIZE ? size : 0;
}

void
supply_hooks(struct elf_object *object)
{
	const size_t symbol = add_hook_symbol(object);
	struct relocation entry;

	for (size_t i = 0; i < object->section_count; i++) {
		const struct section *list = &object->sections[i];

		for (size_t j = 0; strcmp(list->header.name, ROOMS) == 0 &&
		     relocation_at(object, list, j, &entry);
		     j++) {
			const size_t room =
			    room_at(entry.symbol.section, entry.target);

			if (room > 0)
				add_hook(object, entry.symbol.section,
				    entry.target + room - CALL_SIZE, symbol);
		}
	}
}
