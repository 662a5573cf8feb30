/* Takes a sample from the handler of its signal. */
#include "guest/linux/linux.h"

struct delivery {
	const ucontext_t *context;
	struct mon_signal signal;
};

/* The unwinder may read words of the stack that nothing has written. */
static void
take_sample(void *argument)
{
	const struct delivery *delivery = argument;

	mon_ask_valgrind(MON_VALGRIND_IGNORE_ERRORS, 1, 0);
	mon_take_sample(delivery->context, delivery->signal);
	mon_ask_valgrind(MON_VALGRIND_IGNORE_ERRORS, UINTPTR_MAX, 0);
}

void
mon_linux_take_sample(const siginfo_t *info, const ucontext_t *context)
{
	struct delivery delivery = {
	    context, {info->si_code != SI_TIMER, mon_linux_delay()}};

	mon_linux_aside_in_handler(take_sample, &delivery);
}
