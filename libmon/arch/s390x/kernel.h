/* Linux on s390x; see arch/common.h. */
#ifndef MON_KERNEL_H
#define MON_KERNEL_H

#include <sys/syscall.h>

#include "arch/common.h"

#define MON_GLIBC_SPAWN "GLIBC_2.15"

/* mmap takes its six arguments in memory. */
MON_INLINE long
mon_kernel_call(long number, long a, long b, long c, long d, long e, long f)
{
	const long all[] = {a, b, c, d, e, f};
	const long first = number == SYS_mmap ? (long)all : a;
	register long r1 __asm__("r1") = number, r2 __asm__("r2") = first;
	register long r3 __asm__("r3") = b, r4 __asm__("r4") = c;
	register long r5 __asm__("r5") = d, r6 __asm__("r6") = e;

	__asm__ volatile("svc 0"
			 : "+d"(r2)
			 : "d"(r1), "d"(r3), "d"(r4), "d"(r5), "d"(r6)
			 : "memory");
	return r2;
}

/* The stack comes first here, with the area where start may save registers. */
MON_INLINE long
mon_kernel_clone(long flags, void *stack, const int *word, void (*start)(void))
{
	register long r1 __asm__("r1") = SYS_clone, r3 __asm__("r3") = flags;
	register long r2 __asm__("r2") = (long)stack - 160;
	register const int *r5 __asm__("r5") = word;

	__asm__ volatile("svc 0; ltgr %0, %0; jnz 1f; basr %%r14, %1; 1:"
			 : "+&d"(r2)
			 : "a"(start), "d"(r1), "d"(r3), "d"(r5)
			 : "cc", "memory");
	return r2;
}

#endif
