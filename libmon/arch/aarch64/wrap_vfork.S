/* vfork, around which the runtime is told; see guest/unix/wrap_vfork.c. */
#include "arch/elf.inc"

#ifdef __linux__
#include <sys/syscall.h>

#define VFORK_FLAGS 0x4111 /* CLONE_VFORK | CLONE_VM | SIGCHLD */

	.p2align 2
	public	vfork
	.cfi_startproc
	LANDING
	sign_return
	str	x30, [sp, -16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x30, -16
	bl	mon_vfork_begins
	ldr	x30, [sp], 16
	.cfi_def_cfa_offset 0
	.cfi_restore x30
	check_return
	mov	x0, VFORK_FLAGS
	mov	x1, 0
	mov	x8, SYS_clone
	svc	0
	cbz	x0, 1f
	b	mon_unix_vfork_returns
1:	ret
	.cfi_endproc
	.size	vfork, . - vfork
#endif
