/* 32-bit ARM; see arch/common.h. */
#ifndef MON_MACHINE_H
#define MON_MACHINE_H

#include <signal.h>

#include "arch/common.h"

#define MON_MACHINE_SP 13
#define MON_MACHINE_FP 7     /* in Thumb code */
#define MON_MACHINE_SPARE 11 /* the frame pointer of ARM code */
#define MON_MACHINE_REGISTERS 13
#define MON_MACHINE_CFA_BIAS 0
#define MON_MACHINE_RED_ZONE 4 /* only the word that the hook will pop */
#define MON_MACHINE_FRAME_GIVES_SP false
#define MON_MACHINE_HAS_OWN_TABLES

/* Frames have no fixed layout, so there is no chain to follow. */
/* clang-format off */
#define MON_MACHINE_ENTRY_RULES {.cfa = {0, MON_MACHINE_SP, MON_RULE_VALUE}}
#define MON_MACHINE_FRAME_RULES {.cfa = {.kind = MON_RULE_TOO_HARD}}
/* clang-format on */

static inline struct mon_registers
mon_machine_registers(const ucontext_t *context)
{
	const mcontext_t *machine = &context->uc_mcontext;
	const unsigned thumb_bit = 5;

	return (struct mon_registers){.pc = machine->arm_pc,
	    .sp = machine->arm_sp,
	    .fp = machine->arm_r7,
	    .link = machine->arm_lr,
	    .spare = machine->arm_fp,
	    .pc_tag = machine->arm_cpsr >> thumb_bit & 1};
}

static inline uintptr_t
mon_machine_register(const ucontext_t *context, unsigned number)
{
	return (&context->uc_mcontext.arm_r0)[number];
}

#endif
