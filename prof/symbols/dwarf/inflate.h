/* Debugging sections are often compressed, and libc has no zlib. */
#ifndef PROF_SYMBOLS_DWARF_INFLATE_H
#define PROF_SYMBOLS_DWARF_INFLATE_H

#include "format/profile.h"

/* Unpacks a zlib stream (RFC 1950, 1951).  True if it fills plain exactly. */
bool inflate_zlib(struct mon_bytes packed, struct mon_bytes plain);

#endif
