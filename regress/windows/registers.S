/*
 * bool keeps_registers(bool with_avx): fills the registers that a call may
 * change, calls a function that has the hook, and compares.
 */
#define GENERAL rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
#define VECTORS 0, 1, 2, 3, 4, 5

	.data
pattern:
	.ascii	"Each register gets the bytes at an offset of its own in this line."

	.text
	.def	hooked; .scl 3; .type 32; .endef
hooked:
	call	__fentry__
	ret

.macro	load_general
	.set	at, 0
.irp	register, GENERAL
	mov	pattern+at(%rip), %\register
	.set	at, at + 1
.endr
.endm

.macro	check_general
	.set	at, 0
.irp	register, GENERAL
	cmp	pattern+at(%rip), %\register
	jne	changed
	.set	at, at + 1
.endr
.endm

	.globl	keeps_registers
keeps_registers:
	push	%rsi
	push	%rdi
	sub	$40, %rsp
	test	%cl, %cl
	jnz	wide
.irp	n, VECTORS
	movdqu	pattern+\n(%rip), %xmm\n
.endr
	load_general
	call	hooked
	check_general
.irp	n, VECTORS
	movq	%xmm\n, %rax
	cmp	pattern+\n(%rip), %rax
	jne	changed
.endr
	jmp	kept

wide:
.irp	n, VECTORS
	vmovdqu	pattern+\n(%rip), %ymm\n
.endr
	load_general
	call	hooked
	check_general
.irp	n, VECTORS
	vxorps	pattern+\n(%rip), %ymm\n, %ymm\n
	vptest	%ymm\n, %ymm\n
	jnz	changed
.endr

kept:
	mov	$1, %eax
	jmp	done
changed:
	xor	%eax, %eax
done:
	add	$40, %rsp
	pop	%rdi
	pop	%rsi
	ret
