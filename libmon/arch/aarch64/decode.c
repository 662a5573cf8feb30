/* The instructions of AArch64; see arch/instructions.h. */
#include "arch/instructions.h"
#include "format/support.h"

enum {
	SIZE = 4,
	WORD = 8
};

/* For a field in which 31 is sp; elsewhere it is a zero. */
static enum mon_role
role_of(uint32_t field)
{
	switch (field & 31) {
	case 31:
		return MON_SP;
	case 30:
		return MON_LINK;
	case 29:
		return MON_FP;
	default:
		return MON_OTHER;
	}
}

static void
add_to_sp(struct mon_instruction *out, int32_t amount)
{
	mon_add_move(out, (struct mon_move){MON_SETS, MON_SP, MON_SP, amount});
}

/* Bit 26 is set if the register is a vector one, and bit 22 for a load. */
static void
transfer(
    struct mon_instruction *out, uint32_t word, uint32_t field, int32_t offset)
{
	if (word >> 31 != 0 && (word >> 26 & 1) == 0 &&
	    role_of(field) != MON_SP)
		mon_add_move(out,
		    (struct mon_move){
			(word >> 22 & 1) != 0 ? MON_LOADS : MON_STORES,
			role_of(field), MON_SP, offset});
}

/* The modes 1 and 3 add the offset to sp, after the access and before it. */
static void
describe_access(uint32_t word, struct mon_instruction *out)
{
	const bool is_pair = (word & 0x3a000000) == 0x28000000;
	const unsigned mode = word >> (is_pair ? 23 : 10) & 3;
	const int32_t unit = 4
	    << ((word >> 26 & 1) != 0 ? word >> 30 : word >> 31);
	const int32_t offset = is_pair ? mon_signed_field(word, 15, 7) * unit :
					 mon_signed_field(word, 12, 9);

	if ((word & 0xff800000) == 0xf9000000)
		transfer(out, word, word, (int32_t)(word >> 10 & 0xfff) * WORD);
	if (!is_pair && (word & 0x3b200000) != 0x38000000)
		return;
	transfer(out, word, word, mode == 1 ? 0 : offset);
	if (is_pair)
		transfer(
		    out, word, word >> 10, (mode == 1 ? 0 : offset) + WORD);
	if (mode % 2 == 1)
		add_to_sp(out, offset);
}

static void
describe_moves(uint32_t word, struct mon_instruction *out)
{
	const int32_t amount = (int32_t)(word >> 10 & 0xfff)
	    << 12 * (word >> 22 & 1);

	if ((word & 0xbf800000) == 0x91000000) /* add or sub, of a constant */
		mon_add_move(out,
		    (struct mon_move){MON_SETS, role_of(word),
			role_of(word >> 5),
			(word >> 30 & 1) != 0 ? -amount : amount});
	else if ((word & 0xbfe0001f) == 0x8b20001f || /* of a register, to sp */
	    (word & 0xff80001f) == 0x9200001f ||      /* and */
	    (word & 0xffa0f81f) == 0x0420501f)	      /* addvl or addpl */
		mon_add_move(
		    out, (struct mon_move){MON_SETS, MON_SP, MON_OTHER, 0});
	else if ((word & 0x0a000000) == 0x08000000 &&
	    role_of(word >> 5) == MON_SP)
		describe_access(word, out);
}

void
mon_machine_decode(
    const uint8_t code[MON_CODE_WINDOW], struct mon_instruction *instruction)
{
	static const enum mon_flow by_register[] = {
	    MON_JUMPS, MON_CALLS, MON_RETURNS, MON_STOPS};
	const uint32_t word = (uint32_t)mon_load(code, SIZE, false);

	instruction->size = SIZE;
	instruction->flow = MON_GOES_ON;
	if ((word & 0x7c000000) == 0x14000000) /* b, bl */
		mon_set_target(instruction,
		    word >> 31 != 0 ? MON_CALLS : MON_JUMPS,
		    (intptr_t)mon_signed_field(word, 0, 26) * SIZE);
	else if (word >> 24 == 0x54 ||
	    (word & 0x7e000000) == 0x34000000) /* b.cond, cbz */
		mon_set_target(instruction, MON_BRANCHES,
		    (intptr_t)mon_signed_field(word, 5, 19) * SIZE);
	else if ((word & 0x7e000000) == 0x36000000) /* tbz */
		mon_set_target(instruction, MON_BRANCHES,
		    (intptr_t)mon_signed_field(word, 5, 14) * SIZE);
	else if ((word & 0xfe000000) == 0xd6000000)
		instruction->flow = by_register[word >> 21 & 3];
	else if (word >> 16 == 0 ||
	    word >> 21 == 0xd4200000 >> 21) /* udf, brk */
		instruction->flow = MON_STOPS;
	else
		describe_moves(word, instruction);
}
