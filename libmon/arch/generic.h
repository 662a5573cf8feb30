/* The part of arch.h for a CPU that needs nothing special. */
#ifndef MON_ARCH_GENERIC_H
#define MON_ARCH_GENERIC_H

#include "arch/common.h"
#include "os/os.h"

#define MON_ARCH_PUSHED_ARGUMENTS 0

static inline uint64_t
mon_arch_ticks(void)
{
	return mon_os_monotonic_ns();
}

static inline void
mon_arch_add(uint64_t *counter, uint64_t amount)
{
	__atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

static inline bool
mon_arch_exchange(uint64_t *word, uint64_t expected, uint64_t wanted)
{
	return __atomic_compare_exchange_n(
	    word, &expected, wanted, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

#endif
