/* The instructions of x86-64 and i386; see arch/instructions.h. */
#include <string.h>

#include "arch/instructions.h"

enum {
	WORD = sizeof(uintptr_t),
	IS_64 = WORD == 8,
	MOST_PREFIXES = 14,
	ESCAPE = 0x0f,
	ESCAPED = 0x100, /* added to an opcode that follows it */
	VECTOR = 0x200,	 /* stands for any that cannot concern a frame */
	REX_B = 1,
	REX_X = 2,
	REX_R = 4,
	REX_W = 8,
	SP = 4,
	BP = 5,
	NO_REGISTER = 16
};

/*
 * What follows each opcode, and then each that comes after 0x0f:
 *
 *	.  nothing	b  a byte	z  four bytes, or two after 0x66
 *	m  ModRM	B  ModRM and b	Z  ModRM and z
 *	w  two bytes	a  an address	v  z, or eight bytes after REX.W
 *	p  it is a prefix		x  not in compiled code, or a trap
 */
static const char forms[] = "mmmmbzxxmmmmbzxx"
			    "mmmmbzxxmmmmbzxx"
			    "mmmmbzpxmmmmbzpx"
			    "mmmmbzpxmmmmbzpx"
			    "................"
			    "................"
			    "xxxmppppzZbBxxxx"
			    "bbbbbbbbbbbbbbbb"
			    "BZxBmmmmmmmmmmmm"
			    "..........x....."
			    "aaaa....bz......"
			    "bbbbbbbbvvvvvvvv"
			    "BBw.xxBZx.xxxbxx"
			    "mmmmxxx.mmmmmmmm"
			    "bbbbxxxxzzxbxxxx"
			    "pxppx.mm......mm"

			    "mmmmx.xxxxxxxmxx"
			    "mmmmmmmmmmmmmmmm"
			    "xxxxxxxxmmmmmmmm"
			    "x.x.xxxxmxBxxxxx"
			    "mmmmmmmmmmmmmmmm"
			    "mmmmmmmmmmmmmmmm"
			    "mmmmmmmmmmmmmmmm"
			    "BBBBmmm.mmmmmmmm"
			    "zzzzzzzzzzzzzzzz"
			    "mmmmmmmmmmmmmmmm"
			    "xx.mBmxxxxxmBmmm"
			    "mmmmmmmmmxBmmmmm"
			    "mmBmBBBm........"
			    "mmmmmmmmmmmmmmmm"
			    "mmmmmmmmmmmmmmmm"
			    "mmmmmmmmmmmmmmmx";

struct fields {
	const uint8_t *at;
	unsigned opcode, rex;
	bool is_short; /* it has the prefix 0x66 */

	/* Of ModRM.  With some opcodes, reg chooses the operation. */
	unsigned reg, direct, base; /* the last two may be NO_REGISTER */
	int32_t displacement, immediate;
};

/* Of eight bytes, only the low four are kept. */
static int32_t
take(struct fields *fields, unsigned size)
{
	uint32_t word;

	memcpy(&word, fields->at, sizeof(word));
	fields->at += size;
	return size == 0 ? 0 :
			   mon_signed_field(word, 0, size < 4 ? 8 * size : 32);
}

/* After the first byte of VEX or EVEX, whose next byte names a map. */
static char
take_vector_opcode(struct fields *fields, unsigned first)
{
	const unsigned map =
	    first == 0xc5 ? 1U : *fields->at & (first == 0xc4 ? 0x1fU : 7U);

	fields->at += first == 0xc5 ? 2 : first == 0xc4 ? 3 : 4;
	fields->opcode = VECTOR;
	if (map == 1)
		return forms[ESCAPED + fields->at[-1]];
	return "x?mBxmmx"[map < 8 ? map : 0];
}

/* Returns its letter in forms. */
static char
take_opcode(struct fields *fields)
{
	unsigned byte = *fields->at++;

	for (int i = 0; i < MOST_PREFIXES && forms[byte] == 'p'; i++) {
		fields->is_short |= byte == 0x66;
		byte = *fields->at++;
	}
	if (IS_64 && byte >> 4 == 4) {
		fields->rex = byte;
		byte = *fields->at++;
	}
	if ((byte == 0xc4 || byte == 0xc5 || byte == 0x62) &&
	    (IS_64 || *fields->at >= 0xc0))
		return take_vector_opcode(fields, byte);
	fields->opcode =
	    byte == ESCAPE ? ESCAPED + (unsigned)*fields->at++ : byte;
	if (fields->opcode == ESCAPED + 0x38 ||
	    fields->opcode == ESCAPED + 0x3a)
		fields->at++;
	return forms[fields->opcode];
}

static unsigned
extended(const struct fields *fields, unsigned number, unsigned rex_bit)
{
	return (number & 7) + ((fields->rex & rex_bit) != 0 ? 8 : 0);
}

static void
take_modrm(struct fields *fields)
{
	const unsigned byte = *fields->at++, mode = byte >> 6;
	const unsigned sib = mode != 3 && (byte & 7) == SP ?
	    *fields->at++ :
	    SP << 3 | (byte & 7);
	const unsigned base = extended(fields, sib, REX_B);
	const bool lacks_base = mode == 0 && (base & 7) == BP;

	fields->reg = extended(fields, byte >> 3, REX_R);
	if (mode == 3)
		fields->direct = base;
	else if (!lacks_base && extended(fields, sib >> 3, REX_X) == SP)
		fields->base = base;
	fields->displacement =
	    take(fields, mode == 2 || lacks_base ? 4 : mode == 1);
}

static unsigned
size_of_immediate(const struct fields *fields, char form)
{
	const bool is_wide = (fields->rex & REX_W) != 0;
	const unsigned full = fields->is_short && !is_wide ? 2 : 4;

	/* Of these two groups, only "test" has one. */
	if ((fields->opcode | 1) == 0xf7 && (fields->reg & 7) < 2)
		return fields->opcode == 0xf6 ? 1 : full;
	switch (form) {
	case 'b':
	case 'B':
		return 1;
	case 'w':
		return 2;
	case 'z':
	case 'Z':
		return full;
	case 'v':
		return is_wide ? 8 : full;
	case 'a':
		return WORD;
	default:
		return 0;
	}
}

static enum mon_role
role_of(unsigned number)
{
	return number == SP ? MON_SP : number == BP ? MON_FP : MON_OTHER;
}

static void
set(struct mon_instruction *out, unsigned to, unsigned from, int32_t offset)
{
	mon_add_move(out,
	    (struct mon_move){MON_SETS, role_of(to), role_of(from), offset});
}

static void
push(struct mon_instruction *out, enum mon_role role)
{
	set(out, SP, SP, -WORD);
	mon_add_move(out, (struct mon_move){MON_STORES, role, MON_SP, 0});
}

static void
pop(struct mon_instruction *out, enum mon_role role, int32_t more)
{
	set(out, SP, SP, WORD + more);
	mon_add_move(
	    out, (struct mon_move){MON_LOADS, role, MON_SP, -WORD - more});
}

/* The opcodes that have a register or a condition in their low bits. */
static bool
describe_family(const struct fields *fields, struct mon_instruction *out)
{
	const unsigned opcode = fields->opcode;
	const enum mon_role role = role_of(extended(fields, opcode, REX_B));

	if (opcode >> 3 == 0x50 >> 3)
		push(out, role);
	else if (opcode >> 3 == 0x58 >> 3)
		pop(out, role, 0);
	else if (opcode >> 4 == 7 || opcode >> 4 == (ESCAPED + 0x80) >> 4 ||
	    opcode >> 2 == 0xe0 >> 2)
		mon_set_target(out, MON_BRANCHES, out->distance);
	else
		return false;
	return true;
}

static void
describe_flow(const struct fields *fields, struct mon_instruction *out)
{
	const unsigned operation = fields->reg & 7;

	switch (fields->opcode) {
	case 0xe8: /* i386 finds its pc by a call to the next instruction */
		if (fields->immediate == 0)
			push(out, MON_OTHER);
		else
			mon_set_target(out, MON_CALLS, out->distance);
		break;
	case 0xe9:
	case 0xeb:
		mon_set_target(out, MON_JUMPS, out->distance);
		break;
	case 0xc2:
	case 0xc3:
		pop(out, MON_LINK, (uint16_t)fields->immediate);
		out->flow = MON_RETURNS;
		break;
	case 0xff:
		if (operation == 6)
			push(out, MON_OTHER);
		else if (operation >= 2)
			out->flow = operation == 2 ? MON_CALLS :
			    operation == 4	   ? MON_JUMPS :
						     MON_STOPS;
		break;
	default:
		break;
	}
}

/*
 * Code that uses bp for anything but its frame loads it again before it
 * returns, so of the other changes only those to sp matter.
 */
static void
describe_moves(const struct fields *fields, struct mon_instruction *out)
{
	const unsigned operation = fields->reg & 7;

	switch (fields->opcode) {
	case 0x68:
	case 0x6a:
	case 0x9c:
		push(out, MON_OTHER);
		break;
	case 0x8f:
	case 0x9d:
		pop(out, MON_OTHER, 0);
		break;
	case 0xc9: /* leave */
		set(out, SP, BP, 0);
		pop(out, MON_FP, 0);
		break;
	case 0x81:
	case 0x83: /* add, sub, cmp, and others */
		if (fields->direct == SP && operation != 7)
			set(out, SP,
			    operation == 0 || operation == 5 ? SP : NO_REGISTER,
			    (int32_t)(operation == 0 ?
				    (uint32_t)fields->immediate :
				    0 - (uint32_t)fields->immediate));
		break;
	case 0x89:
	case 0x8b: /* mov, from reg and to it */
		if (fields->direct == NO_REGISTER)
			mon_add_move(out,
			    (struct mon_move){
				fields->opcode == 0x89 ? MON_STORES : MON_LOADS,
				role_of(fields->reg),
				fields->base == SP ? MON_SP : MON_OTHER,
				fields->displacement});
		else if (fields->opcode == 0x89)
			set(out, fields->direct, fields->reg, 0);
		else
			set(out, fields->reg, fields->direct, 0);
		break;
	case 0x8d: /* lea */
		set(out, fields->reg, fields->base, fields->displacement);
		break;
	case 0x01:
	case 0x21:
	case 0x29: /* add, and, sub */
		set(out, fields->direct, NO_REGISTER, 0);
		break;
	case 0x03:
	case 0x23:
	case 0x2b:
		set(out, fields->reg, NO_REGISTER, 0);
		break;
	default:
		describe_flow(fields, out);
	}
}

void
mon_machine_decode(
    const uint8_t code[MON_CODE_WINDOW], struct mon_instruction *instruction)
{
	struct fields fields = {
	    .at = code, .direct = NO_REGISTER, .base = NO_REGISTER};
	const char form = take_opcode(&fields);

	/* Zeros are padding, though they would be an addition. */
	if (form == 'x' || form == 'p' || (code[0] | code[1]) == 0)
		return;
	if (form == 'm' || form == 'B' || form == 'Z')
		take_modrm(&fields);
	fields.immediate = take(&fields, size_of_immediate(&fields, form));
	instruction->flow = MON_GOES_ON;
	instruction->size = (unsigned)(fields.at - code);
	instruction->is_below_fp = fields.base == BP && fields.displacement < 0;
	instruction->distance =
	    (intptr_t)(instruction->size + (uintptr_t)fields.immediate);
	if (!describe_family(&fields, instruction))
		describe_moves(&fields, instruction);
}
