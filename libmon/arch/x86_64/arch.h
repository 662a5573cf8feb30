/* x86-64; see arch/common.h. */
#ifndef MON_ARCH_H
#define MON_ARCH_H

#include "arch/x86/x86.h"

#define MON_ARCH_PUSHED_ARGUMENTS 0

/* A signal cannot split one instruction, so these need no bus lock. */
static inline void
mon_arch_add(uint64_t *counter, uint64_t amount)
{
	__asm__("addq %1, %0" : "+m"(*counter) : "er"(amount) : "cc");
}

static inline bool
mon_arch_exchange(uint64_t *word, uint64_t expected, uint64_t wanted)
{
	uint64_t found = expected;

	__asm__ volatile("cmpxchgq %2, %0"
			 : "+m"(*word), "+a"(found)
			 : "r"(wanted)
			 : "cc");
	return found == expected;
}

#endif
