/* vfork, around which the runtime is told; see guest/unix/wrap_vfork.c. */
#include "arch/elf.inc"

#ifdef __linux__
#include <sys/syscall.h>

	.syntax	unified
	.arm
	.p2align 2
	public	vfork
	.fnstart
	push	{r4, lr}
	.save	{r4, lr}
	bl	mon_vfork_begins
	pop	{r4, lr}
	mov	ip, r7
	mov	r7, #SYS_vfork
	svc	#0
	mov	r7, ip
	cmp	r0, #0
	bxeq	lr
	b	mon_unix_vfork_returns
	.fnend
	.size	vfork, . - vfork
#endif
