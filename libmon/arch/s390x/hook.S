/*
 * gcc's call-counting hooks for s390x.  Both are called before the prologue,
 * so %r2 to %r6, %f0 %f2 %f4 %f6 and %v24 to %v31 may hold arguments and %r0
 * the static chain.  With -fipa-ra a caller may keep a value in any other.  The
 * vectors are saved only on the slow path.
 *
 *	_mcount			__fentry__
 *
 *	8(%r15)   site		%r14   site
 *	%r14      callee	%r0    callee
 */
#include "arch/elf.inc"

#define SAVE_AREA 160 /* that every function owes to its callees */
#define GENERAL SAVE_AREA
#define LINK 208
#define FLOATING 216
#define SITE 280
#define CALLEE 288
#define FRAME 296

	.machine "z13"

/* An unwinder takes %r15 to be unchanged unless it is told otherwise. */
.macro	save
	aghi	%r15, -FRAME
	.cfi_adjust_cfa_offset FRAME
	.cfi_val_offset %r15, -SAVE_AREA
	stmg	%r0, %r5, GENERAL(%r15)
	stg	%r14, LINK(%r15)
	.cfi_rel_offset %r14, LINK
.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	std	%f\n, FLOATING+8*\n(%r15)
.endr
.endm

/* Takes the site in %r2 and the callee in %r3. */
.macro	count_and_restore
	stmg	%r2, %r3, SITE(%r15)
	brasl	%r14, mon_count_known_call
	ltr	%r2, %r2
	jnz	1f
	larl	%r2, mon_new_arc
	la	%r3, SITE(%r15)
	brasl	%r14, mon_os_aside
1:
.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	ld	%f\n, FLOATING+8*\n(%r15)
.endr
	lmg	%r0, %r5, GENERAL(%r15)
	lg	%r14, LINK(%r15)
	.cfi_restore %r14
	aghi	%r15, FRAME
	.cfi_adjust_cfa_offset -FRAME
.endm

	.p2align 3
	public	_mcount
	.cfi_startproc
	save
	lg	%r2, FRAME+8(%r15)
	lgr	%r3, %r14
	count_and_restore
	br	%r14
	.cfi_endproc
	.size	_mcount, . - _mcount

	public	__fentry__
	.cfi_startproc
	save
	lgr	%r2, %r14
	lgr	%r3, %r0
	count_and_restore
	lgr	%r1, %r0
	br	%r1
	.cfi_endproc
	.size	__fentry__, . - __fentry__

/* Stores or loads the vector registers, where there are any. */
.macro	if_vectors instruction
	larl	%r1, mon_has_vectors
	cli	0(%r1), 0
	je	1f
	\instruction %v0, %v15, SAVE_AREA(%r15)
	\instruction %v16, %v31, SAVE_AREA+256(%r15)
1:
.endm

/* Runs aside.  Calls mon_count_call with the two words at %r2. */
	.type	mon_new_arc, @function
mon_new_arc:
	.cfi_startproc
	stmg	%r14, %r15, 112(%r15)
	.cfi_offset %r14, -48
	.cfi_offset %r15, -40
	aghi	%r15, -(SAVE_AREA+512)
	.cfi_adjust_cfa_offset SAVE_AREA+512
	if_vectors vstm
	lmg	%r2, %r3, 0(%r2)
	brasl	%r14, mon_count_call
	if_vectors vlm
	lmg	%r14, %r15, SAVE_AREA+512+112(%r15)
	.cfi_def_cfa_offset SAVE_AREA
	.cfi_restore %r14
	.cfi_restore %r15
	br	%r14
	.cfi_endproc
	.size	mon_new_arc, . - mon_new_arc

	.bss
	.p2align 1
	.globl	mon_has_vectors
	.hidden	mon_has_vectors
mon_has_vectors:
	.byte	0
