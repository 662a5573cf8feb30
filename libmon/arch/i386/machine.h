/* i386; see arch/common.h. */
#ifndef MON_MACHINE_H
#define MON_MACHINE_H

#include "arch/common.h"
#include "arch/x86/ucontext.h"

#define MON_MACHINE_SP 4
#define MON_MACHINE_FP 5
#define MON_MACHINE_REGISTERS 8
#define MON_MACHINE_DECODES
#define MON_MACHINE_CFA_BIAS 0
#define MON_MACHINE_RED_ZONE 0
#define MON_MACHINE_FRAME_GIVES_SP true

/* clang-format off */
#define MON_MACHINE_ENTRY_RULES {					\
	.cfa = {4, MON_MACHINE_SP, MON_RULE_VALUE},			\
	.ra = {-4, MON_RULE_CFA, MON_RULE_STORED}}
#define MON_MACHINE_FRAME_RULES {					\
	.cfa = {8, MON_MACHINE_FP, MON_RULE_VALUE},			\
	.ra = {-4, MON_RULE_CFA, MON_RULE_STORED},			\
	.fp = {-8, MON_RULE_CFA, MON_RULE_STORED}}
/* clang-format on */

static inline struct mon_registers
mon_machine_registers(const ucontext_t *context)
{
	return (struct mon_registers){
	    .pc = (uintptr_t)context->MON_REGISTER(eip, EIP),
	    .sp = (uintptr_t)context->MON_REGISTER(esp, ESP),
	    .fp = (uintptr_t)context->MON_REGISTER(ebp, EBP)};
}

static inline uintptr_t
mon_machine_register(const ucontext_t *context, unsigned number)
{
	static const uint16_t places[MON_MACHINE_REGISTERS] = {
	    MON_PLACE(eax, EAX), MON_PLACE(ecx, ECX), MON_PLACE(edx, EDX),
	    MON_PLACE(ebx, EBX), MON_PLACE(esp, ESP), MON_PLACE(ebp, EBP),
	    MON_PLACE(esi, ESI), MON_PLACE(edi, EDI)};

	return *(const uintptr_t *)((const char *)context + places[number]);
}

#endif
