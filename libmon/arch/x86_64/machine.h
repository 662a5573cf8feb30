/* x86-64; see arch/common.h. */
#ifndef MON_MACHINE_H
#define MON_MACHINE_H

#include "arch/common.h"
#include "arch/x86/ucontext.h"

#define MON_MACHINE_SP 7
#define MON_MACHINE_FP 6
#define MON_MACHINE_REGISTERS 16
#define MON_MACHINE_DECODES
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

static inline uintptr_t
mon_machine_register(const ucontext_t *context, unsigned number)
{
	static const uint16_t places[MON_MACHINE_REGISTERS] = {
	    MON_PLACE(rax, RAX), MON_PLACE(rdx, RDX), MON_PLACE(rcx, RCX),
	    MON_PLACE(rbx, RBX), MON_PLACE(rsi, RSI), MON_PLACE(rdi, RDI),
	    MON_PLACE(rbp, RBP), MON_PLACE(rsp, RSP), MON_PLACE(r8, R8),
	    MON_PLACE(r9, R9), MON_PLACE(r10, R10), MON_PLACE(r11, R11),
	    MON_PLACE(r12, R12), MON_PLACE(r13, R13), MON_PLACE(r14, R14),
	    MON_PLACE(r15, R15)};

	return *(const uintptr_t *)((const char *)context + places[number]);
}

#define MON_MACHINE_RESULT(context) ((context)->MON_REGISTER(rax, RAX))
#define MON_MACHINE_CALL_SIZE 2

static inline bool
mon_machine_is_system_call(const uint8_t *code)
{
	return code[0] == 0x0f && code[1] == 0x05;
}

#endif
