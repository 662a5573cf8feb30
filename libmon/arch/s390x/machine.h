/* s390x; see arch/common.h. */
#ifndef MON_MACHINE_H
#define MON_MACHINE_H

#include <signal.h>

#include "arch/common.h"

#define MON_MACHINE_SP 15
#define MON_MACHINE_FP 11
#define MON_MACHINE_REGISTERS 16
#define MON_MACHINE_CFA_BIAS 160
#define MON_MACHINE_RED_ZONE 0
#define MON_MACHINE_FRAME_GIVES_SP false

/* There is no chain of frames to follow. */
/* clang-format off */
#define MON_MACHINE_ENTRY_RULES {.cfa = {160, MON_MACHINE_SP, MON_RULE_VALUE}}
#define MON_MACHINE_FRAME_RULES {.cfa = {.kind = MON_RULE_TOO_HARD}}
/* clang-format on */

static inline struct mon_registers
mon_machine_registers(const ucontext_t *context)
{
	const mcontext_t *machine = &context->uc_mcontext;

	return (struct mon_registers){.pc = machine->psw.addr,
	    .sp = machine->gregs[MON_MACHINE_SP],
	    .fp = machine->gregs[MON_MACHINE_FP],
	    .link = machine->gregs[14]};
}

static inline uintptr_t
mon_machine_register(const ucontext_t *context, unsigned number)
{
	return context->uc_mcontext.gregs[number];
}

#endif
