/* An archive member that defines NAME as a jump to TARGET. */
	.text
	.globl	NAME
	.def	NAME; .scl 2; .type 32; .endef
NAME:
	jmp	TARGET
