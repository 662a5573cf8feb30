/*
 * The call-counting hooks for x86-64; hook.h has the algorithm.
 *
 * The compiler saves nothing, so every register that can carry an argument is
 * live: %rdi %rsi %rdx %rcx %r8 %r9, the vector registers, %al for varargs and
 * %r10 for the static chain.  Only %r11 and the flags are free, and the stack
 * may be misaligned.
 *
 *	mcount, after the prologue	__fentry__, before it
 *
 *	8(%rbp)   site			8(%rsp)   site
 *	(%rsp)    callee		(%rsp)    callee
 *	-8(%rsp)  %rax, in the red zone, for both
 */
#include "arch/elf.inc"
#include "arch/x86_64/hook.inc"

.macro	hook name, site
	.p2align 6
	public	\name
	.cfi_startproc
	mov	(%rsp), %r11
	/* A call outside the gate takes no branch, which would be costly. */
	cmp	mon_gate(%rip), %r11
	cmovb	mon_gate+8(%rip), %r11
	cmp	mon_gate+8(%rip), %r11
	jb	2f
	ret

2:	mov	%rax, -8(%rsp)
	mov	mon_local@gottpoff(%rip), %rax
	mov	%fs:(%rax), %rax
	count	(%rsp), \site, 3f
	mov	-8(%rsp), %rax
	ret

3:	try_next_cell
	mov	-8(%rsp), %rax
	mov	\site, %r11
	jmp	mon_new_arc
	.cfi_endproc
	.size	\name, . - \name
.endm

	hook	mcount, 8(%rbp)
	synonyms mcount, _mcount, __mcount, .mcount
	hook	__fentry__, 8(%rsp)

/* Calls mon_count_call(%r11, callee) and leaves every register as it was. */
	.type	mon_new_arc, @function
mon_new_arc:
	.cfi_startproc
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
.irp	register, rax, rcx, rdx, rsi, rdi, r8, r9, r10
	push	%\register
.endr
	sub	$MON_XSAVE_SIZE, %rsp
	and	$-64, %rsp
	mov	%r11, %rdi
	count_slowly 0, %rsi
	lea	-64(%rbp), %rsp
.irp	register, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	pop	%\register
.endr
	pop	%rbp
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
	.cfi_endproc
	.size	mon_new_arc, . - mon_new_arc

	.bss
	.globl	mon_has_xsave
	.hidden	mon_has_xsave
mon_has_xsave:
	.byte	0
