/*
 * The call-counting hook for Windows on x86-64; hook.h has the algorithm.
 *
 * It is called before the prologue, and changes no register but the flags.
 * There is no red zone, and the shadow space is the callee's.
 *
 *	24(%rsp)  site
 *	16(%rsp)  callee
 *	(%rsp)    %rax and %r11, once pushed
 *
 * The sampler may stop a thread anywhere here, so each way out is an epilogue
 * of the form that an unwinder recognises.
 */
#include "arch/x86_64/hook.inc"
#include "arch/x86_64/windows/storage.h"

#define SHADOW_SPACE 64 /* 32 bytes, and as many to keep the alignment */

	.text
	.p2align 6
	.globl	__fentry__
	.def	__fentry__; .scl 2; .type 32; .endef
	.seh_proc __fentry__
__fentry__:
	push	%r11
	.seh_stackalloc 8
	push	%rax
	.seh_stackalloc 8
	.seh_endprologue
	mov	16(%rsp), %r11
	cmp	mon_gate+8(%rip), %r11
	jae	2f
	cmp	mon_gate(%rip), %r11
	jb	2f
	mov	_tls_index(%rip), %eax
	mov	%gs:MON_THREAD_STORAGE, %r11
	mov	(%r11,%rax,8), %rax
	mov	mon_first_local@secrel32(%rax), %rax
	mov	16(%rsp), %r11
	count	16(%rsp), 24(%rsp), 3f
2:	pop	%rax
	pop	%r11
	ret

3:	try_next_cell
	pop	%rax
	pop	%r11
	jmp	mon_new_arc
	.seh_endproc

/*
 * Calls mon_count_call(site, callee) and leaves every register as it was.  The
 * frame is smaller than a page, so it cannot step over the stack's guard.
 */
	.def	mon_new_arc; .scl 3; .type 32; .endef
	.seh_proc mon_new_arc
mon_new_arc:
	push	%rbp
	.seh_pushreg %rbp
	mov	%rsp, %rbp
	.seh_setframe %rbp, 0
	.seh_endprologue
.irp	register, rax, rcx, rdx, r8, r9, r10, r11
	push	%\register
.endr
	sub	$SHADOW_SPACE+MON_XSAVE_SIZE, %rsp
	and	$-64, %rsp
	mov	16(%rbp), %rcx
	count_slowly SHADOW_SPACE, 8(%rbp), %rdx
	lea	-56(%rbp), %rsp
.irp	register, r11, r10, r9, r8, rdx, rcx, rax
	pop	%\register
.endr
	pop	%rbp
	ret
	.seh_endproc

	.bss
	.globl	mon_has_xsave
mon_has_xsave:
	.byte	0
