/* 64-bit RISC-V; see arch/common.h. */
#ifndef MON_ARCH_H
#define MON_ARCH_H

#include "arch/generic.h"

static inline void
mon_arch_prepare(void)
{
}

static inline uintptr_t
mon_arch_code_address(uintptr_t address)
{
	return address;
}

#endif
