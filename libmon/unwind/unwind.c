/*
 * Walks an interrupted thread's stack by the unwinding tables, which know the
 * frames of libc and of prologues.  Without them it follows the frame pointer;
 * that may skip a caller, so such a step is marked with a gap.
 */
#include "unwind/unwind.h"
#include "arch.h"
#include "machine.h"
#include "unwind/cfi.h"

enum {
	LARGEST_GUESSED_FRAME = 1024 * 1024
};

struct walk {
	struct mon_stack_reader *reader;
	struct mon_registers registers;
	bool is_interrupted;
	bool is_guessed; /* reached by the frame pointer, without tables */
};

static bool
read_stack(struct walk *walk, uintptr_t address, uintptr_t *value)
{
	const uintptr_t sp = walk->registers.sp;

	return address % sizeof(*value) == 0 &&
	    address + MON_MACHINE_RED_ZONE >= sp &&
	    walk->reader->read_word(walk->reader, address, sp, value);
}

static bool
apply(struct walk *walk, struct mon_rule rule, uintptr_t cfa, uintptr_t *value)
{
	uintptr_t base;

	if (rule.kind != MON_RULE_VALUE && rule.kind != MON_RULE_STORED)
		return rule.kind == MON_RULE_UNCHANGED;
	if (rule.base == MON_RULE_CFA)
		base = cfa;
	else if (rule.base == MON_MACHINE_SP &&
	    (MON_MACHINE_FRAME_GIVES_SP || !walk->is_guessed))
		base = walk->registers.sp;
	else if (rule.base == MON_MACHINE_FP)
		base = walk->registers.fp;
#ifdef MON_MACHINE_SPARE
	else if (rule.base == MON_MACHINE_SPARE)
		base = walk->registers.spare;
#endif
	else
		return false;
	*value = base + (uintptr_t)(intptr_t)rule.offset;
	return rule.kind == MON_RULE_VALUE || read_stack(walk, *value, value);
}

static bool
step(struct walk *walk, const struct mon_rules *rules)
{
	struct mon_registers caller = {.pc = walk->registers.link,
	    .fp = walk->registers.fp,
	    .spare = walk->registers.spare};
	uintptr_t cfa = 0;

	if (!apply(walk, rules->cfa, 0, &cfa) ||
	    !apply(walk, rules->ra, cfa, &caller.pc))
		return false;
	caller.pc_tag = caller.pc ^ mon_arch_code_address(caller.pc);
	caller.pc ^= caller.pc_tag;
	caller.sp = cfa - MON_MACHINE_CFA_BIAS;
	/* Where it can be saved in a register, it is usually sp. */
	if (!apply(walk, rules->fp, cfa, &caller.fp))
		caller.fp = rules->fp.kind == MON_RULE_VALUE ? caller.sp : 0;
	if (!apply(walk, rules->spare, cfa, &caller.spare))
		caller.spare = 0;
	if (caller.sp < walk->registers.sp && !rules->is_signal_frame)
		return false;
	if (caller.sp == walk->registers.sp && caller.pc == walk->registers.pc)
		return false;
	walk->registers = caller;
	walk->is_guessed = false;
	walk->is_interrupted = rules->is_signal_frame;
	return true;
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

static bool
guess_step(struct walk *walk)
{
	const bool uses_fp = by_frame_pointer.cfa.base == MON_MACHINE_FP;

	if ((uses_fp &&
		walk->registers.fp - walk->registers.sp >=
		    LARGEST_GUESSED_FRAME) ||
	    !step(walk, &by_frame_pointer))
		return false;
	walk->is_guessed = true;
	return true;
}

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
	if (!MON_MACHINE_FRAME_GIVES_SP && walk->is_guessed)
		recover_sp(walk, rules);
	if (by_frame_pointer.fp.kind == MON_RULE_UNDEFINED &&
	    walk->registers.fp == 0)
		recover_fp(walk, rules);
	return step(walk, rules);
}

static const struct mon_stack_frame gap = {.kind = MON_GAP};

/* Adds the frame that the walk is in, and moves on.  False at the last. */
static bool
add_and_step(struct walk *walk, struct mon_frames *frames)
{
	/*
	 * In practice only the PLT's rule is too complex for cfi.c, and a PLT
	 * entry has no frame.
	 */
	static const struct mon_rules frameless = MON_MACHINE_ENTRY_RULES;
	const uintptr_t pc = walk->registers.pc;
	const struct mon_code_facts *code = walk->reader->code_at(walk->reader,
	    &(struct mon_position){walk->registers, walk->is_interrupted});
	const struct mon_rules *rules = code->has_rules ? &code->rules : NULL;

	if ((code->module == 0 && frames->count > 0) ||
	    frames->count >= MON_MOST_WALKED) {
		if (!walk->is_guessed)
			mon_frames_add(frames, gap);
		return false;
	}
	mon_frames_add(frames,
	    (struct mon_stack_frame){
		pc, code->module, walk->is_interrupted ? MON_PC : MON_RETURN});
	if (rules != NULL && rules->ra.kind == MON_RULE_UNDEFINED)
		return false;
	if (rules != NULL && rules->cfa.kind == MON_RULE_TOO_HARD &&
	    frames->count == 1)
		rules = &frameless;
	if (rules != NULL && step_by_tables(walk, rules))
		return true;
	mon_frames_add(frames, gap);
	return guess_step(walk);
}

void
mon_unwind(struct mon_stack_reader *reader, struct mon_registers registers,
    struct mon_stack *stack)
{
	struct walk walk = {reader, registers, true, false};
	struct mon_frames frames = {stack, 0};

	while (add_and_step(&walk, &frames))
		continue;
	mon_frames_finish(&frames);
}
