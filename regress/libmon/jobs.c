/* Processes that share a directory, and children that are made in odd ways. */
#include "scenario.h"

#include <mon.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#include "raw_fork.h"

enum {
	NOBODY = 65534
};

#ifdef LARGE
__asm__(".text\n.fill 2000000, 1, 0");
#endif

static void
leaf(void)
{
}

static void
work(long calls)
{
	REPEAT (calls)
		leaf();
}

static void
await(pid_t child)
{
	CHECK(child > 0 && waitpid(child, NULL, 0) == child);
}

static void
await_end_of_input(void)
{
	while (getchar() != EOF)
		continue;
}

/* count CALLS [crash] */
static void
count(void)
{
	work(number(arguments[0]));
	if (arguments[1] != NULL)
		__builtin_trap();
}

/* wait_then_count CALLS: says that it runs, and waits for its input to end. */
static void
wait_then_count(void)
{
	puts("ready");
	fflush(stdout);
	await_end_of_input();
	count();
}

/* start_three COMMAND ...: runs it in three ways, one after the other. */
static void
start_three(void)
{
	char line[1000] = "", **word = arguments;
	pid_t child = 0;

	work(1);
	do
		snprintf(line + strlen(line), sizeof(line) - strlen(line),
		    "%s ", *word);
	while (*++word != NULL);
	CHECK(system(line) == 0);
	CHECK(posix_spawnp(
		  &child, arguments[0], NULL, NULL, arguments, environ) == 0);
	await(child);
	if ((child = fork()) == 0) {
		execvp(arguments[0], arguments);
		_exit(1);
	}
	await(child);
}

/* leave_child COMMAND ...: the child runs it once this process has gone. */
static void
leave_child(void)
{
	int ends[2];

	work(1);
	CHECK(pipe(ends) == 0);
	if (fork() != 0)
		return;
	work(2);
	close(ends[1]);
	CHECK(read(ends[0], ends + 1, 1) == 0);
	execvp(arguments[0], arguments);
}

/* daemon_starts COMMAND ...: a child outlives this one and runs it twice. */
static void
daemon_starts(void)
{
	int ends[2];
	pid_t child = 0;

	work(1);
	CHECK(pipe(ends) == 0);
	if (fork() != 0)
		return;
	work(1000);
	close(ends[1]);
	CHECK(read(ends[0], ends + 1, 1) == 0);
	REPEAT (2) {
		CHECK(posix_spawnp(&child, arguments[0], NULL, NULL, arguments,
			  environ) == 0);
		await(child);
	}
}

/* write_twice COMMAND ...: runs it between two writes of one profile. */
static void
write_twice(void)
{
	pid_t child = 0;

	work(1);
	monitor(0);
	moncontrol(1);
	CHECK(posix_spawnp(
		  &child, arguments[0], NULL, NULL, arguments, environ) == 0);
	await(child);
	work(2);
}

/* The child repeats calls that the parent's hooks have seen, from one site. */
static UNHOOKED void
raw_child(void)
{
	pid_t child = 0;

	for (volatile int turn = 0; turn < 2; turn++) {
		work(turn == 0 ? 1000 : 50000);
		if (turn == 1)
			_exit(0);
		if ((child = raw_fork()) != 0)
			break;
	}
	await(child);
	printf("%ld\n", (long)child);
}

/* NOLINTBEGIN(clang-analyzer-unix.Vfork): programs do make calls there. */
static UNHOOKED void
vfork_child(void)
{
	static volatile int turn;
	static pid_t child;

	work(0); /* a timed run starts at its first call */
	spin(100);
	for (turn = 0; turn < 3; turn++) {
		work(turn == 1 ? 7 : 1000);
		if (turn == 1)
			_exit(0);
		/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork) */
		if (turn == 0 && (child = vfork()) != 0) {
			await(child);
			nap(5);
			turn = 1;
		}
	}
	printf("%f\n", seconds(CLOCK_PROCESS_CPUTIME_ID));
}

/* NOLINTEND(clang-analyzer-unix.Vfork) */

/* The child makes no call while it is root. */
static void
drop_root(void)
{
	const pid_t child = fork();

	if (child != 0) {
		await(child);
		return;
	}
	CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
	work(5);
}

/* The children are forked only once root is given up. */
static void
fork_as_nobody(void)
{
	CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
	REPEAT (3) {
		const pid_t child = fork();

		if (child == 0) {
			if (left > 1)
				work(5);
			_exit(0);
		}
		await(child);
	}
}

/* Each level has four times as many different stacks. */
#define LEVEL(name, below)     \
	static void name(void) \
	{                      \
		below();       \
		below();       \
		below();       \
		below();       \
	}

LEVEL(four, leaf)
LEVEL(sixteen, four)
LEVEL(fan3, sixteen)
LEVEL(fan4, fan3)
LEVEL(fan5, fan4)
LEVEL(fan6, fan5)
LEVEL(fan7, fan6)
LEVEL(fan8, fan7)

/* When timed, these 65,536 calls fill megabytes of the live file. */
static void
grow_as_nobody(void)
{
	const pid_t child = fork();

	if (child != 0) {
		await(child);
		return;
	}
	CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
	fan8();
}

/* short_child CALLS kill|exec|retry */
static void
short_child(void)
{
	const pid_t child = fork();

	if (child != 0) {
		await(child);
		return;
	}
	work(number(arguments[0]));
	if (strcmp(arguments[1], "retry") == 0) {
		CHECK(execl("absent", "absent", (char *)NULL) == -1);
		CHECK(errno == ENOENT);
		work(1);
	}
	if (strcmp(arguments[1], "exec") == 0)
		execlp("true", "true", (char *)NULL);
	kill(getpid(), SIGKILL);
}

/* As a server shows its state to ps, over its arguments. */
static void
retitle(void)
{
	memset(program_invocation_name, '/', strlen(program_invocation_name));
	short_child();
}

static void
idle_children(void)
{
	REPEAT (10) {
		const pid_t child = fork();

		if (child == 0)
			_exit(0);
		await(child);
	}
}

static pthread_barrier_t barrier;

static void
work_beside(union sigval unused)
{
	(void)unused;
	work(200000);
	pthread_barrier_wait(&barrier);
}

/* libc makes these threads itself, so no wrapper sees them. */
static void
hidden_threads(void)
{
	struct sigevent event = {
	    .sigev_notify = SIGEV_THREAD, .sigev_notify_function = work_beside};
	timer_t timer;

	REPEAT (10) {
		const pid_t child = fork();

		if (child != 0) {
			await(child);
			continue;
		}
		pthread_barrier_init(&barrier, NULL, 2);
		CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
		CHECK(timer_settime(timer, 0,
			  &(struct itimerspec){.it_value = {0, 1}}, NULL) == 0);
		work_beside(event.sigev_value);
		_exit(0);
	}
}

MAIN(SCENARIO(count), SCENARIO(wait_then_count), SCENARIO(start_three),
    SCENARIO(leave_child), SCENARIO(daemon_starts), SCENARIO(write_twice),
    SCENARIO(raw_child), SCENARIO(vfork_child), SCENARIO(drop_root),
    SCENARIO(fork_as_nobody), SCENARIO(grow_as_nobody), SCENARIO(retitle),
    SCENARIO(short_child), SCENARIO(idle_children), SCENARIO(hidden_threads))
