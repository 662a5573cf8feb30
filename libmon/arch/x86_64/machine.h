/* x86-64; see arch/common.h. */
#ifndef MON_MACHINE_H
#define MON_MACHINE_H

#include "arch/common.h"
#include "arch/x86/ucontext.h"

#define MON_MACHINE_SP 7
#define MON_MACHINE_FP 6
#define MON_MACHINE_CFA_BIAS 0
#define MON_MACHINE_RED_ZONE 128
#define MON_MACHINE_FRAME_GIVES_SP true

/* clang-format off */
#define MON_MACHINE_ENTRY_RULES {					\
	.cfa = {8, MON_MACHINE_SP, MON_RULE_VALUE},			\
	.ra = {-8, MON_RULE_CFA, MON_RULE_STORED}}
#define MON_MACHINE_FRAME_RULES {					\
	.cfa = {16, MON_MACHINE_FP, MON_RULE_VALUE},			\
	.ra = {-8, MON_RULE_CFA, MON_RULE_STORED},			\
	.fp = {-16, MON_RULE_CFA, MON_RULE_STORED}}
/* clang-format on */

static inline struct mon_registers
mon_machine_registers(const ucontext_t *context)
{
	return (struct mon_registers){
	    .pc = (uintptr_t)context->MON_REGISTER(rip, RIP),
	    .sp = (uintptr_t)context->MON_REGISTER(rsp, RSP),
	    .fp = (uintptr_t)context->MON_REGISTER(rbp, RBP)};
}

#define MON_MACHINE_RESULT(context) ((context)->MON_REGISTER(rax, RAX))
#define MON_MACHINE_CALL_SIZE 2

static inline bool
mon_machine_is_system_call(const uint8_t *code)
{
	return code[0] == 0x0f && code[1] == 0x05;
}

#endif
