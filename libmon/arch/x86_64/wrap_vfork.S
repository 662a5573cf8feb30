/* vfork, around which the runtime is told; see guest/unix/wrap_vfork.c. */
#include "arch/elf.inc"

#ifdef __linux__
#include <sys/syscall.h>

/*
 * The child writes over the stack, so the return address waits in %rdi.  The
 * child leaves by a jump, because the shadow stack's entry is the parent's too.
 */
	public	vfork
	.cfi_startproc
	LANDING
	push	%rax
	.cfi_adjust_cfa_offset 8
	mov	8(%rsp), %rdi
	call	*_mon_count_wrapped@GOTPCREL(%rip)
	call	mon_vfork_begins
	pop	%rax
	.cfi_adjust_cfa_offset -8
	pop	%rdi
	.cfi_adjust_cfa_offset -8
	.cfi_register %rip, %rdi
	mov	$SYS_vfork, %eax
	syscall
	test	%eax, %eax
	jnz	1f
	.byte	0x3e		/* notrack */
	jmp	*%rdi
1:	push	%rdi
	.cfi_adjust_cfa_offset 8
	.cfi_restore %rip
	mov	%eax, %edi
	jmp	mon_unix_vfork_returns
	.cfi_endproc
	.size	vfork, . - vfork
#endif
