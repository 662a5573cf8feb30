/* Linux on 32-bit ARM; see arch/common.h. */
#ifndef MON_KERNEL_H
#define MON_KERNEL_H

#include <sys/syscall.h>

#include "arch/common.h"

#define MON_GLIBC_SPAWN "GLIBC_2.15"

#define MON_KERNEL_ALIGNS_PAIRS 1

/* These are in kernel.S. */
long mon_kernel_call(
    long number, long a, long b, long c, long d, long e, long f);
long mon_kernel_clone(
    long flags, void *stack, const int *word, void (*start)(void));

#endif
