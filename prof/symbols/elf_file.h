/* An ELF file that is being read: what elf.c and its parts share. */
#ifndef PROF_SYMBOLS_ELF_FILE_H
#define PROF_SYMBOLS_ELF_FILE_H

#include "format/elf.h"
#include "symbols/object.h"

struct elf {
	FILE *file;
	uint64_t size;
	struct mon_elf header;
	struct mon_elf_section *sections;
	const struct mon_elf_section *descriptors; /* ppc64's .opd, or NULL */
	uint64_t note_bytes;			   /* read so far */
	uint64_t build_id_at; /* the offset of the notes that have it */
	struct object *object;
	struct arena *names;
	struct arena scratch;
	struct refusal *why;
};

/* Given file, size and object, reads the header and the table of sections. */
bool elf_open(struct elf *elf);
bool elf_refuse_damage(const struct elf *elf);

/* A NUL follows the bytes.  No data if it refuses. */
struct mon_bytes elf_read_part(
    struct elf *elf, uint64_t offset, uint64_t size, struct arena *arena);

/* These two give NULL if there is no such section. */
const struct mon_elf_section *elf_section_at(
    const struct elf *elf, size_t index);
const struct mon_elf_section *elf_section_named(
    const struct elf *elf, const char *name);

/* Gives no data if it refuses, as it does for a NULL section. */
struct mon_bytes elf_read_section(struct elf *elf,
    const struct mon_elf_section *section, struct arena *arena);

/* For a section that one can do without: no bytes unless it can be read. */
struct mon_bytes elf_read_optional(struct elf *elf, const char *name);

/* These fill in the object: its bounds, ids and links; and its symbols. */
bool elf_read_identity(struct elf *elf);
bool elf_read_symbols(struct elf *elf);

/* Adds a symbol for each entry of the PLT, once the others are read. */
bool elf_name_stubs(struct elf *elf);

/* Makes a stub of a symbol that ppc64's linkers give to one. */
void elf_rename_stub(struct elf *elf, struct symbol *symbol);

#endif
