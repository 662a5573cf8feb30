/* Waits on either side of a jump, and coroutines, in a timed run. */
#include "scenario.h"

#include <setjmp.h>
#include <signal.h>
#ifdef __GLIBC__
#include <ucontext.h>
#endif

#define APART __attribute__((noinline))

static jmp_buf landing;

static APART void
leaf(void)
{
}

static APART void
fail(long ms)
{
	nap(ms);
	longjmp(landing, 1);
}

/* around BEFORE AFTER NEXT: waits so many ms; then calls, returns or exits. */
static void
around(void)
{
	if (setjmp(landing) == 0)
		fail(number(arguments[0]));
	nap(number(arguments[1]));
	if (strcmp(arguments[2], "call") == 0)
		leaf();
	if (strcmp(arguments[2], "exit") == 0)
		exit(0);
}

/* Its stack pointer is lower than fail's was, as in much of the C library. */
static APART UNHOOKED void
work_untimed(void)
{
	volatile char room[4096] = "";

	spin_away(whole_budget(300 + room[0]));
}

static void
work_after_a_jump(void)
{
	if (setjmp(landing) == 0)
		fail(0);
	work_untimed();
}

static APART void
stuck(void)
{
	puts("stuck");
	fflush(stdout);
	nap(100000);
}

static void
hang(void)
{
	leaf();
	stuck();
}

static void
hang_after_a_jump(void)
{
	if (setjmp(landing) == 0)
		fail(0);
	puts("stuck");
	fflush(stdout);
	nap(100000);
}

#ifdef __GLIBC__
static ucontext_t caller, generator;

static void
generate(void)
{
	REPEAT (10) {
		leaf();
		CHECK(swapcontext(&generator, &caller) == 0);
	}
}

static void
coroutines(void)
{
	static char stack[1 << 17];

	CHECK(getcontext(&generator) == 0);
	generator.uc_stack =
	    (stack_t){.ss_sp = stack, .ss_size = sizeof(stack)};
	generator.uc_link = &caller;
	makecontext(&generator, generate, 0);
	REPEAT (11) {
		leaf();
		CHECK(swapcontext(&caller, &generator) == 0);
	}
}
#else
static void
coroutines(void)
{
	skip("this C library has no makecontext");
}
#endif

MAIN(SCENARIO(around), SCENARIO(work_after_a_jump), SCENARIO(hang),
    SCENARIO(hang_after_a_jump), SCENARIO(coroutines))
