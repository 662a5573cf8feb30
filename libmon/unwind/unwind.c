/*
 * Walks an interrupted thread's stack by the unwinding tables, which know the
 * frames of libc and of prologues.  Without them it reads the code.  If that
 * fails too it follows the frame pointer; that may skip a caller, so such a
 * step is marked with a gap.
 */
#include <string.h>

#include "arch.h"
#include "unwind/cfi.h"
#include "unwind/follow.h"

enum {
	LARGEST_GUESSED_FRAME = 1024 * 1024
};

struct walk {
	struct mon_stack_reader *reader;
	struct mon_registers registers;
	uint32_t changed; /* a bit for each register that saved_at is about */
	bool is_interrupted;
	bool has_generated_code; /* among the frames so far */
	bool is_chained;	 /* reached by the frame pointer */
	bool is_guessed;	 /* and by nothing else */
	bool is_doubtful;	 /* guessed, or found by mere clues */
};

static bool
is_on_stack(const struct walk *walk, uintptr_t address)
{
	return address % sizeof(uintptr_t) == 0 &&
	    address + MON_MACHINE_RED_ZONE >= walk->registers.sp;
}

static bool
read_word(struct walk *walk, uintptr_t address, uintptr_t *value)
{
	return walk->reader->read_word(
	    walk->reader, address, walk->registers.sp, value);
}

static bool
read_other_register(struct walk *walk, unsigned number, uintptr_t *value)
{
	struct mon_stack_reader *reader = walk->reader;

	if (number >= MON_MACHINE_REGISTERS)
		return false;
	if ((walk->changed >> number & 1) == 0)
		return reader->read_register(reader, number, value);
	return reader->saved_at[number] != 0 &&
	    read_word(walk, reader->saved_at[number], value);
}

/* A register's value in the present frame. */
MON_INLINE bool
read_register(struct walk *walk, unsigned number, uintptr_t *value)
{
	if (number == MON_MACHINE_SP) {
		*value = walk->registers.sp;
		return MON_MACHINE_FRAME_GIVES_SP || !walk->is_guessed;
	}
	if (number == MON_MACHINE_FP) {
		*value = walk->registers.fp;
		return true;
	}
#ifdef MON_MACHINE_SPARE
	if (number == MON_MACHINE_SPARE) {
		*value = walk->registers.spare;
		return true;
	}
#endif
	return read_other_register(walk, number, value);
}

/* Most registers are never wanted, so only their places are kept. */
static void
note_saved(struct walk *walk, const struct mon_rules *rules, uintptr_t cfa)
{
	walk->changed |= rules->changed;
	for (uint32_t left = rules->changed; left != 0; left &= left - 1) {
		const int number = __builtin_ctz(left);
		const uintptr_t address =
		    cfa - rules->saved_below[number] * sizeof(uintptr_t);

		walk->reader->saved_at[number] =
		    address != cfa && is_on_stack(walk, address) ? address : 0;
	}
}

MON_INLINE bool
apply(struct walk *walk, struct mon_rule rule, uintptr_t cfa, uintptr_t *value)
{
	uintptr_t base = cfa;

	if (rule.kind != MON_RULE_VALUE && rule.kind != MON_RULE_STORED)
		return rule.kind == MON_RULE_UNCHANGED;
	if (rule.base != MON_RULE_CFA && !read_register(walk, rule.base, &base))
		return false;
	*value = base + (uintptr_t)(intptr_t)rule.offset;
	return rule.kind == MON_RULE_VALUE ||
	    (is_on_stack(walk, *value) && read_word(walk, *value, value));
}

static bool
find_cfa(struct walk *walk, const struct mon_rules *rules, uintptr_t *cfa)
{
	struct mon_rule rule = rules->cfa;
	uintptr_t index = 0;

	if (rules->cfa_scale != 0 &&
	    !read_register(walk, rules->cfa_index, &index))
		return false;
	rule.offset =
	    (int32_t)((uintptr_t)rule.offset + index * rules->cfa_scale);
	if (!apply(walk, rule, 0, cfa))
		return false;
	*cfa += rules->cfa_addend;
	return true;
}

static bool
find_caller(struct walk *walk, const struct mon_rules *rules,
    struct mon_registers *caller)
{
	uintptr_t cfa = 0;

	*caller = (struct mon_registers){.pc = walk->registers.link,
	    .fp = walk->registers.fp,
	    .spare = walk->registers.spare};
	if (!find_cfa(walk, rules, &cfa) ||
	    !apply(walk, rules->ra, cfa, &caller->pc))
		return false;
	caller->pc_tag = caller->pc ^ mon_arch_code_address(caller->pc);
	caller->pc ^= caller->pc_tag;
	caller->sp = cfa - MON_MACHINE_CFA_BIAS;
	/* Where it can be saved in a register, it is usually sp. */
	if (!apply(walk, rules->fp, cfa, &caller->fp))
		caller->fp = rules->fp.kind == MON_RULE_VALUE ? caller->sp : 0;
#ifdef MON_MACHINE_SPARE
	if (!apply(walk, rules->spare, cfa, &caller->spare))
		caller->spare = 0;
#endif
	return caller->sp == walk->registers.sp ?
	    caller->pc != walk->registers.pc :
	    caller->sp > walk->registers.sp || rules->is_signal_frame;
}

bool
mon_find_rules(const struct mon_tables *tables,
    const struct mon_position *position, struct mon_rules *rules)
{
#ifdef MON_MACHINE_HAS_OWN_TABLES
	return mon_machine_rules(
	    tables, &position->registers, position->is_interrupted, rules);
#else
	return mon_cfi_rules(tables, mon_address_within(position), rules);
#endif
}

static const struct mon_rules by_frame_pointer = MON_MACHINE_FRAME_RULES;

/*
 * On AArch64 a guessed step leaves sp unknown, since fp may point anywhere in a
 * frame.  The caller's tables say where it points, and so they give sp again.
 */
static void
recover_sp(struct walk *walk, const struct mon_rules *rules)
{
	const uintptr_t sp = walk->registers.fp -
	    (uintptr_t)((intptr_t)rules->cfa.offset + rules->fp.offset);
	const bool has_frame_record = rules->fp.kind == MON_RULE_STORED &&
	    rules->ra.kind == MON_RULE_STORED &&
	    (intptr_t)rules->ra.offset - rules->fp.offset ==
		by_frame_pointer.ra.offset - by_frame_pointer.fp.offset;

	if (has_frame_record && rules->cfa.base == MON_MACHINE_SP &&
	    sp - walk->registers.sp < LARGEST_GUESSED_FRAME) {
		walk->registers.sp = sp;
		walk->is_guessed = false;
	}
}

/* On POWER it is fp that a guessed step loses, and the chain gives it again. */
static void
recover_fp(struct walk *walk, const struct mon_rules *rules)
{
	uintptr_t cfa = 0;

	if (rules->cfa.base == MON_MACHINE_FP &&
	    apply(walk, by_frame_pointer.cfa, 0, &cfa))
		walk->registers.fp =
		    cfa - (uintptr_t)(intptr_t)rules->cfa.offset;
}

static bool
step_by_tables(struct walk *walk, const struct mon_rules *rules)
{
	struct mon_registers caller;

	if (!MON_MACHINE_FRAME_GIVES_SP && walk->is_guessed)
		recover_sp(walk, rules);
	if (by_frame_pointer.fp.kind == MON_RULE_UNDEFINED &&
	    walk->registers.fp == 0)
		recover_fp(walk, rules);
	if (!find_caller(walk, rules, &caller))
		return false;
	note_saved(walk, rules, caller.sp + MON_MACHINE_CFA_BIAS);
	walk->registers = caller;
	walk->is_guessed = walk->is_chained = walk->is_doubtful = false;
	walk->is_interrupted = rules->is_signal_frame;
	return true;
}

static bool
is_fp_plausible(const struct walk *walk)
{
	return walk->registers.fp - walk->registers.sp < LARGEST_GUESSED_FRAME;
}

static bool
find_caller_by_chain(struct walk *walk, struct mon_registers *caller)
{
	return (by_frame_pointer.cfa.base != MON_MACHINE_FP ||
		   is_fp_plausible(walk)) &&
	    find_caller(walk, &by_frame_pointer, caller);
}

/*
 * Rules that were read from the code are believed if the frame pointer agrees.
 * Otherwise they must be from the code ahead, and lead to a call from an sp
 * that was not guessed.
 */
static bool
step_without_tables(struct walk *walk, const struct mon_code_facts *code)
{
	struct mon_registers chained, caller;
	const bool has_chain = find_caller_by_chain(walk, &chained);
	const bool has_caller = code->source >= MON_FROM_CODE_AHEAD &&
	    find_caller(walk, &code->rules, &caller);
	const bool do_agree = has_chain && has_caller &&
	    chained.pc == caller.pc && chained.fp == caller.fp;
	const bool is_sure = do_agree ||
	    (has_caller && code->source == MON_FROM_CODE_AHEAD &&
		!walk->is_guessed &&
		mon_follows_call(walk->reader, caller.pc, &(uintptr_t){0}));

	if (!is_sure && !has_chain)
		return false;
	walk->registers = is_sure ? caller : chained;
	walk->is_guessed = !is_sure;
	walk->is_doubtful = !is_sure || code->source == MON_FROM_CLUES;
	walk->is_chained = do_agree || !is_sure;
	walk->is_interrupted = false;
	/* Only tables say where the caller's other registers are. */
	walk->changed = UINT32_MAX;
	memset(walk->reader->saved_at, 0, sizeof(walk->reader->saved_at));
	return true;
}

static bool
step(struct walk *walk, const struct mon_code_facts *code, bool is_first)
{
	/*
	 * In practice only the PLT's rule is too complex for cfi.c, and a PLT
	 * entry has no frame.
	 */
	static const struct mon_rules frameless = MON_MACHINE_ENTRY_RULES;
	const bool is_in_plt =
	    is_first && code->rules.cfa.kind == MON_RULE_TOO_HARD;

	return (code->source == MON_FROM_TABLES &&
		   step_by_tables(
		       walk, is_in_plt ? &frameless : &code->rules)) ||
	    step_without_tables(walk, code);
}

enum standing {
	ORDINARY,
	OUTERMOST,
	JUNK
};

/*
 * An address that is doubtful, or in no image and off the chain, must follow a
 * call.  But two runtimes make theirs up: Go ends its chain with one, and
 * Java's interpreter has them in the middle of a chain of generated code.
 */
static enum standing
check_frame(
    struct walk *walk, const struct mon_code_facts *code, uintptr_t *callee)
{
	const bool has_tables = code->source == MON_FROM_TABLES;
	const bool is_generated = code->module == 0;
	const bool ends_chain = walk->is_chained && !walk->is_guessed &&
	    walk->registers.fp == 0 && !is_generated && !has_tables;

	if (walk->is_interrupted ||
	    (has_tables && code->rules.is_signal_frame) ||
	    ((!is_generated || walk->is_chained) && !walk->is_doubtful &&
		!ends_chain) ||
	    mon_follows_call(walk->reader, walk->registers.pc, callee) ||
	    (is_generated && walk->has_generated_code && is_fp_plausible(walk)))
		return ORDINARY;
	return ends_chain ? OUTERMOST : JUNK;
}

/* Adds the frame that the walk is in, and moves on.  False at the last. */
static bool
add_and_step(struct walk *walk, struct mon_frames *frames)
{
	const struct mon_code_facts *code = walk->reader->code_at(walk->reader,
	    &(struct mon_position){walk->registers, walk->is_interrupted});
	uintptr_t callee = 0;
	const enum standing standing = check_frame(walk, code, &callee);

	if (standing != JUNK && frames->count < MON_MOST_WALKED) {
		if (walk->is_guessed)
			mon_frames_add(frames,
			    (struct mon_stack_frame){callee,
				callee != 0 ? code->module : 0, MON_GAP});
		mon_frames_add(frames,
		    (struct mon_stack_frame){walk->registers.pc, code->module,
			walk->is_interrupted ? MON_PC : MON_RETURN});
		if (standing == OUTERMOST ||
		    (code->source == MON_FROM_TABLES &&
			code->rules.ra.kind == MON_RULE_UNDEFINED))
			return false;
		walk->has_generated_code |= code->module == 0;
		if (step(walk, code, frames->count == 1))
			return true;
	}
	mon_frames_add(frames, (struct mon_stack_frame){.kind = MON_GAP});
	return false;
}

void
mon_unwind(struct mon_stack_reader *reader, struct mon_registers registers,
    struct mon_stack *stack)
{
	struct walk walk = {
	    .reader = reader, .registers = registers, .is_interrupted = true};
	struct mon_frames frames = {stack, 0};

	while (add_and_step(&walk, &frames))
		continue;
	mon_frames_finish(&frames);
}
