/* mon_machine_call_on(work, argument, top); see arch/common.h. */
#include "arch/elf.inc"

	internal mon_machine_call_on
	.cfi_startproc
	LANDING
	sign_return
	stp	x29, x30, [sp, -16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	mov	x29, sp
	.cfi_def_cfa_register x29
	mov	sp, x2
	mov	x2, x0
	mov	x0, x1
	blr	x2
	mov	sp, x29
	ldp	x29, x30, [sp], 16
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
	check_return
	ret
	.cfi_endproc
	.size	mon_machine_call_on, . - mon_machine_call_on
