/*
 * The one reader of ELF, of either class and byte order, for the runtime, prof
 * and moncc.  It decodes bytes that the caller supplies, and allocates nothing,
 * so a signal handler may use it.  The numbers are those of the specification,
 * since a host may have no <elf.h>.
 */
#ifndef MON_FORMAT_ELF_H
#define MON_FORMAT_ELF_H

#include "format/support.h"

#define MON_ELF_MAGIC "\177ELF"

enum {
	MON_ET_REL = 1,
	MON_ET_EXEC = 2,
	MON_ET_DYN = 3,
	MON_PT_LOAD = 1,
	MON_PT_INTERP = 3,
	MON_PT_NOTE = 4,
	MON_PF_X = 1,
	MON_SHT_PROGBITS = 1,
	MON_SHT_SYMTAB = 2,
	MON_SHT_RELA = 4,
	MON_SHT_NOTE = 7,
	MON_SHT_NOBITS = 8,
	MON_SHT_REL = 9,
	MON_SHT_DYNSYM = 11,
	MON_SHN_UNDEF = 0,
	MON_SHN_LORESERVE = 0xff00,
	MON_SHN_XINDEX = 0xffff,
	MON_STT_NOTYPE = 0,
	MON_STT_FUNC = 2,
	MON_STT_FILE = 4,
	MON_STT_GNU_IFUNC = 10,
	MON_STB_LOCAL = 0,
	MON_STB_WEAK = 2
};

struct mon_elf {
	bool is_wide, big_endian;
	uint16_t type, machine, segment_count;
	uint64_t segments_at, segments_size;

	/* Only from mon_elf_open(). */
	struct mon_bytes sections, section_names;
	size_t section_count;
};

struct mon_elf_segment {
	uint32_t type, flags;
	uint64_t offset, address, file_size, memory_size, alignment;
};

struct mon_elf_section {
	const char *name; /* "" if it has none */
	uint32_t type, link, info;
	uint64_t flags, address, offset, size, alignment, entry_size;
	bool is_code, is_compressed;
};

struct mon_elf_symbol {
	const char *name; /* NULL if it lies outside the names */
	uint64_t address, size;
	uint16_t section;
	uint8_t type, binding;
};

struct mon_elf_relocation {
	uint64_t address, addend;
	uint32_t symbol;
};

/*
 * Gives a part of a file, or no data if it cannot.  A NUL must end or follow a
 * table of names, here and below.
 */
typedef struct mon_bytes mon_elf_source(
    void *file, uint64_t offset, uint64_t size);

/* For an image that is all in memory and can be trusted: the kernel's vDSO. */
mon_elf_source mon_elf_mapped;

/* Decodes the file's header alone.  False if the bytes do not hold one. */
bool mon_elf_header(struct mon_bytes start, struct mon_elf *elf);

/*
 * Also gets the table of sections and their names.  MON_ABSENT if the file is
 * not ELF, and MON_CUT if the source did not give one of those two.
 */
enum mon_status mon_elf_open(
    mon_elf_source *source, void *file, struct mon_elf *elf);

/* Each decodes one record of a table, and is false past the table's end. */
bool mon_elf_section(
    const struct mon_elf *elf, size_t index, struct mon_elf_section *section);
bool mon_elf_segment(const struct mon_elf *elf, struct mon_bytes table,
    size_t index, struct mon_elf_segment *segment);
bool mon_elf_symbol(const struct mon_elf *elf, struct mon_bytes table,
    struct mon_bytes names, size_t index, struct mon_elf_symbol *symbol);
bool mon_elf_relocation(const struct mon_elf *elf, struct mon_bytes table,
    bool has_addends, size_t index, struct mon_elf_relocation *relocation);

/* A compressed section's size unpacked, and its stream if that is zlib's. */
struct mon_bytes mon_elf_zlib_stream(
    const struct mon_elf *elf, struct mon_bytes section, uint64_t *size);

/* The last build id in a segment or section of notes, or no data. */
struct mon_bytes mon_elf_build_id(
    struct mon_bytes notes, uint64_t alignment, bool big_endian);

#endif
