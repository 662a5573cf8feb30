/* AArch64; see arch/common.h. */
#ifndef MON_MACHINE_H
#define MON_MACHINE_H

#include <signal.h>

#include "arch/common.h"

#define MON_MACHINE_SP 31
#define MON_MACHINE_FP 29
#define MON_MACHINE_REGISTERS 30
#define MON_MACHINE_DECODES
#define MON_MACHINE_CFA_BIAS 0
#define MON_MACHINE_RED_ZONE 0
#define MON_MACHINE_FRAME_GIVES_SP false

/* clang-format off */
#define MON_MACHINE_ENTRY_RULES {.cfa = {0, MON_MACHINE_SP, MON_RULE_VALUE}}
#define MON_MACHINE_FRAME_RULES {					\
	.cfa = {16, MON_MACHINE_FP, MON_RULE_VALUE},			\
	.ra = {-8, MON_RULE_CFA, MON_RULE_STORED},			\
	.fp = {-16, MON_RULE_CFA, MON_RULE_STORED}}
/* clang-format on */

static inline struct mon_registers
mon_machine_registers(const ucontext_t *context)
{
	const mcontext_t *machine = &context->uc_mcontext;

#if defined(__FreeBSD__)
	const struct gpregs *saved = &machine->mc_gpregs;

	return (struct mon_registers){.pc = (uintptr_t)saved->gp_elr,
	    .sp = (uintptr_t)saved->gp_sp,
	    .fp = (uintptr_t)saved->gp_x[MON_MACHINE_FP],
	    .link = (uintptr_t)saved->gp_lr};
#elif defined(__NetBSD__)
	return (struct mon_registers){.pc = machine->__gregs[_REG_PC],
	    .sp = machine->__gregs[_REG_SP],
	    .fp = machine->__gregs[_REG_FP],
	    .link = machine->__gregs[_REG_LR]};
#else
	return (struct mon_registers){.pc = machine->pc,
	    .sp = machine->sp,
	    .fp = machine->regs[MON_MACHINE_FP],
	    .link = machine->regs[30]};
#endif
}

static inline uintptr_t
mon_machine_register(const ucontext_t *context, unsigned number)
{
#if defined(__FreeBSD__)
	return (uintptr_t)context->uc_mcontext.mc_gpregs.gp_x[number];
#elif defined(__NetBSD__)
	return context->uc_mcontext.__gregs[_REG_X0 + number];
#else
	return context->uc_mcontext.regs[number];
#endif
}

#if defined(__FreeBSD__)
#define MON_MACHINE_RESULT(context) ((context)->uc_mcontext.mc_gpregs.gp_x[0])
#elif defined(__NetBSD__)
#define MON_MACHINE_RESULT(context) ((context)->uc_mcontext.__gregs[_REG_X0])
#else
#define MON_MACHINE_RESULT(context) ((context)->uc_mcontext.regs[0])
#endif
#define MON_MACHINE_CALL_SIZE 4

/* svc, with any operand. */
static inline bool
mon_machine_is_system_call(const uint8_t *code)
{
	return code[3] == 0xd4 && code[2] < 0x20 && (code[0] & 0x1f) == 1;
}

#endif
