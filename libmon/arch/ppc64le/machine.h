/* Little-endian 64-bit POWER; see arch/common.h. */
#ifndef MON_MACHINE_H
#define MON_MACHINE_H

#include <signal.h>

#include "arch/common.h"

#define MON_MACHINE_SP 1
#define MON_MACHINE_FP 31
#define MON_MACHINE_REGISTERS 32
#define MON_MACHINE_DECODES
#define MON_MACHINE_CFA_BIAS 0
#define MON_MACHINE_RED_ZONE 288
#define MON_MACHINE_FRAME_GIVES_SP true

/* The ABI keeps a chain of frames at the stack pointer. */
/* clang-format off */
#define MON_MACHINE_ENTRY_RULES {.cfa = {0, MON_MACHINE_SP, MON_RULE_VALUE}}
#define MON_MACHINE_FRAME_RULES {					\
	.cfa = {0, MON_MACHINE_SP, MON_RULE_STORED},			\
	.ra = {16, MON_RULE_CFA, MON_RULE_STORED},			\
	.fp = {.kind = MON_RULE_UNDEFINED}}
/* clang-format on */

static inline struct mon_registers
mon_machine_registers(const ucontext_t *context)
{
	enum {
		NEXT_INSTRUCTION = 32,
		LINK = 36
	};
	const unsigned long *saved = context->uc_mcontext.gp_regs;

	return (struct mon_registers){.pc = saved[NEXT_INSTRUCTION],
	    .sp = saved[MON_MACHINE_SP],
	    .fp = saved[MON_MACHINE_FP],
	    .link = saved[LINK]};
}

static inline uintptr_t
mon_machine_register(const ucontext_t *context, unsigned number)
{
	return context->uc_mcontext.gp_regs[number];
}

#endif
