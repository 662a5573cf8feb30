/*
 * Walks a suspended thread's stack.  RtlLookupFunctionEntry takes a lock that
 * the thread may hold, so the tables are found through the runtime's own list.
 */
#include "os/windows/win32.h"

static void
add_frame(struct mon_stack *stack, uint32_t kind, uintptr_t address)
{
	stack->frames[stack->depth++] =
	    (struct mon_stack_frame){.address = address, .kind = kind};
}

void
mon_windows_unwind(struct mon_walk *walk, struct mon_stack *stack)
{
	walk->is_interrupted = true;
	walk->stack_low = walk->sp;
	walk->stack_high = mon_windows_readable_end(walk->sp);
	stack->depth = 0;
	while (stack->depth + 2 <= MON_MOST_FRAMES) {
		const struct mon_code *code = mon_windows_code_at(
		    walk->is_interrupted ? walk->pc : walk->pc - 1);
		const uintptr_t sp = walk->sp;

		if (code == NULL && stack->depth > 0)
			break;
		add_frame(stack, walk->is_interrupted ? MON_PC : MON_RETURN,
		    walk->pc);
		if (code == NULL || walk->stack_high == 0 ||
		    !mon_machine_step(walk, code) || walk->sp <= sp)
			break;
		if (walk->pc == 0) /* the start of the thread */
			return;
	}
	add_frame(stack, MON_GAP, 0);
}

/* A module that is new may need room in the live file. */
void
mon_windows_find_modules(struct mon_stack *stack)
{
	for (size_t i = 0; i < stack->depth; i++) {
		struct mon_stack_frame *frame = &stack->frames[i];
		const struct mon_module *module = mon_module_at(
		    frame->address - (frame->kind == MON_RETURN ? 1 : 0));

		frame->module = module != NULL ? module->number : 0;
	}
}
