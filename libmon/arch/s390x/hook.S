/*
 * gcc's call-counting hooks for s390x.  Both are called before the prologue,
 * so %r2 to %r6, %f0 %f2 %f4 %f6 and %v24 to %v31 may hold arguments and %r0
 * the static chain.  They save those and leave the work to mon_hook().
 *
 *	_mcount			__fentry__
 *
 *	8(%r15)   site		%r14   site
 *	%r14      callee	%r0    callee
 */
#include "arch/elf.inc"

#define GENERAL 160 /* below that, the save area that we owe to a callee */
#define LINK 208
#define FLOATING 216
#define VECTOR 248
#define FRAME 376

	.machine "z13"

/* Stores or loads the vector registers, where there are any. */
.macro	if_vectors instruction
	larl	%r1, mon_has_vectors
	cli	0(%r1), 0
	je	1f
	\instruction %v24, %v31, VECTOR(%r15)
1:
.endm

.macro	save
	aghi	%r15, -FRAME
	.cfi_adjust_cfa_offset FRAME
	stmg	%r0, %r5, GENERAL(%r15)
	stg	%r14, LINK(%r15)
	.cfi_rel_offset %r14, LINK
.irp	n, 0, 2, 4, 6
	std	%f\n, FLOATING+4*\n(%r15)
.endr
	if_vectors vstm
.endm

.macro	restore
	if_vectors vlm
.irp	n, 0, 2, 4, 6
	ld	%f\n, FLOATING+4*\n(%r15)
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
	brasl	%r14, mon_hook
	restore
	br	%r14
	.cfi_endproc
	.size	_mcount, . - _mcount

	public	__fentry__
	.cfi_startproc
	save
	lgr	%r2, %r14
	lgr	%r3, %r0
	brasl	%r14, mon_hook
	restore
	lgr	%r1, %r0
	br	%r1
	.cfi_endproc
	.size	__fentry__, . - __fentry__

	.bss
	.p2align 1
	.globl	mon_has_vectors
	.hidden	mon_has_vectors
mon_has_vectors:
	.byte	0
