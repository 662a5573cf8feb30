/* What stepping.c runs: frames of x86-64 that no C compiler makes. */
	.text
	.globl	stepped
stepped:
	.cfi_startproc
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	call	cfa_in_frame
	call	cfa_by_index
	call	cfa_in_scratch
	call	cfa_in_saved
	call	as_in_go
	push	$0
	push	$0
	call	as_in_v8
	lea	as_in_baseline(%rip), %rcx
	call	*%rcx
	call	finish
	.cfi_endproc

/* It changes only a register that it saves. */
borrow_rbx:
	.cfi_startproc
	push	%rbx
	.cfi_def_cfa_offset 16
	.cfi_offset %rbx, -16
	xor	%ebx, %ebx
	pop	%rbx
	.cfi_def_cfa_offset 8
	.cfi_restore %rbx
	ret
	.cfi_endproc

cfa_in_frame:
	.cfi_startproc
	mov	%rsp, %rax
	.cfi_def_cfa_register %rax
	sub	$128, %rsp
	and	$-64, %rsp
	mov	%rax, 8(%rsp)
	.cfi_escape 0x0f, 5, 0x77, 8, 0x06, 0x23, 8	/* *(rsp + 8) + 8 */
	xor	%eax, %eax
	call	borrow_rbx
	mov	8(%rsp), %rsp
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc

cfa_by_index:
	.cfi_startproc
	mov	%rsp, %rax
	.cfi_def_cfa_register %rax
	mov	$5, %r9d
	sub	$128, %rsp
	mov	%rax, 8(%rsp, %r9, 8)
	/* *(rsp + 8 + r9 * 8) + 8 */
	.cfi_escape 0x0f, 10, 0x77, 8, 0x79, 0, 0x38, 0x1e, 0x22, 0x06, 0x23, 8
	xor	%eax, %eax
	call	borrow_rbx
	mov	8(%rsp, %r9, 8), %rsp
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc

cfa_in_scratch:
	.cfi_startproc
	mov	%rsp, %r11
	.cfi_def_cfa_register %r11
	sub	$128, %rsp
	and	$-64, %rsp
	call	borrow_rbx
	mov	%r11, %rsp
	.cfi_def_cfa_register %rsp
	ret
	.cfi_endproc

cfa_in_saved:
	.cfi_startproc
	push	%rbx
	.cfi_def_cfa_offset 16
	.cfi_offset %rbx, -16
	mov	%rsp, %rbx
	.cfi_def_cfa_register %rbx
	and	$-64, %rsp
	call	borrow_rbx
	mov	%rbx, %rsp
	.cfi_def_cfa_register %rsp
	pop	%rbx
	.cfi_def_cfa_offset 8
	.cfi_restore %rbx
	ret
	.cfi_endproc

/* These two have no tables. */
as_in_go:
	sub	$24, %rsp
	mov	%rbp, 16(%rsp)
	lea	16(%rsp), %rbp
	call	borrow_rbx
	mov	16(%rsp), %rbp
	add	$24, %rsp
	ret

as_in_v8:
	push	%rbp
	mov	%rsp, %rbp
	push	%rsi
	push	%rdi
	lea	as_in_go(%rip), %rcx
	call	*%rcx
	mov	%rbp, %rsp
	pop	%rbp
	ret	$16

/* V8's baseline code makes its frame and leaves it through other functions. */
as_in_baseline:
	.cfi_startproc
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	push	%rsi
	lea	2f(%rip), %r10
	lea	1f(%rip), %rcx
	jmp	*%rcx
1:	.byte	0xe8		/* the tables end within this call */
	.cfi_endproc
	.long	borrow_rbx - . - 4
	mov	-8(%rbp), %rsi
	jmp	*%r10
	.cfi_startproc
	.cfi_def_cfa %rbp, 16
	.cfi_offset %rbp, -16
2:	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
	.cfi_endproc

	.section .note.GNU-stack, "", @progbits
