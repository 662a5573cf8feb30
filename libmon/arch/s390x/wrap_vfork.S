/* vfork, around which the runtime is told; see guest/unix/wrap_vfork.c. */
#include "arch/elf.inc"

#ifdef __linux__
#include <sys/syscall.h>

	.p2align 3
	public	vfork
	.cfi_startproc
	stmg	%r14, %r15, 112(%r15)
	.cfi_offset %r14, -48
	.cfi_offset %r15, -40
	aghi	%r15, -160
	.cfi_adjust_cfa_offset 160
	brasl	%r14, mon_vfork_begins
	lmg	%r14, %r15, 272(%r15)
	.cfi_adjust_cfa_offset -160
	.cfi_restore %r14
	.cfi_restore %r15
	svc	SYS_vfork
	ltgr	%r2, %r2
	bzr	%r14
	jg	mon_unix_vfork_returns
	.cfi_endproc
	.size	vfork, . - vfork
#endif
