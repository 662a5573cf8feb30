/* Directives that the hooks of every ELF target use. */

/*
 * Where the compiler marks the C for Intel's CET, its <cet.h> adds the same
 * note here, and names the instruction that an indirect call must land on.
 */
#ifdef __CET__
#include <cet.h>
#define LANDING _CET_ENDBR
#elif defined(__aarch64__)
/*
 * AArch64 has no such header.  The instructions for BTI and PAC are written as
 * hints, which any assembler knows and a CPU without the feature ignores.
 */
#define LANDING hint 34 /* bti c */

/* These surround the time that x30 spends on the stack. */
.macro	sign_return
	hint	25 /* paciasp */
	.cfi_window_save /* the older name of .cfi_negate_ra_state */
.endm

.macro	check_return
	hint	29 /* autiasp */
	.cfi_window_save
.endm

	.section .note.gnu.property, "a", %note
	.p2align 3
	.long	4, 16, 5 /* two sizes, and NT_GNU_PROPERTY_TYPE_0 */
	.asciz	"GNU"
	.long	0xc0000000, 4 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND, size */
	.long	3, 0 /* BTI and PAC, and padding */
#else
#define LANDING
#endif

/* A function that only the runtime calls. */
.macro	internal name
	.p2align 2
	.globl	\name
	.hidden	\name
	.type	\name, %function
\name:
.endm

/* Weak, like the rest of the interface. */
.macro	public name
	.weak	\name
	.type	\name, %function
\name:
.endm

/* The other names that compilers call the hook by, here and on the BSDs. */
.macro	synonyms target, names:vararg
.irp	name, \names
#ifdef __FreeBSD__ /* whose loader prefers libc's strong symbol to a weak one */
	.globl	\name
#else
	.weak	\name
#endif
	.type	\name, %function
	.set	\name, \target
.endr
.endm

	.section .note.GNU-stack, "", %progbits
	.text
