/* AArch64; see arch/common.h. */
#ifndef MON_ARCH_H
#define MON_ARCH_H

#include "arch/generic.h"

static inline void
mon_arch_prepare(void)
{
}

/*
 * Pointer authentication signs the top bits; how many depends on the kernel.
 * The hint is xpaclri, which a CPU without it ignores.
 */
static inline uintptr_t
mon_arch_code_address(uintptr_t address)
{
	register uintptr_t x30 __asm__("x30") = address;

	__asm__("hint 7" : "+r"(x30));
	return x30;
}

#endif
