/*
 * Calls of one function, of which a few stall.  Each scenario prints the
 * seconds that the longest took, by a clock that is read around it.
 */
#include "scenario.h"

#include <sys/wait.h>

#include <mon.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

static jmp_buf landing;
static void (*ending)(void);
static _Thread_local double began, longest;

static void
stall(long ms)
{
	nap(ms);
}

static void
serve(long ms)
{
	if (ms > 0)
		stall(ms);
	if (ending != NULL)
		ending();
}

HELPER void
stop_clock(void)
{
	const double length = seconds(CLOCK_MONOTONIC) - began;

	longest = length > longest ? length : longest;
}

HELPER void
request(long ms)
{
	began = seconds(CLOCK_MONOTONIC);
	serve(ms);
	stop_clock();
}

HELPER void
tell(void)
{
	printf("%.6f\n", longest);
	fflush(stdout);
}

static void
among_many(void)
{
	for (int i = 0; i < 6000; i++)
		request(i == 3000 ? 100 : i % 1000 == 0 ? 20 : 0);
	tell();
}

static void *
work(void *ms)
{
	request(10);
	request(*(long *)ms);
	tell();
	return NULL;
}

/* So many that the first are merged into one row. */
static void
threads(void)
{
	const long count = number(arguments[0]);

	for (long i = 0; i < count; i++) {
		long ms = i == count - 3 ? 100 : 0;
		pthread_t thread;

		CHECK(pthread_create(&thread, NULL, work, &ms) == 0);
		CHECK(pthread_join(thread, NULL) == 0);
	}
}

static void
jump(void)
{
	longjmp(landing, 1);
}

static void
jumps(void)
{
	ending = jump;
	if (setjmp(landing) == 0)
		request(100);
	stop_clock();
	nap(100);
	if (setjmp(landing) == 0)
		request(50);
	stop_clock();
	nap(100);
	tell();
}

static void
leave(void)
{
	exit(0);
}

static void
die(void)
{
	raise(SIGKILL);
}

static void
never_returns(void)
{
	request(10);
	ending = strcmp(arguments[0], "exit") == 0 ? leave : die;
	request(100);
}

static void
recurse(int depth)
{
	stall(30);
	if (depth > 1)
		recurse(depth - 1);
}

static void
recursion(void)
{
	began = seconds(CLOCK_MONOTONIC);
	recurse(3);
	stop_clock();
	recurse(1);
	tell();
}

static void
child(void)
{
	pid_t pid;

	request(200);
	if ((pid = fork()) == 0) {
		longest = 0;
		request(30);
		tell();
		exit(0);
	}
	CHECK(waitpid(pid, NULL, 0) == pid);
}

static void
restart(void)
{
	request(200);
	monitor(NULL, NULL, NULL, 0, 0);
	monstartup((void *)-1, NULL);
	longest = 0;
	request(30);
	tell();
}

static void
nap_unseen(void)
{
	stop_clock();
	moncontrol(0);
	nap(200);
	began = seconds(CLOCK_MONOTONIC) - longest;
	moncontrol(1);
}

static void
paused(void)
{
	ending = nap_unseen;
	request(30);
	tell();
}

MAIN(SCENARIO(among_many), SCENARIO(threads), SCENARIO(jumps),
    SCENARIO(never_returns), SCENARIO(recursion), SCENARIO(child),
    SCENARIO(restart), SCENARIO(paused))
