/* 32-bit ARM, with the EABI; see arch/common.h. */
#ifndef MON_ARCH_H
#define MON_ARCH_H

#if !defined(__ARM_EABI__) || __GCC_ATOMIC_LLONG_LOCK_FREE != 2 || \
    defined(__ARMEB__)
#error "libmon needs a little-endian ARM with 64-bit atomics: ARMv6K or later"
#endif

#include <sys/auxv.h>

#include "arch/generic.h"

/* Where the program begins.  No table says that its frame is the last. */
extern uintptr_t mon_arm_entry;

/* Defined with the hook, which keeps d16 to d31 where there are any. */
extern bool mon_has_d32;

#define MON_HWCAP_D32 (1UL << 19)

/* Bit 0 says that the code is Thumb's. */
static inline uintptr_t
mon_arch_code_address(uintptr_t address)
{
	return address & ~(uintptr_t)1;
}

static inline void
mon_arch_prepare(void)
{
	mon_arm_entry = mon_arch_code_address(getauxval(AT_ENTRY));
	mon_has_d32 = (getauxval(AT_HWCAP) & MON_HWCAP_D32) != 0;
}

#endif
