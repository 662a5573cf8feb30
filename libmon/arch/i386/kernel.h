/* Linux on i386; see arch/common.h. */
#ifndef MON_KERNEL_H
#define MON_KERNEL_H

#include <sys/syscall.h>

#include "arch/common.h"

#define MON_GLIBC_SPAWN "GLIBC_2.15"
#define MON_GLIBC_POPEN "GLIBC_2.1"

/* Only mmap2 has a sixth argument, which goes in the frame pointer. */
MON_INLINE long
mon_kernel_call(long number, long a, long b, long c, long d, long e, long f)
{
	const long last[] = {number, f};

	if (number == SYS_mmap2)
		__asm__ volatile(
		    "push %%ebp; mov 4(%%eax), %%ebp;"
		    "mov (%%eax), %%eax; int $0x80; pop %%ebp"
		    : "=a"(number)
		    : "0"(last), "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
		    : "memory");
	else
		__asm__ volatile("int $0x80"
				 : "+a"(number)
				 : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
				 : "memory");
	return number;
}

MON_INLINE long
mon_kernel_clone(long flags, void *stack, const int *word, void (*start)(void))
{
	long result = SYS_clone;

	__asm__ volatile("int $0x80; test %%eax, %%eax; jnz 1f; call *%1; 1:"
			 : "+a"(result)
			 : "d"(start), "b"(flags), "c"(stack), "D"(word)
			 : "cc", "memory");
	return result;
}

#define MON_KERNEL_ASK_VALGRIND(request, answer)                          \
	__asm__ volatile("rol $3, %%edi; rol $13, %%edi; rol $29, %%edi;" \
			 "rol $19, %%edi; xchg %%ebx, %%ebx"              \
			 : "+d"(answer)                                   \
			 : "a"(request)                                   \
			 : "cc", "memory")

#endif
