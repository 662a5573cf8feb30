/*
 * Just enough of DWARF's call frame information, from .eh_frame, to follow the
 * general registers and the return address.
 */
#ifndef MON_CFI_H
#define MON_CFI_H

#include "arch/frame_rules.h"

/* False if the tables, indexed by .eh_frame_hdr, say nothing of the address. */
bool mon_cfi_rules(const struct mon_tables *tables, uintptr_t address,
    struct mon_rules *rules);

/* The start of the function that holds an address for which there are rules. */
uintptr_t mon_cfi_start(const struct mon_tables *tables, uintptr_t address);

/* The size of the function that starts at an address, or 0 if none does. */
size_t mon_cfi_size(const struct mon_tables *tables, uintptr_t address);

#endif
