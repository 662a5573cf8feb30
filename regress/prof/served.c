/*
 * A server for the tests of windows.  It reads orders from its standard input,
 * each a word and a number, and answers each with a line once it is done.
 */

#include <sys/wait.h>

#include <mon.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../spend.h"

#define COUNTED __attribute__((noinline))

enum {
	STACK_SIZE = 256 * 1024,
	MOST_THREADS = 2000,
	CALLS_PER_THREAD = 1000
};

extern char **environ; /* NOLINT(readability-redundant-*) */

static char *program;
static volatile int sink;
static volatile int churns;
static pthread_t threads[MOST_THREADS], churners[2];
static size_t thread_count;
static pthread_barrier_t ready;
static int gate[2], to_workers[2], from_workers[2];

COUNTED static void
start_up(void)
{
	sink = 1;
}

COUNTED static void
handle(void)
{
	sink = 2;
}

COUNTED static void
before(void)
{
	sink = 3;
}

COUNTED static void
passing(void)
{
	sink = 4;
}

static void
serve(long count)
{
	while (count-- > 0)
		handle();
}

COUNTED static void
early_work(long ms)
{
	spin(ms);
}

COUNTED static void
late_work(long ms)
{
	spin(ms);
}

COUNTED static void
early_nap(long ms)
{
	usleep((unsigned)ms * 1000);
	sink = 5;
}

COUNTED static void
late_nap(long ms)
{
	usleep((unsigned)ms * 1000);
	sink = 6;
}

static void
check(int is_good)
{
	if (!is_good)
		abort();
}

static pthread_t
start_thread(void *(*routine)(void *))
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	check(pthread_create(&thread, &attributes, routine, NULL) == 0);
	pthread_attr_destroy(&attributes);
	return thread;
}

/* Once it is let go, it serves one request and ends. */
static void *
parked(void *unused)
{
	char byte;

	for (int i = 0; i < CALLS_PER_THREAD; i++)
		before();
	pthread_barrier_wait(&ready);
	check(read(gate[0], &byte, 1) == 1);
	handle();
	return unused;
}

static void
park(long count)
{
	pthread_barrier_init(&ready, NULL, (unsigned)count + 1);
	while (count-- > 0)
		threads[thread_count++] = start_thread(parked);
	pthread_barrier_wait(&ready);
}

/* The pause is in microseconds. */
static void
release(long pause)
{
	for (size_t i = 0; i < thread_count; i++) {
		check(write(gate[1], "", 1) == 1);
		if (pause > 0)
			usleep((unsigned)pause);
	}
	while (thread_count > 0)
		pthread_join(threads[--thread_count], NULL);
}

static void *
brief(void *unused)
{
	passing();
	return unused;
}

static void *
churner(void *unused)
{
	while (churns)
		pthread_join(start_thread(brief), NULL);
	return unused;
}

static void
churn(long is_on)
{
	churns = (int)is_on;
	for (size_t i = 0; i < 2; i++)
		if (is_on)
			churners[i] = start_thread(churner);
		else
			pthread_join(churners[i], NULL);
}

/* Each worker serves as many requests as it is told, and ends at 0. */
static void
start_worker(long requests)
{
	if (fork() == 0) {
		close(to_workers[1]);
		do {
			serve(requests);
			check(write(from_workers[1], "", 1) == 1);
		} while (read(to_workers[0], &requests, sizeof(requests)) > 0 &&
		    requests > 0);
		_exit(0);
	}
	check(read(from_workers[0], &requests, 1) == 1);
}

static void
tell_worker(long requests)
{
	check(write(to_workers[1], &requests, sizeof(requests)) > 0);
	check(requests == 0 ? wait(NULL) > 0 :
			      read(from_workers[0], &requests, 1) == 1);
}

/* The child serves the requests; with has_exec, as many again after an exec. */
static void
run_child(long requests, int has_exec)
{
	char number[24];
	const pid_t child = fork();

	if (child == 0) {
		serve(requests);
		snprintf(number, sizeof(number), "%ld", requests);
		if (has_exec)
			execl(program, program, number, (char *)NULL);
		_exit(0);
	}
	waitpid(child, NULL, 0);
}

static void
spawn(long requests)
{
	char number[24], *arguments[] = {program, number, NULL};
	pid_t child;

	snprintf(number, sizeof(number), "%ld", requests);
	check(
	    posix_spawn(&child, program, NULL, NULL, arguments, environ) == 0);
	waitpid(child, NULL, 0);
}

static void
restart(long writes_first)
{
#ifdef PLAIN
	(void)writes_first;
#else
	if (writes_first)
		monitor(NULL, NULL, NULL, 0, 0);
	monstartup((void *)serve, (char *)serve + 1);
#endif
}

static void *take_orders(void *unused);

static void
obey(const char *order, long number)
{
	static const struct {
		const char *name;
		void (*action)(long);
	} actions[] = {{"serve", serve}, {"early", early_work},
	    {"late", late_work}, {"earlynap", early_nap}, {"latenap", late_nap},
	    {"park", park}, {"release", release}, {"churn", churn},
	    {"worker", start_worker}, {"tell", tell_worker},
	    {"restart", restart}};

	for (size_t i = 0; i < sizeof(actions) / sizeof(actions[0]); i++)
		if (strcmp(order, actions[i].name) == 0)
			actions[i].action(number);
	if (strcmp(order, "fork") == 0 || strcmp(order, "forkexec") == 0)
		run_child(number, strcmp(order, "fork") != 0);
	if (strcmp(order, "spawn") == 0)
		spawn(number);
	if (strcmp(order, "handover") == 0) {
		start_thread(take_orders);
		pthread_exit(NULL);
	}
	if (strcmp(order, "cd") == 0)
		check(chdir("..") == 0);
	if (strcmp(order, "exec") == 0)
		execl(program, program, (char *)NULL);
	if (strcmp(order, "badexec") == 0)
		execl("/", "/", (char *)NULL);
}

static void *
take_orders(void *unused)
{
	char order[16], number[24];

	for (;;) {
		printf("%ld\n", (long)getpid());
		fflush(stdout);
		if (scanf("%15s %23s", order, number) != 2 ||
		    strcmp(order, "exit") == 0)
			exit(0);
		obey(order, strtol(number, NULL, 10));
	}
	return unused;
}

int
main(int argc, char **argv)
{
	program = argv[0];
	if (argc > 1) {
		serve(strtol(argv[1], NULL, 10));
		return 0;
	}
	start_up();
	check(pipe(gate) == 0 && pipe(to_workers) == 0 &&
	    pipe(from_workers) == 0);
	take_orders(NULL);
}
