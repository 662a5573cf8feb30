/* vfork, around which the runtime is told; see guest/unix/wrap_vfork.c. */
#include "arch/elf.inc"

#ifdef __linux__
#include <sys/syscall.h>

#define FRAME 32

	.abiversion 2
	.p2align 2
	public	vfork
	.cfi_startproc
0:	addis	2, 12, .TOC.-0b@ha
	addi	2, 2, .TOC.-0b@l
	.localentry vfork, . - vfork
	mflr	0
	std	0, 16(1)
	stdu	1, -FRAME(1)
	.cfi_def_cfa_offset FRAME
	.cfi_offset 65, 16
	bl	mon_vfork_begins
	nop
	addi	1, 1, FRAME
	.cfi_def_cfa_offset 0
	ld	0, 16(1)
	mtlr	0
	.cfi_restore 65
	li	0, SYS_vfork
	sc
	bns+	1f
	neg	3, 3
1:	cmpdi	3, 0
	beqlr
	b	mon_unix_vfork_returns
	.cfi_endproc
	.size	vfork, . - vfork

	.hidden	mon_unix_vfork_returns
#endif
