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
#include "arch/x86/x86.h"
#include "hook.h"

.macro	hook name, site
	.p2align 6
	public	\name
	.cfi_startproc
	mov	(%rsp), %r11
	cmp	mon_gate+8(%rip), %r11
	jae	2f
	cmp	mon_gate(%rip), %r11
	jb	2f
	mov	%rax, -8(%rsp)
	mov	mon_local@gottpoff(%rip), %rax
	mov	%fs:(%rax), %rax
	add	\site, %r11d
	imul	$MON_HASH_FACTOR, %r11, %r11
	shr	$MON_HASH_SHIFT, %r11
	and	MON_TABLE_MASK(%rax), %r11d
	add	%rax, %r11
1:	mov	(%rsp), %rax
	cmp	MON_TABLE_CELLS+MON_CELL_CALLEE(%r11), %rax
	jne	3f
	mov	\site, %rax
	cmp	MON_TABLE_CELLS+MON_CELL_SITE(%r11), %rax
	jne	3f
	incq	MON_TABLE_CELLS+MON_CELL_CALLS(%r11)
	mov	-8(%rsp), %rax
2:	ret

3:	add	$MON_CELL_SIZE, %r11
	cmpq	$0, MON_TABLE_CELLS+MON_CELL_CALLEE-MON_CELL_SIZE(%r11)
	jne	1b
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
	mov	8(%rbp), %rsi
	cmpb	$0, mon_has_xsave(%rip)
	je	1f

	xor	%edx, %edx
.irp	word, 0, 1, 2, 3, 4, 5, 6, 7
	mov	%rdx, MON_XSAVE_HEADER+8*\word(%rsp)
.endr
	mov	$MON_XSAVE_PARTS, %eax
	xsave	(%rsp)
	call	mon_count_call
	xor	%edx, %edx
	mov	$MON_XSAVE_PARTS, %eax
	xrstor	(%rsp)
	jmp	2f

1:	fxsave	(%rsp)
	call	mon_count_call
	fxrstor	(%rsp)

2:	lea	-64(%rbp), %rsp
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
