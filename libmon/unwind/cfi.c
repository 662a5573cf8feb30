#include <string.h>

#include "unwind/cfi.h"

enum {
	ADVANCE_LOC = 0x40, /* these three have an operand in the low bits */
	OFFSET = 0x80,
	RESTORE = 0xc0,
	NOP = 0x00,
	ADVANCE_LOC1 = 0x02,
	ADVANCE_LOC2 = 0x03,
	ADVANCE_LOC4 = 0x04,
	OFFSET_EXTENDED = 0x05,
	RESTORE_EXTENDED = 0x06,
	UNDEFINED = 0x07,
	SAME_VALUE = 0x08,
	REGISTER = 0x09,
	REMEMBER_STATE = 0x0a,
	RESTORE_STATE = 0x0b,
	DEF_CFA = 0x0c,
	DEF_CFA_REGISTER = 0x0d,
	DEF_CFA_OFFSET = 0x0e,
	DEF_CFA_EXPRESSION = 0x0f,
	EXPRESSION = 0x10,
	OFFSET_EXTENDED_SF = 0x11,
	DEF_CFA_OFFSET_SF = 0x13,
	VAL_OFFSET = 0x14,
	VAL_EXPRESSION = 0x16,
	NEGATE_RA_STATE = 0x2d,
	GNU_ARGS_SIZE = 0x2e,

	OP_DEREF = 0x06,
	OP_MUL = 0x1e,
	OP_PLUS = 0x22,
	OP_PLUS_UCONST = 0x23,
	OP_LIT0 = 0x30,
	OP_BREG0 = 0x70,
	OP_REGISTERS = 32,

	/* The encodings of pointers that linkers use. */
	UDATA4 = 0x03,
	PC_RELATIVE_SDATA4 = 0x1b,
	TABLE_RELATIVE_SDATA4 = 0x3b,

	INDEX_HEAD = 12,
	MOST_REMEMBERED = 4
};

struct reader {
	const uint8_t *at, *end;
};

struct program {
	uintptr_t location, target;
	uint32_t code_align, ra_column;
	int32_t data_align;
	int32_t plain_offset; /* of the CFA, before it became an expression */
	struct mon_rule initial_ra, initial_fp;
	struct mon_rules *rules, remembered[MOST_REMEMBERED];
	size_t remembered_count;
};

static uint8_t
get_byte(struct reader *in)
{
	return in->at < in->end ? *in->at++ : 0;
}

static int32_t
word_at(const uint8_t *bytes)
{
	int32_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static uint32_t
get_fixed(struct reader *in, unsigned size)
{
	uint32_t value = 0;

	for (unsigned i = 0; i < size; i++)
		value |= (uint32_t)get_byte(in) << 8 *
			(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? size - 1 - i :
								  i);
	return value;
}

static uint32_t
get_leb(struct reader *in, bool is_signed)
{
	uint32_t value = 0;
	unsigned shift = 0;
	uint8_t byte;

	do {
		byte = get_byte(in);
		if (shift < 32)
			value |= (uint32_t)(byte & 0x7f) << shift;
		shift += 7;
	} while (byte >= 0x80);
	if (is_signed && shift < 32 && (byte & 0x40) != 0)
		value |= UINT32_MAX << shift;
	return value;
}

static struct reader
get_block(struct reader *in)
{
	size_t size = get_leb(in, false);
	struct reader block = *in;

	in->at = size < (size_t)(in->end - in->at) ? in->at + size : in->end;
	block.end = in->at;
	return block;
}

static bool
skip(struct reader *in, uint8_t operation)
{
	const bool is_next = in->at < in->end && *in->at == operation;

	in->at += is_next;
	return is_next;
}

static struct mon_rule
get_based(struct reader *block)
{
	const uint16_t base = (uint16_t)(get_byte(block) - OP_BREG0);

	return (struct mon_rule){(int32_t)get_leb(block, true), base,
	    base < OP_REGISTERS ? MON_RULE_VALUE : MON_RULE_TOO_HARD};
}

/* Realigned stacks and signal frames need "register + offset", perhaps read. */
static struct mon_rule
get_expression(struct reader *in, bool is_address)
{
	struct reader block = get_block(in);
	struct mon_rule rule = get_based(&block);

	if (rule.kind == MON_RULE_VALUE &&
	    (is_address || skip(&block, OP_DEREF)))
		rule.kind = MON_RULE_STORED;
	if (block.at != block.end)
		rule.kind = MON_RULE_TOO_HARD;
	return rule;
}

/* Takes "register * scale" and the addition, if they come next. */
static void
get_cfa_index(struct reader *block, struct mon_rules *rules)
{
	struct reader rest = *block;
	const struct mon_rule index = get_based(&rest);
	const uint8_t scale = (uint8_t)(get_byte(&rest) - OP_LIT0);

	if (index.kind != MON_RULE_VALUE || index.offset != 0 ||
	    scale >= OP_REGISTERS || !skip(&rest, OP_MUL) ||
	    !skip(&rest, OP_PLUS))
		return;
	rules->cfa_index = (uint8_t)index.base;
	rules->cfa_scale = scale;
	*block = rest;
}

/*
 * Assembly that aligns its stack keeps the old stack pointer in its frame.  The
 * longest form, from OpenSSL, is *(register + offset + register * 8) + 8.
 */
static void
get_cfa_expression(struct reader *in, struct mon_rules *rules)
{
	struct reader block = get_block(in);
	uint32_t addend = 0;

	rules->cfa = get_based(&block);
	rules->cfa_scale = 0;
	get_cfa_index(&block, rules);
	if (rules->cfa.kind == MON_RULE_VALUE && skip(&block, OP_DEREF))
		rules->cfa.kind = MON_RULE_STORED;
	if (skip(&block, OP_PLUS_UCONST))
		addend = get_leb(&block, false);
	rules->cfa_addend = (uint8_t)addend;
	if (block.at != block.end || addend > UINT8_MAX)
		rules->cfa.kind = MON_RULE_TOO_HARD;
}

static void
note_saved(struct mon_rules *rules, uint32_t column, struct mon_rule rule)
{
	const uint32_t below = 0 - (uint32_t)rule.offset;
	const bool is_in_reach = rule.kind == MON_RULE_STORED &&
	    rule.base == MON_RULE_CFA && below % sizeof(uintptr_t) == 0 &&
	    below / sizeof(uintptr_t) <= UINT8_MAX;

	rules->changed &= ~(UINT32_C(1) << column);
	rules->changed |= (uint32_t)(rule.kind != MON_RULE_UNCHANGED) << column;
	rules->saved_below[column] =
	    is_in_reach ? (uint8_t)(below / sizeof(uintptr_t)) : 0;
}

static int32_t
get_factored(struct reader *in, const struct program *program, bool is_signed)
{
	return (
	    int32_t)(get_leb(in, is_signed) * (uint32_t)program->data_align);
}

/* Carries out an instruction that gives one register a rule. */
static bool
run_for_column(
    struct program *program, struct reader *in, uint8_t code, uint32_t column)
{
	const bool is_ra = column == program->ra_column;
	struct mon_rule rule = {0, MON_RULE_CFA, MON_RULE_STORED};

	switch (code) {
	case OFFSET_EXTENDED:
	case OFFSET_EXTENDED_SF:
		rule.offset =
		    get_factored(in, program, code != OFFSET_EXTENDED);
		break;
	case VAL_OFFSET:
		rule.offset = get_factored(in, program, false);
		rule.kind = MON_RULE_VALUE;
		break;
	case RESTORE_EXTENDED:
		rule = is_ra ? program->initial_ra :
		    column == MON_MACHINE_FP ?
			       program->initial_fp :
			       (struct mon_rule){.kind = MON_RULE_UNCHANGED};
		break;
	case UNDEFINED:
		rule.kind = MON_RULE_UNDEFINED;
		break;
	case SAME_VALUE:
		rule.kind = MON_RULE_UNCHANGED;
		break;
	case REGISTER:
		rule.base = (uint16_t)get_leb(in, false);
		rule.kind = MON_RULE_VALUE;
		break;
	case EXPRESSION:
	case VAL_EXPRESSION:
		rule = get_expression(in, code == EXPRESSION);
		break;
	default:
		return false;
	}
	if (is_ra)
		program->rules->ra = rule;
	else if (column == MON_MACHINE_FP)
		program->rules->fp = rule;
	else if (column < MON_MACHINE_REGISTERS)
		note_saved(program->rules, column, rule);
	return true;
}

static bool
run_one(struct program *program, struct reader *in)
{
	struct mon_rule *cfa = &program->rules->cfa;
	const uint8_t code = get_byte(in), operand = code & 0x3f;

	switch (code >= ADVANCE_LOC ? code - operand : code) {
	case ADVANCE_LOC:
		program->location += (uintptr_t)operand * program->code_align;
		return true;
	case ADVANCE_LOC1:
	case ADVANCE_LOC2:
	case ADVANCE_LOC4:
		program->location +=
		    (uintptr_t)get_fixed(in, 1U << (code - ADVANCE_LOC1)) *
		    program->code_align;
		return true;
	case OFFSET:
		return run_for_column(program, in, OFFSET_EXTENDED, operand);
	case RESTORE:
		return run_for_column(program, in, RESTORE_EXTENDED, operand);
	case REMEMBER_STATE:
		if (program->remembered_count == MOST_REMEMBERED)
			return false;
		program->remembered[program->remembered_count++] =
		    *program->rules;
		return true;
	case RESTORE_STATE:
		if (program->remembered_count == 0)
			return false;
		*program->rules =
		    program->remembered[--program->remembered_count];
		return true;
	case DEF_CFA:
	case DEF_CFA_REGISTER:
		if (cfa->kind != MON_RULE_VALUE)
			cfa->offset = program->plain_offset;
		program->rules->cfa_scale = program->rules->cfa_addend = 0;
		cfa->kind = MON_RULE_VALUE;
		cfa->base = (uint16_t)get_leb(in, false);
		if (code == DEF_CFA)
			cfa->offset = (int32_t)get_leb(in, false);
		return true;
	case DEF_CFA_OFFSET:
		cfa->offset = (int32_t)get_leb(in, false);
		return true;
	case DEF_CFA_OFFSET_SF:
		cfa->offset = get_factored(in, program, true);
		return true;
	case DEF_CFA_EXPRESSION:
		if (cfa->kind == MON_RULE_VALUE)
			program->plain_offset = cfa->offset;
		get_cfa_expression(in, program->rules);
		return true;
	case GNU_ARGS_SIZE:
		get_leb(in, false);
		return true;
	case NOP:
	case NEGATE_RA_STATE:
		return true;
	default:
		return run_for_column(program, in, code, get_leb(in, false));
	}
}

static bool
run(struct program *program, struct reader in)
{
	while (in.at < in.end && program->location <= program->target)
		if (!run_one(program, &in))
			return false;
	return true;
}

/* A CIE or an FDE, after its length and its id.  NULL if there is none. */
static struct reader
open_entry(const struct mon_tables *tables, uintptr_t address)
{
	const uint8_t *entry = (const uint8_t *)address;
	uint32_t size;

	if (address == 0 || !mon_tables_hold(tables, address, 4) ||
	    (size = (uint32_t)word_at(entry)) < 8 ||
	    !mon_tables_hold(tables, address + 4, size))
		return (struct reader){NULL, NULL};
	return (struct reader){entry + 8, entry + 4 + size};
}

static bool
run_common_entry(struct program *program, struct reader in)
{
	const uint8_t version = get_byte(&in);

	if (get_byte(&in) != 'z')
		return false;
	for (uint8_t letter; (letter = get_byte(&in)) != 0;)
		program->rules->is_signal_frame |= letter == 'S';
	program->code_align = get_leb(&in, false);
	program->data_align = (int32_t)get_leb(&in, true);
	program->ra_column = version == 1 ? get_byte(&in) : get_leb(&in, false);
	/* Of the letters that have data, R comes last. */
	if (get_block(&in).end[-1] != PC_RELATIVE_SDATA4)
		return false;
	return run(program, in);
}

/* The entry of the last function that starts at or below the address. */
static uintptr_t
find_entry(const struct mon_tables *tables, uintptr_t address)
{
	const uint8_t *table = tables->index, *pairs;
	const intptr_t wanted = (intptr_t)(address - (uintptr_t)table);
	size_t low = 0, high;

	if (tables->index_size < INDEX_HEAD || table[0] != 1 ||
	    table[1] != PC_RELATIVE_SDATA4 || table[2] != UDATA4 ||
	    table[3] != TABLE_RELATIVE_SDATA4)
		return 0;
	pairs = table + INDEX_HEAD;
	high = (uint32_t)word_at(table + 8);
	if (high > (tables->index_size - INDEX_HEAD) / 8)
		return 0;
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (word_at(pairs + 8 * middle) <= wanted)
			low = middle + 1;
		else
			high = middle;
	}
	return low == 0 ?
	    0 :
	    (uintptr_t)table + (uintptr_t)word_at(pairs + 8 * low - 4);
}

bool
mon_cfi_rules(
    const struct mon_tables *tables, uintptr_t address, struct mon_rules *rules)
{
	const uintptr_t entry = find_entry(tables, address);
	struct program program = {.target = address, .rules = rules};
	struct reader in = open_entry(tables, entry), common;

	if (in.at == NULL)
		return false;
	*rules = (struct mon_rules){.changed = 0};
	common = open_entry(tables, entry + 4 - (uintptr_t)word_at(in.at - 4));
	if (common.at == NULL || !run_common_entry(&program, common))
		return false;
	program.initial_ra = rules->ra;
	program.initial_fp = rules->fp;
	program.location = (uintptr_t)in.at + (uintptr_t)word_at(in.at);
	get_fixed(&in, 4);
	if (address - program.location >= get_fixed(&in, 4))
		return false;
	get_block(&in);
	return run(&program, in);
}

uintptr_t
mon_cfi_start(const struct mon_tables *tables, uintptr_t address)
{
	const uint8_t *field =
	    open_entry(tables, find_entry(tables, address)).at;

	return field == NULL ? address :
			       (uintptr_t)field + (uintptr_t)word_at(field);
}

size_t
mon_cfi_size(const struct mon_tables *tables, uintptr_t address)
{
	struct reader in = open_entry(tables, find_entry(tables, address));

	if (in.at == NULL || mon_cfi_start(tables, address) != address)
		return 0;
	get_fixed(&in, 4);
	return (size_t)get_fixed(&in, 4);
}
