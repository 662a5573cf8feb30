/* Calls that the program counts by itself, in its pads. */
#include "scenario.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

int moncontrol(int mode);
int monstartup(unsigned long low, unsigned long high);

/* The tests link with --wrap, to see how often the hook is called. */
static __attribute__((used)) volatile long hook_calls;

__asm__(".pushsection .text\n"
	".globl __wrap__mcount\n"
	"__wrap__mcount:\n"
	"	lock incq hook_calls(%rip)\n"
	"	jmp __real__mcount@PLT\n"
	".popsection");

static void
leaf(void)
{
}

static void
pointed_at(void)
{
}

static void (*volatile pointer)(void) = pointed_at;

static void
call_both(long times)
{
	REPEAT (times) {
		leaf();
		pointer();
	}
}

static void
check_without_hook(long times)
{
	const long before = hook_calls;

	call_both(times);
	CHECK(hook_calls - before < 10);
}

static void
killed(void)
{
	check_without_hook(5000);
	raise(SIGKILL);
}

static void
ordinary(void)
{
	check_without_hook(5000);
}

/* The image is too large for a thread that has not been sampled. */
static void
earned(void)
{
	call_both(1000);
	spin(45);
	check_without_hook(4000);
}

static pthread_barrier_t barrier;

static void *
three_spells(void *unused)
{
	for (long times = 1000; times <= 100000; times *= 10) {
		pthread_barrier_wait(&barrier);
		call_both(times);
		pthread_barrier_wait(&barrier);
	}
	return unused;
}

static void
spell_in_other_thread(void)
{
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
}

static void
paused_by_another(void)
{
	pthread_t thread;
	long before;

	CHECK(pthread_barrier_init(&barrier, NULL, 2) == 0);
	CHECK(pthread_create(&thread, NULL, three_spells, NULL) == 0);
	spell_in_other_thread();
	moncontrol(0);
	spell_in_other_thread();
	moncontrol(1);
	before = hook_calls;
	spell_in_other_thread();
	CHECK(hook_calls - before < 10);
	CHECK(pthread_join(thread, NULL) == 0);
}

static void
restarted(void)
{
	call_both(700);
	monstartup((unsigned long)pointed_at, (unsigned long)call_both);
	call_both(5000);
}

static void *
brief(void *unused)
{
	check_without_hook(100);
	return unused;
}

/* More than have a row of their own; each takes over the last one's area. */
static void
one_thread_after_another(void)
{
	pthread_t thread;

	REPEAT (300) {
		CHECK(pthread_create(&thread, NULL, brief, NULL) == 0);
		CHECK(pthread_join(thread, NULL) == 0);
	}
}

static void
never_returns(void)
{
	exit(0);
}

/* As some coroutine libraries start a function. */
static void
null_return_address(void)
{
	call_both(1);
	__asm__ volatile("and $-16, %%rsp; push $0; jmp *%0"
			 :
			 : "r"(never_returns));
}

/* More libraries than the runtime has slots. */
static void
many_libraries(void)
{
	for (char **path = arguments; *path != NULL; path++) {
		void *library = dlopen(*path, RTLD_NOW);

		CHECK(library != NULL);
		((void (*)(void))dlsym(library, "entry"))();
	}
}

MAIN(SCENARIO(killed), SCENARIO(ordinary), SCENARIO(earned),
    SCENARIO(paused_by_another), SCENARIO(restarted),
    SCENARIO(one_thread_after_another), SCENARIO(null_return_address),
    SCENARIO(many_libraries))
