/* The program's signal handlers: their room, their masks and their time. */
#include "scenario.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum {
	MEGABYTE = 1 << 20
};

static size_t frame_size;
static sigjmp_buf way_out;
static volatile sig_atomic_t caught, jumps;

static void
use_much_stack(int number)
{
	volatile char *frame = __builtin_alloca(frame_size);
	stack_t stack;

	for (size_t left = frame_size; left > 0; left -= 1024)
		frame[left - 1] = (char)number;
	CHECK(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_DISABLE);
	if (caught++ == 0)
		spin(12);
	if (jumps)
		siglongjmp(way_out, 1);
}

static void
handle(int number, void (*handler)(int), int flags, bool masks_all)
{
	struct sigaction action = {.sa_flags = flags}, seen;

	action.sa_handler = handler;
	if (masks_all)
		sigfillset(&action.sa_mask);
	CHECK(sigaction(number, &action, NULL) == 0);
	CHECK(
	    sigaction(number, NULL, &seen) == 0 && seen.sa_handler == handler);
	CHECK(sigismember(&seen.sa_mask, SIGURG) == masks_all);
}

static void *
raise_in_every_way(void *unused)
{
	for (jumps = 0; jumps < 2; jumps++)
		for (volatile int i = 0; i < 6; i++)
			if (sigsetjmp(way_out, 1) == 0)
				CHECK(raise(i % 2 ? SIGURG : SIGUSR1) == 0);
	return unused;
}

/* With no signal stack, each has the thread's own: here one past the limit. */
static void
room(void)
{
	pthread_attr_t attributes;
	pthread_t thread;

	handle(SIGUSR1, use_much_stack, SA_ONSTACK, false);
	handle(SIGURG, use_much_stack, 0, false);
	frame_size = (size_t)2 * MEGABYTE;
	raise_in_every_way(NULL);
	frame_size = (size_t)10 * MEGABYTE;
	CHECK(pthread_attr_init(&attributes) == 0);
	CHECK(
	    pthread_attr_setstacksize(&attributes, frame_size + MEGABYTE) == 0);
	CHECK(pthread_create(&thread, &attributes, raise_in_every_way, NULL) ==
	    0);
	CHECK(pthread_join(thread, NULL) == 0 && caught == 24);
}

static void
count(int number)
{
	(void)number;
	caught++;
}

static void
reload(int number)
{
	sigset_t mask;

	(void)number;
	CHECK(sigprocmask(SIG_BLOCK, NULL, &mask) == 0);
	CHECK(sigismember(&mask, SIGURG));
	spin_away(whole_budget(60));
	CHECK(kill(getpid(), SIGURG) == 0 && caught == 0);
}

static void
afterwards(void)
{
	spin(12);
}

/* full_mask alone|shared: whether the program handles SIGURG too. */
static void
full_mask(void)
{
	const bool is_shared = strcmp(arguments[0], "shared") == 0;

	if (is_shared)
		handle(SIGURG, count, 0, false);
	handle(SIGUSR1, reload, 0, true);
	CHECK(kill(getpid(), SIGUSR1) == 0 && caught == is_shared);
	afterwards();
}

static void *
unblock_unseen(void *unused)
{
	sigset_t none;

	sigemptyset(&none);
	CHECK(syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, NULL, 8) == 0);
	afterwards();
	CHECK(raise(SIGURG) == 0 && caught == 1);
	return unused;
}

static void *
suspend(void *unused)
{
	sigset_t none;

	sigemptyset(&none);
	CHECK(sigsuspend(&none) == -1 && caught == 2);
	return unused;
}

/* As Go starts its threads. */
static void
born_blocked(void)
{
	pthread_t thread;
	sigset_t all;

	handle(SIGURG, count, 0, false);
	sigfillset(&all);
	CHECK(pthread_sigmask(SIG_SETMASK, &all, NULL) == 0);
	CHECK(pthread_create(&thread, NULL, unblock_unseen, NULL) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
	CHECK(pthread_create(&thread, NULL, suspend, NULL) == 0);
	nap(20);
	CHECK(pthread_kill(thread, SIGURG) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
}

static void
leaf(void)
{
}

static void *
call_and_spin(void *unused)
{
	SPEND (12)
		leaf();
	return unused;
}

static void
abort_here(int number)
{
	_exit(number);
}

/* truncated BYTES [handled]: the live file is cut, and all goes on. */
static void
truncated(void)
{
	pthread_t thread;
	int status = 1;

	if (arguments[1] != NULL)
		handle(SIGBUS, abort_here, SA_ONSTACK, false);
	call_and_spin(NULL);
	CHECK(pthread_create(&thread, NULL, call_and_spin, NULL) == 0);
	CHECK(truncate("mon.out.live", number(arguments[0])) == 0);
	afterwards();
	if (fork() == 0)
		_exit(call_and_spin(NULL) != NULL);
	CHECK(wait(&status) > 0 && status == 0);
	CHECK(pthread_join(thread, NULL) == 0);
	CHECK(pthread_create(&thread, NULL, call_and_spin, NULL) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
}

static void
leave(int number)
{
	siglongjmp(way_out, number);
}

/* The program's own fault is handled once, and then kills. */
static void
own_fault(void)
{
	volatile char *beyond =
	    mmap(NULL, 1, PROT_READ, MAP_SHARED, fileno(tmpfile()), 0);

	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	CHECK(beyond != MAP_FAILED && signal(SIGBUS, SIG_DFL) == SIG_DFL);
	handle(SIGBUS, leave, (int)SA_RESETHAND, false);
	if (sigsetjmp(way_out, 1) == 0)
		CHECK(*beyond == 1);
	CHECK(write(STDOUT_FILENO, "handled\n", 8) == 8);
	CHECK(*beyond == 1);
}

MAIN(SCENARIO(truncated), SCENARIO(own_fault), SCENARIO(room),
    SCENARIO(full_mask), SCENARIO(born_blocked))
