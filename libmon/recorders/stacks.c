#include "recorders/stacks.h"
#include "os/pads.h"
#include "recorders/context.h"
#include "storage/header.h"

static bool
is_runtime(const struct mon_stack_frame *frame)
{
	return frame->address >= (uintptr_t)mon_code_begins &&
	    frame->address < (uintptr_t)mon_code_ends;
}

/* Merges the runtime's frames and their callees, and returns the index. */
static size_t
hide_runtime(struct mon_stack *stack)
{
	for (size_t i = stack->depth; i-- > 0;)
		if (is_runtime(&stack->frames[i])) {
			stack->frames[i] =
			    (struct mon_stack_frame){.kind = MON_HOOK};
			return i;
		}
	return 0;
}

static struct mon_call
call_of(const struct mon_stack_frame *frame)
{
	return (struct mon_call){0, frame->address, frame->module, true};
}

static struct mon_live_node *
node_for(struct mon_track *track, struct mon_stack *stack, size_t leaf)
{
	const bool crowded = mon_contexts_crowded();
	struct mon_stack_frame *frame = &stack->frames[stack->depth];
	struct mon_live_node *node = NULL;

	do {
		if ((--frame)->kind == 0)
			continue;
		node = (crowded ? mon_context_find : mon_context)(
		    track, node, frame->kind, call_of(frame));
		if (node == NULL)
			break;
	} while (frame > &stack->frames[leaf]);
	if (node != NULL || (node = mon_context_root(track, MON_GAP)) == NULL)
		return node;

	/*
	 * The tree is full, so keep only the leaf.  Leaves are bounded by the
	 * size of the code; all generated code shares address 0.
	 */
	mon_fact_add(MON_CUT_STACKS, 1);
	frame = &stack->frames[leaf];
	if (frame->module == 0)
		frame->address = 0;
	return mon_context(track, node, frame->kind, call_of(frame));
}

/* A pad does the hook's work, which would swell a small function's time. */
static struct mon_live_node *
node_with_pad(struct mon_track *track, struct mon_stack *stack, size_t leaf)
{
	struct mon_stack_frame *frame = &stack->frames[leaf];
	struct mon_live_node *node, *hook;
	uintptr_t pad = 0;

	/* Looking takes a system call, and any pad soon calls the hook. */
	if (mon_flag(MON_HOOKED) && frame->kind == MON_PC && frame->module != 0)
		pad = mon_os_pad_around(frame->address);
	if (pad == 0)
		return node_for(track, stack, leaf);
	frame->address = pad;
	if ((node = node_for(track, stack, leaf)) == NULL)
		return NULL;
	hook = mon_context(
	    track, node, MON_HOOK, call_of(&(struct mon_stack_frame){0}));
	return hook != NULL ? hook : node;
}

void
mon_stacks_add(struct mon_track *track, struct mon_stack *stack, uint64_t ns)
{
	struct mon_live_node *node = NULL;

	if (stack != NULL) {
		const size_t leaf = hide_runtime(stack);

		mon_fact_add(MON_DEEP_STACKS, stack->is_cut);
		mon_fold_recursion(stack, leaf);
		node = node_with_pad(track, stack, leaf);
	}
	if (node == NULL) {
		mon_fact_add(MON_LOST_SAMPLES, 1);
		return;
	}
	node->count++;
	node->time += ns;
}
