/* What an instruction does to the flow of control and to its frame. */
#ifndef MON_ARCH_INSTRUCTIONS_H
#define MON_ARCH_INSTRUCTIONS_H

#include "arch/common.h"
#include "machine.h"

enum {
	MON_CODE_WINDOW = 32 /* a decoder reads no more bytes than these */
};

enum mon_flow {
	MON_STOPS, /* a trap, or an instruction that is not known */
	MON_GOES_ON,
	MON_BRANCHES,
	MON_JUMPS,
	MON_CALLS,
	MON_RETURNS /* to MON_LINK, after the moves */
};

enum mon_role {
	MON_SP,
	MON_FP,
	MON_LINK,
	MON_OTHER /* any register that is none of those */
};

struct mon_move {
	enum {
		MON_SETS,  /* the register becomes base + offset */
		MON_LOADS, /* from base + offset */
		MON_STORES
	} kind;
	enum mon_role role, base;
	int32_t offset;
};

struct mon_instruction {
	enum mon_flow flow;
	unsigned size;
	bool is_direct;
	intptr_t distance; /* if so, from its first byte to its target */
	bool is_below_fp;  /* it has an operand there */
	unsigned move_count;
	struct mon_move moves[3];
};

static inline void
mon_add_move(struct mon_instruction *instruction, struct mon_move move)
{
	instruction->moves[instruction->move_count++] = move;
}

static inline void
mon_set_target(
    struct mon_instruction *instruction, enum mon_flow flow, intptr_t distance)
{
	instruction->flow = flow;
	instruction->is_direct = true;
	instruction->distance = distance;
}

/* The signed number in so many bits of a word, from the given one up. */
static inline int32_t
mon_signed_field(uint32_t word, unsigned lowest, unsigned bits)
{
	return (int32_t)(word << (32 - lowest - bits)) >> (32 - bits);
}

/* Fills in a zeroed instruction.  A CPU may know only its calls. */
#ifdef MON_MACHINE_DECODES
void mon_machine_decode(
    const uint8_t code[MON_CODE_WINDOW], struct mon_instruction *instruction);
#else
#define mon_machine_decode(code, instruction) ((void)0)
#endif

#endif
