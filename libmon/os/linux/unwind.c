/*
 * Walks an interrupted thread's stack by the unwinding tables, which know the
 * frames of libc and of prologues.  Without them it follows the frame pointer;
 * that may skip a caller, so such a step is marked with a gap.
 */
#include "arch.h"
#include "machine.h"
#include "os/linux/cfi.h"
#include "os/linux/linux.h"

enum {
	PAGE = 4096,
	CACHE_SIZE = 1024,
	LARGEST_GUESSED_FRAME = 1024 * 1024
};

struct walk {
	struct mon_registers registers;
	bool is_interrupted; /* so pc is no return address, and link is known */
	bool is_sp_rough;
	uintptr_t readable_page;
};

/*
 * A wild pointer is kept to memory above the stack pointer and, on a thread's
 * own stack, below its thread-local storage: nobody unmaps that meanwhile.
 */
static bool
read_stack(struct walk *walk, uintptr_t address, uintptr_t *value)
{
	const uintptr_t sp = walk->registers.sp, top = (uintptr_t)mon_self();

	if (address % sizeof(*value) != 0 ||
	    address + MON_MACHINE_RED_ZONE < sp || (sp < top && address >= top))
		return false;
	if (address / PAGE != walk->readable_page) {
		if (!mon_os_readable(address / PAGE * PAGE))
			return false;
		walk->readable_page = address / PAGE;
	}
	*value = *(const uintptr_t *)address;
	return true;
}

static bool
apply(struct walk *walk, struct mon_rule rule, uintptr_t cfa, uintptr_t *value)
{
	uintptr_t base;

	if (rule.kind != MON_RULE_VALUE && rule.kind != MON_RULE_STORED)
		return rule.kind == MON_RULE_UNCHANGED;
	if (rule.base == MON_RULE_CFA)
		base = cfa;
	else if (rule.base == MON_MACHINE_SP && !walk->is_sp_rough)
		base = walk->registers.sp;
	else if (rule.base == MON_MACHINE_FP)
		base = walk->registers.fp;
	else
		return false;
	*value = base + (uintptr_t)(intptr_t)rule.offset;
	return rule.kind == MON_RULE_VALUE || read_stack(walk, *value, value);
}

static bool
step(struct walk *walk, const struct mon_rules *rules)
{
	struct mon_registers caller = {
	    .pc = walk->registers.link, .fp = walk->registers.fp};
	uintptr_t cfa = 0;

	if (!apply(walk, rules->cfa, 0, &cfa) ||
	    !apply(walk, rules->ra, cfa, &caller.pc))
		return false;
	caller.pc = mon_arch_code_address(caller.pc);
	caller.sp = cfa - MON_MACHINE_CFA_BIAS;
	/* Where it can be saved in a register, it is usually sp. */
	if (!apply(walk, rules->fp, cfa, &caller.fp))
		caller.fp = rules->fp.kind == MON_RULE_VALUE ? caller.sp : 0;
	if (caller.sp < walk->registers.sp && !rules->is_signal_frame)
		return false;
	walk->registers = caller;
	walk->is_sp_rough = false;
	walk->is_interrupted = rules->is_signal_frame;
	return true;
}

static const struct mon_rules *
rules_at(const struct mon_module *module, uintptr_t address)
{
	static struct {
		uintptr_t address;
		uint32_t epoch;
		bool found;
		struct mon_rules rules;
	} cache[CACHE_SIZE], *entry;

	if (module == NULL || module->unwind == NULL)
		return NULL;
	entry = &cache[(address * MON_HASH_FACTOR >> 16) % CACHE_SIZE];
	if (entry->address != address || entry->epoch != mon_module_epoch ||
	    !module->settled) {
		entry->address = address;
		entry->epoch = mon_module_epoch;
		entry->found =
		    mon_cfi_rules(module->unwind, address, &entry->rules);
	}
	return entry->found ? &entry->rules : NULL;
}

static bool
guess_step(struct walk *walk)
{
	static const struct mon_rules by_frame_pointer =
	    MON_MACHINE_FRAME_RULES;

	return walk->registers.fp - walk->registers.sp <
	    LARGEST_GUESSED_FRAME &&
	    step(walk, &by_frame_pointer);
}

static void
add_frame(struct mon_stack *stack, uint32_t kind, uintptr_t address,
    const struct mon_module *module)
{
	stack->frames[stack->depth++] = (struct mon_stack_frame){
	    address, module ? module->number : 0, kind};
}

void
mon_linux_unwind(const ucontext_t *context, struct mon_stack *stack)
{
	/* Only the PLT has a rule that is too hard, and it has no frame. */
	static const struct mon_rules frameless = MON_MACHINE_ENTRY_RULES;
	struct walk walk = {
	    mon_machine_registers(context), true, false, UINTPTR_MAX};

	stack->depth = 0;
	while (stack->depth + 2 <= MON_MOST_FRAMES) {
		const uintptr_t pc = walk.registers.pc;
		const uintptr_t inside = walk.is_interrupted ? pc : pc - 1;
		const struct mon_module *module = mon_module_at(inside);
		const struct mon_rules *rules = rules_at(module, inside);

		if (module == NULL && stack->depth > 0)
			break;
		add_frame(stack, walk.is_interrupted ? MON_PC : MON_RETURN, pc,
		    module);
		if (rules != NULL && rules->ra.kind == MON_RULE_UNDEFINED)
			return;
		if (rules != NULL && rules->cfa.kind == MON_RULE_TOO_HARD &&
		    stack->depth == 1)
			rules = &frameless;
		if (rules != NULL && step(&walk, rules))
			continue;
		add_frame(stack, MON_GAP, 0, NULL);
		if (!guess_step(&walk))
			return;
		walk.is_sp_rough = !MON_MACHINE_FRAME_GIVES_SP;
	}
	if (stack->frames[stack->depth - 1].kind != MON_GAP)
		add_frame(stack, MON_GAP, 0, NULL);
}
