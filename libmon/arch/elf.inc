/* Directives that the hooks of every ELF target use. */

/* Weak, like the rest of the interface. */
.macro	public name
	.weak	\name
	.type	\name, %function
\name:
.endm

/* The other names that compilers call the hook by, here and on the BSDs. */
.macro	synonyms target, names:vararg
.irp	name, \names
	.weak	\name
	.type	\name, %function
	.set	\name, \target
.endr
.endm

	.section .note.GNU-stack, "", %progbits
	.text
