/* Lets the program have its alternate signal stack beside the runtime's. */
#include "guest/linux/linux.h"

struct delivery {
	mon_handler *handler;
	int number;
	siginfo_t *info;
	void *context;
	const stack_t *stack;
	bool is_sampled;
	mon_mask mask;
};

/* A sample would now land on the same stack, and the program's may be small. */
static void
deliver(void *argument)
{
	const struct delivery *delivery = argument;

	MON_CALL(sigaltstack, delivery->stack, NULL);
	if (!delivery->is_sampled) {
		mon_linux_mask_for_handler(delivery->mask);
	} else {
		mon_change_mask(SIG_SETMASK, delivery->mask, NULL);
		if (delivery->number != MON_SAMPLE_SIGNAL &&
		    mon_linux_hides_samples(delivery->mask))
			mon_linux_sample_handler();
	}
	delivery->handler(delivery->number, delivery->info, delivery->context);
	mon_change_mask(SIG_SETMASK, UINT64_MAX, NULL);
}

/*
 * The interrupted stack would have the right room too.  But Go asks the kernel
 * for the thread's signal stack, and its handlers must run on that.
 */
void
mon_linux_call_handler(mon_handler *handler, bool wants_signal_stack,
    int number, siginfo_t *info, void *context)
{
	struct delivery delivery = {handler, number, info, context, .mask = 0};
	uintptr_t top;

	if (mon_linux_is_runtimes_stack((uintptr_t)&delivery)) {
		if (wants_signal_stack)
			delivery.stack = mon_linux_programs_stack();
		if ((delivery.is_sampled = delivery.stack == NULL))
			delivery.stack =
			    mon_linux_roomy_stack((uintptr_t)&delivery);
	}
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

	MON_COUNT_WRAPPED();
	mon_change_mask(SIG_BLOCK, MON_HELD_SIGNALS, &mask);
	result = mon_linux_set_programs_stack(stack, old);
	mon_change_mask(SIG_SETMASK, mask, NULL);
	return (int)mon_linux_checked(result);
}
