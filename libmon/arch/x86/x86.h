/* What i386 and x86-64 have in common; see arch/common.h. */
#ifndef MON_X86_H
#define MON_X86_H

/* x87, SSE, AVX and AVX-512, in the standard layout of XSAVE. */
#define MON_XSAVE_PARTS 0xe7
#define MON_XSAVE_HEADER 512
#define MON_XSAVE_SIZE 2688

#ifndef __ASSEMBLER__
#include <cpuid.h>

#include "arch/common.h"

/* Defined with the hooks, which fall back on FXSAVE. */
extern bool mon_has_xsave;

static inline void
mon_arch_prepare(void)
{
	unsigned eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, ecx, edx);
	mon_has_xsave = (ecx & bit_OSXSAVE) != 0;
}

static inline uint64_t
mon_arch_ticks(void)
{
	return __builtin_ia32_rdtsc();
}

static inline uintptr_t
mon_arch_code_address(uintptr_t address)
{
	return address;
}
#endif

#endif
