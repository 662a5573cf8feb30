/* Debugging sections are often compressed, and libc has no zlib. */
#ifndef PROF_SYMBOLS_DWARF_INFLATE_H
#define PROF_SYMBOLS_DWARF_INFLATE_H

#include "base/memory.h"
#include "format/elf.h"

/* Unpacks a zlib stream (RFC 1950, 1951).  True if it fills plain exactly. */
bool inflate_zlib(struct mon_bytes packed, struct mon_bytes plain);

/*
 * Unpacks a compressed ELF section, and puts a NUL after it.  Gives no data if
 * it is damaged, not zlib's, or larger than the limit.
 */
struct mon_bytes inflate_section(const struct mon_elf *elf,
    struct mon_bytes packed, size_t limit, struct arena *arena);

#endif
