/* Control flow that upsets a stack of entries and exits. */
#include "scenario.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

static sigjmp_buf landing;
static void (*at_bottom)(void);

static void
leaf(void)
{
}

static void
descend(long depth)
{
	if (depth > 1)
		descend(depth - 1);
	else
		at_bottom();
}

static void
afterwards(void)
{
	nap(50);
}

static void
jump(void)
{
	siglongjmp(landing, 1);
}

static void
jump_from_handler(int which)
{
	(void)which;
	jump();
}

static void
raise_signal(void)
{
	raise(SIGUSR1);
}

static void
jump_often(void)
{
	for (volatile int i = 0; i < 1000; i++)
		if (sigsetjmp(landing, 1) == 0)
			descend(10);
	afterwards();
}

static void
jumps(void)
{
	at_bottom = jump;
	jump_often();
}

static void
jumps_from_another_stack(void)
{
	char space[1 << 17];
	const stack_t stack = {.ss_sp = space, .ss_size = sizeof(space)};
	const stack_t none = {.ss_flags = SS_DISABLE, .ss_size = sizeof(space)};
	const struct sigaction action = {
	    .sa_handler = jump_from_handler, .sa_flags = SA_ONSTACK};

	CHECK(sigaltstack(&stack, NULL) == 0);
	CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
	at_bottom = raise_signal;
	jump_often();
	CHECK(sigaltstack(&none, NULL) == 0);
}

static void
leave(void)
{
	nap(50);
	exit(0);
}

static void
exit_from_deep_inside(void)
{
	at_bottom = leave;
	descend(100);
}

static void *
descend_a_million(void *unused)
{
	descend(1000000);
	return unused;
}

static void
million_deep(void)
{
	pthread_attr_t attributes;
	pthread_t thread;

	at_bottom = leaf;
	pthread_attr_init(&attributes);
	CHECK(pthread_attr_setstacksize(&attributes, (size_t)256 << 20) == 0);
	CHECK(
	    pthread_create(&thread, &attributes, descend_a_million, NULL) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
}

static void
calls(void)
{
	REPEAT (number(arguments[0]))
		leaf();
}

MAIN(SCENARIO(jumps), SCENARIO(jumps_from_another_stack),
    SCENARIO(exit_from_deep_inside), SCENARIO(million_deep), SCENARIO(calls))
