/*
 * How an ARM frame is unwound.  The tables describe a function only where it
 * makes calls, and much of libc has none.  So frames.c reads the code ahead,
 * through decode.c, until it returns or comes to where table.c has rules.
 */
#ifndef MON_ARM_FRAMES_H
#define MON_ARM_FRAMES_H

#include "arch/frame_rules.h"

enum {
	MON_ARM_SP = 13,
	MON_ARM_LR = 14,
	MON_ARM_PC = 15
};

/* A larger offset is junk, and adding to it could overflow. */
static inline bool
mon_arm_is_in_frame(int64_t offset)
{
	return -(1 << 28) < offset && offset < 1 << 28;
}

/* False if the tables, indexed by .ARM.exidx, have no rules for the address. */
bool mon_arm_table_rules(const struct mon_tables *tables, uintptr_t address,
    struct mon_rules *rules);

/* What an instruction does to the stack and to the flow of control. */
struct mon_arm_effect {
	enum {
		MON_ARM_OTHER,
		MON_ARM_PUSH,	 /* the registers in mask */
		MON_ARM_POP,	 /* the same, and then amount more bytes */
		MON_ARM_ADD,	 /* register to = register from + amount */
		MON_ARM_CLOBBER, /* register to gets an unknown value */
		MON_ARM_BRANCH,	 /* to the instruction's address + amount */
		MON_ARM_CALL,
		MON_ARM_RETURN, /* to lr */
		MON_ARM_JUMP,	/* to an address that was computed */
		MON_ARM_SYSTEM_CALL,
		MON_ARM_IF_THEN /* amount instructions are conditional */
	} kind;
	uint32_t size, mask, to, from;
	int32_t amount;
	bool is_conditional;
};

/* Reads up to four bytes there. */
struct mon_arm_effect mon_arm_decode(uintptr_t address, bool is_thumb);

#endif
