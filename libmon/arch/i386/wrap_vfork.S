/* vfork, around which the runtime is told; see guest/unix/wrap_vfork.c. */
#include "arch/elf.inc"

#ifdef __linux__
#include <sys/syscall.h>

/*
 * The child writes over the stack, so the return address waits in %ecx.  The
 * child leaves by a jump, because the shadow stack's entry is the parent's too.
 */
	public	vfork
	.cfi_startproc
	LANDING
	sub	$12, %esp
	.cfi_adjust_cfa_offset 12
	call	mon_vfork_begins
	mov	12(%esp), %ecx
	add	$16, %esp
	.cfi_adjust_cfa_offset -16
	.cfi_register %eip, %ecx
	mov	$SYS_vfork, %eax
	int	$0x80
	test	%eax, %eax
	jnz	1f
	.byte	0x3e		/* notrack */
	jmp	*%ecx
1:	push	%ecx
	.cfi_adjust_cfa_offset 4
	.cfi_restore %eip
	sub	$12, %esp
	.cfi_adjust_cfa_offset 12
	mov	%eax, (%esp)
	call	mon_unix_vfork_returns
	add	$12, %esp
	.cfi_adjust_cfa_offset -12
	ret
	.cfi_endproc
	.size	vfork, . - vfork
#endif
