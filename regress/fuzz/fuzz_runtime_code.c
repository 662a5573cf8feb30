/* The input is code of x86-64, which is followed from a few places in it. */
#include <stdlib.h>

/* That header needs x86-64's signal context; these are all that is used. */
#define MON_ARCH_H
#define MON_ARCH_PUSHED_ARGUMENTS 0
#define MON_MACHINE_H
#define MON_MACHINE_SP 7
#define MON_MACHINE_FP 6
#define MON_MACHINE_REGISTERS 16
#define MON_MACHINE_DECODES
#define MON_MACHINE_FRAME_GIVES_SP true
/* clang-format off */
#define MON_MACHINE_ENTRY_RULES {.cfa = {8, MON_MACHINE_SP, MON_RULE_VALUE}}
#define MON_MACHINE_FRAME_RULES {					\
	.cfa = {16, MON_MACHINE_FP, MON_RULE_VALUE},			\
	.fp = {-16, MON_RULE_CFA, MON_RULE_STORED}}
/* clang-format on */

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "arch/x86/decode.c"
#include "unwind/follow.c"
/* NOLINTEND(bugprone-suspicious-include) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct mon_bytes input;

static bool
read_code(struct mon_stack_reader *reader, uintptr_t address,
    uint8_t code[MON_CODE_WINDOW])
{
	(void)reader;
	if (address >= input.size)
		return false;
	for (size_t i = 0; i < MON_CODE_WINDOW; i++)
		code[i] =
		    address + i < input.size ? input.data[address + i] : 0;
	return true;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct mon_follower follower;
	struct mon_stack_reader reader = {.read_code = read_code};
	struct mon_rules rules;
	uintptr_t callee;

	input = (struct mon_bytes){(uint8_t *)data, size};
	for (uintptr_t pc = 0; pc < size; pc = 4 * pc + 1) {
		mon_follows_call(&reader, pc, &callee);
		mon_follow_code(&reader, &follower,
		    &(struct mon_position){{.pc = pc}, size % 2 == 0}, &rules);
	}
	return 0;
}
