/* Finds the jumps by which a linked x86-64 image calls its libraries. */
#ifndef MONCC_PLT_H
#define MONCC_PLT_H

#include "format/elf.h"

struct plt_jump {
	uint8_t *bytes;
	uint64_t address;
	uint64_t slot;	/* that it jumps through */
	uint64_t start; /* with the code before it that has no effect */
};

struct plt {
	struct plt_jump *jumps;
	size_t count;
};

/* Adds all that looks like such a jump, if the section is part of the PLT. */
void add_plt_jumps(struct plt *plt, const struct mon_elf_section *section,
    struct mon_bytes code);

/* Leaves those whose slots are for another image's function, worth counting. */
void keep_imports(struct plt *plt, const struct mon_elf *elf,
    mon_elf_source *source, void *file);

#endif
