/* Linux on x86-64; see arch/common.h. */
#ifndef MON_KERNEL_H
#define MON_KERNEL_H

#include <sys/syscall.h>

#include "arch/common.h"

#define MON_GLIBC_SPAWN "GLIBC_2.15"

MON_INLINE long
mon_kernel_call(long number, long a, long b, long c, long d, long e, long f)
{
	register long r10 __asm__("r10") = d, r8 __asm__("r8") = e;
	register long r9 __asm__("r9") = f;

	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
	return number;
}

MON_INLINE long
mon_kernel_clone(long flags, void *stack, const int *word, void (*start)(void))
{
	register const int *r10 __asm__("r10") = word;
	long result = SYS_clone;

	__asm__ volatile("syscall; test %%eax, %%eax; jnz 1f; call *%1; 1:"
			 : "+a"(result)
			 : "d"(start), "D"(flags), "S"(stack), "r"(r10)
			 : "rcx", "r11", "cc", "memory");
	return result;
}

#define MON_KERNEL_ASK_VALGRIND(request, answer)                          \
	__asm__ volatile("rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi;" \
			 "rol $51, %%rdi; xchg %%rbx, %%rbx"              \
			 : "+d"(answer)                                   \
			 : "a"(request)                                   \
			 : "cc", "memory")

#endif
