/*
 * gcc's call-counting hook for ARM.  After its prologue a function runs
 *
 *	push	{lr}		the site
 *	bl	__gnu_mcount_nc	lr is now the callee
 *
 * and the hook must pop the site back into lr.  r0 to r3 and d0 to d7 may hold
 * arguments, and ip the static chain.  With -fipa-ra a caller may keep a value
 * in any other.  The stack may be misaligned.
 */
#include "arch/elf.inc"

	.syntax	unified
	.arm
	.p2align 2
	public	__gnu_mcount_nc
	.fnstart
	.pad	#4
	push	{r0-r3, r7, ip, lr}
	.save	{r0-r3, r7, ip, lr}
	mov	r7, sp
	.setfp	r7, sp
	ldr	r0, [r7, #28]
	bic	r0, r0, #1
	bic	r1, lr, #1
	bic	sp, r7, #7
	push	{r0, r1}
	bl	mon_count_known_call
	cmp	r0, #0
	adreq	r0, mon_new_arc
	moveq	r1, sp
	bleq	mon_os_aside
	mov	sp, r7
	pop	{r0-r3, r7, ip}
	ldr	lr, [sp, #4]
	ldr	pc, [sp], #8
	.fnend
	.size	__gnu_mcount_nc, . - __gnu_mcount_nc

/* Runs aside.  Calls mon_count_call with the two words at r0. */
	.type	mon_new_arc, %function
mon_new_arc:
	.fnstart
	push	{r4, lr}
	.save	{r4, lr}
#ifdef __ARM_PCS_VFP
	vpush	{d0-d7}
	.vsave	{d0-d7}
	/* These are numbers, or the whole program would be marked as needing them. */
	sub	sp, #128
	.pad	#128
	ldr	r4, .Lhas_d32
1:	ldrb	r4, [pc, r4]
	cmp	r4, #0
	.inst	0x1ccd0b20	/* vstmiane sp, {d16-d31} */
#endif
	ldm	r0, {r0, r1}
	bl	mon_count_call
#ifdef __ARM_PCS_VFP
	cmp	r4, #0
	.inst	0x1cdd0b20	/* vldmiane sp, {d16-d31} */
	add	sp, #128
	vpop	{d0-d7}
#endif
	pop	{r4, pc}
#ifdef __ARM_PCS_VFP
.Lhas_d32:
	.word	mon_has_d32 - 1b - 8
#endif
	.fnend
	.size	mon_new_arc, . - mon_new_arc

	.bss
	.globl	mon_has_d32
	.hidden	mon_has_d32
mon_has_d32:
	.byte	0
