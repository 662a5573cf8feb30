/*
 * The call-counting hooks for x86-64; hook.h has the algorithm.
 *
 * They change no register but the flags, since a caller may keep a value in any
 * of them, as with -fipa-ra or an unusual convention.  The stack may be
 * misaligned.  The callee is at (%rsp), and the site is at:
 *
 *	8(%rbp)		for mcount, which is called after the prologue
 *	8(%rsp)		for __fentry__, before it
 */
#include "arch/elf.inc"
#include "arch/x86_64/hook.inc"

.macro	hook name, site
	.p2align 6
	public	\name
	.cfi_startproc
	LANDING
	mov	%r11, -8(%rsp)
	mov	(%rsp), %r11
	/* One branch for both bounds, and not taken by an uncounted call. */
	cmp	mon_gate(%rip), %r11
	cmovb	mon_gate+8(%rip), %r11
	cmp	mon_gate+8(%rip), %r11
	jb	2f
	mov	-8(%rsp), %r11
	ret

2:	cmpl	$0, mon_fork_page(%rip)
	je	4f
	mov	%rax, -16(%rsp)
	mov	mon_local@gottpoff(%rip), %rax
	mov	%fs:(%rax), %rax
	count	(%rsp), \site, 3f
	mov	-16(%rsp), %rax
	mov	-8(%rsp), %r11
	ret

3:	try_next_cell
	mov	-16(%rsp), %rax
4:	mov	\site, %r11
	mov	%r11, -16(%rsp)
	mov	-8(%rsp), %r11
	jmp	mon_new_arc
	.cfi_endproc
	.size	\name, . - \name
.endm

	hook	mcount, 8(%rbp)
	synonyms mcount, _mcount, __mcount, .mcount
	hook	__fentry__, 8(%rsp)

/*
 * Counts a call from the site at -16(%rsp), and leaves every register as it was.
 * The vector registers take kilobytes, so they are saved on the runtime's stack.
 */
	.type	mon_new_arc, @function
mon_new_arc:
	.cfi_startproc
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub	$8, %rsp
.irp	register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	push	%\register
.endr
	and	$-16, %rsp
	lea	mon_new_arc_aside(%rip), %rdi
	mov	%rbp, %rsi
	call	mon_os_aside
	lea	-80(%rbp), %rsp
.irp	register, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	pop	%\register
.endr
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
	.cfi_endproc
	.size	mon_new_arc, . - mon_new_arc

/* Takes the frame of mon_new_arc, with the site below and the callee above. */
	.type	mon_new_arc_aside, @function
mon_new_arc_aside:
	.cfi_startproc
	LANDING
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub	$MON_XSAVE_SIZE, %rsp
	and	$-64, %rsp
	mov	8(%rdi), %r11
	mov	-8(%rdi), %rdi
	count_slowly 0, %r11, %rsi
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
	.cfi_endproc
	.size	mon_new_arc_aside, . - mon_new_arc_aside

	.bss
	.globl	mon_has_xsave
	.hidden	mon_has_xsave
mon_has_xsave:
	.byte	0
