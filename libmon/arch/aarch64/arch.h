/* AArch64; see arch/common.h. */
#ifndef MON_ARCH_H
#define MON_ARCH_H

#include "arch/generic.h"

static inline void
mon_arch_prepare(void)
{
}

/* Pointer authentication signs the top bits. */
static inline uintptr_t
mon_arch_code_address(uintptr_t address)
{
	return address & (((uintptr_t)1 << 48) - 1);
}

#endif
