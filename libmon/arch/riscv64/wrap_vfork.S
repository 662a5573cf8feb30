/* vfork, around which the runtime is told; see guest/unix/wrap_vfork.c. */
#include "arch/elf.inc"

#ifdef __linux__
#include <sys/syscall.h>

#define VFORK_FLAGS 0x4111 /* CLONE_VFORK | CLONE_VM | SIGCHLD */

	.p2align 2
	public	vfork
	.cfi_startproc
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	sd	ra, 8(sp)
	.cfi_offset ra, -8
	call	mon_vfork_begins
	ld	ra, 8(sp)
	.cfi_restore ra
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
	li	a0, VFORK_FLAGS
	li	a1, 0
	li	a7, SYS_clone
	ecall
	beqz	a0, 1f
	tail	mon_unix_vfork_returns
1:	ret
	.cfi_endproc
	.size	vfork, . - vfork
#endif
