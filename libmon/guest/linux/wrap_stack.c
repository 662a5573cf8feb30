/* Lets the program have its alternate signal stack beside the runtime's. */
#include "guest/linux/linux.h"

struct delivery {
	mon_handler *handler;
	int number;
	siginfo_t *info;
	void *context;
	const stack_t *stack;
	mon_mask mask;
};

/* A sample would now land on the program's stack, so samples are blocked. */
static void
deliver(void *argument)
{
	const struct delivery *delivery = argument;

	MON_CALL(sigaltstack, delivery->stack, NULL);
	mon_linux_mask_for_handler(delivery->mask);
	delivery->handler(delivery->number, delivery->info, delivery->context);
	mon_change_mask(SIG_SETMASK, UINT64_MAX, NULL);
}

/* If the program has no alternate stack, the runtime's is as good as any. */
void
mon_linux_call_on_signal_stack(
    mon_handler *handler, int number, siginfo_t *info, void *context)
{
	struct delivery delivery = {handler, number, info, context, NULL, 0};
	uintptr_t top;

	delivery.stack = mon_linux_stack_to_move_to((uintptr_t)&delivery);
	if (delivery.stack == NULL) {
		handler(number, info, context);
		return;
	}
	top = (uintptr_t)delivery.stack->ss_sp + delivery.stack->ss_size;
	mon_change_mask(SIG_SETMASK, UINT64_MAX, &delivery.mask);
	mon_machine_call_on(deliver, &delivery, (void *)(top - top % 16));
	mon_linux_reclaim_stack();
	mon_linux_mask_after_handler(delivery.mask);
}

MON_PUBLIC int
sigaltstack(const stack_t *restrict stack, stack_t *restrict old)
{
	mon_mask mask;
	long result;

	mon_change_mask(SIG_BLOCK, MON_HELD_SIGNALS, &mask);
	result = mon_linux_set_programs_stack(stack, old);
	mon_change_mask(SIG_SETMASK, mask, NULL);
	return (int)mon_linux_checked(result);
}
