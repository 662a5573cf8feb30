/* An ELF object that a compiler has made, read so as to change it. */
#ifndef MONCC_OBJECT_OBJECT_H
#define MONCC_OBJECT_OBJECT_H

#include "format/elf.h"

struct section {
	struct mon_elf_section header; /* its name may be changed */
	struct mon_bytes bytes;
	size_t capacity; /* of the bytes; 0 while they are in the file */
	struct section *relocations, *group; /* or NULL */

	/* Sections with a rank go first, in that order, and the rest follow. */
	size_t rank;
	bool is_removed;
};

struct elf_object {
	const char *path;
	struct mon_bytes file;
	struct mon_elf elf;
	struct section *sections;
	size_t section_count;
	struct section *names, *symbols, *symbol_names;
	struct section *far_indexes; /* of symbols' sections; or NULL */
};

struct elf_symbol {
	struct mon_elf_symbol entry; /* its name is never NULL */
	struct section *section;     /* NULL if it is in none */
};

struct relocation {
	size_t offset;
	struct elf_symbol symbol;
	/* In the symbol's section, less any addend that is stored in place. */
	size_t target;
	uint8_t *record;
};

/* False if the file is missing, damaged or of another kind. */
bool load_object(struct elf_object *object, const char *path);

/* Renumbers all that refers to a section.  Failure is fatal. */
void save_object(struct elf_object *object);

/* The first of that name, or NULL. */
struct section *section_named(
    const struct elf_object *object, const char *name);

/* Each is false past the end of its table. */
bool symbol_at(
    const struct elf_object *object, size_t index, struct elf_symbol *symbol);
bool relocation_at(const struct elf_object *object,
    const struct section *section, size_t index, struct relocation *relocation);

void weaken_symbol(struct elf_object *object, size_t index);

/* There is room for one more beside each of the file's. */
struct section *add_section(
    struct elf_object *object, struct mon_elf_section header);

/* Adds zeros to a section, and returns them.  Its bytes may move. */
uint8_t *extend(struct section *section, size_t size);

/* Some numbers of the specification that only moncc needs. */
enum {
	SHT_GROUP = 17,
	SHT_SYMTAB_SHNDX = 18,
	SHF_ALLOC = 2,
	SHF_MERGE = 0x10,
	SHF_STRINGS = 0x20,
	SHF_INFO_LINK = 0x40,
	SHF_GROUP = 0x200,
	STT_SECTION = 3,
	RELOCATION_SIZE = 24, /* these two on x86-64 */
	RELOCATION_TYPE_AT = 8,
	INDEX_SIZE = 4 /* in a group, and among the far indexes */
};

static inline size_t
symbol_size(const struct elf_object *object)
{
	return object->elf.is_wide ? 24 : 16;
}

/* Where a symbol's binding and type are; its section's index is 2 bytes on. */
static inline uint8_t *
symbol_info(const struct elf_object *object, size_t index)
{
	return object->symbols->bytes.data + index * symbol_size(object) +
	    (object->elf.is_wide ? 4 : 12);
}

#endif
