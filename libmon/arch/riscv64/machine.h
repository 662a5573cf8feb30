/* 64-bit RISC-V; see arch/common.h. */
#ifndef MON_MACHINE_H
#define MON_MACHINE_H

#include <signal.h>

#include "arch/common.h"

#define MON_MACHINE_SP 2
#define MON_MACHINE_FP 8
#define MON_MACHINE_REGISTERS 32
#define MON_MACHINE_DECODES
#define MON_MACHINE_CFA_BIAS 0
#define MON_MACHINE_RED_ZONE 0
#define MON_MACHINE_FRAME_GIVES_SP true

/* clang-format off */
#define MON_MACHINE_ENTRY_RULES {.cfa = {0, MON_MACHINE_SP, MON_RULE_VALUE}}
#define MON_MACHINE_FRAME_RULES {					\
	.cfa = {0, MON_MACHINE_FP, MON_RULE_VALUE},			\
	.ra = {-8, MON_RULE_CFA, MON_RULE_STORED},			\
	.fp = {-16, MON_RULE_CFA, MON_RULE_STORED}}
/* clang-format on */

/* The context keeps the pc in the slot of register 0. */
static inline struct mon_registers
mon_machine_registers(const ucontext_t *context)
{
	const unsigned long *x = context->uc_mcontext.__gregs;

	return (struct mon_registers){.pc = x[0],
	    .sp = x[MON_MACHINE_SP],
	    .fp = x[MON_MACHINE_FP],
	    .link = x[1]};
}

static inline uintptr_t
mon_machine_register(const ucontext_t *context, unsigned number)
{
	return context->uc_mcontext.__gregs[number];
}

#endif
