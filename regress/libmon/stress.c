/*
 * stress SEED COMMAND ...: rounds of threads that make calls, take signals,
 * load plugins, cancel threads, and fork, spawn and kill processes.  Pauses and
 * restarts come between the rounds, and one thread never rests.  The seed fixes
 * what is done, though not the order.  COMMAND runs this program again, which
 * then gets only a seed and does less.
 *
 * For each file that is left, a line gives the calls that it must show, in the
 * order of enum counter.
 */
#include "scenario.h"

#include <dlfcn.h>
#include <mon.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "raw_fork.h"

#define TIMES_4(x) x x x x
#define TIMES_64(x) TIMES_4(TIMES_4(TIMES_4(x)))

enum {
	ROUNDS = 3,
	MOST_THREADS = 4,
	STEPS = 8,
	MOST_WORDS = 16,
	/* Without PROFDIR, a child has no live file before so many calls. */
	CALLS_FOR_A_FILE = 1000
};

enum counter {
	LEAF,
	HANDLER,
	RED,
	SKY,
	/* A call that is cut short may or may not have been counted. */
	VICTIM_DONE,
	VICTIM_BEGUN,
	COUNTERS
};

static atomic_long made[COUNTERS];
static sigset_t alarms;
static char **command;
static bool is_first, has_directory, may_fork, may_fork_raw, is_emulated;

static unsigned
pick(uint64_t *state, unsigned limit)
{
	*state = *state * UINT64_C(6364136223846793005) + 1442695040888963407;
	return (unsigned)(*state >> 33) % limit;
}

static UNHOOKED void
expect(const atomic_long *calls)
{
	char line[200];
	const int size = snprintf(line, sizeof(line),
	    "%ld %ld %ld %ld %ld %ld\n", calls[LEAF], calls[HANDLER],
	    calls[RED], calls[SKY], calls[VICTIM_DONE], calls[VICTIM_BEGUN]);

	CHECK(write(STDOUT_FILENO, line, (size_t)size) == size);
}

static UNHOOKED void
start_from_zero(void)
{
	for (int i = 0; i < COUNTERS; i++)
		made[i] = 0;
}

static void
leaf(void)
{
}

static void
burst(long times)
{
	REPEAT (times) {
		TIMES_64(leaf();)
	}
	made[LEAF] += 64 * times;
}

/* A periodic timer would starve a thread wherever the handler is slow. */
static void
set_alarm(void)
{
	const struct itimerval soon = {.it_value = {0, 700}};

	CHECK(setitimer(ITIMER_REAL, &soon, NULL) == 0);
}

static void
handler(int which)
{
	(void)which;
	made[HANDLER]++;
	burst(1);
	set_alarm();
}

static void
noise(void)
{
}

static void *
make_noise(void *unused)
{
	for (;;) {
		TIMES_64(noise();)
		usleep(200);
	}
	return unused;
}

static void
use_plugin(enum counter which, long calls)
{
	void *library =
	    dlopen(which == RED ? "./red.so" : "./sky.so", RTLD_NOW);
	void (*entry)(long, long);

	CHECK(library != NULL);
	entry =
	    (void (*)(long, long))dlsym(library, which == RED ? "red" : "sky");
	entry(calls, 0);
	made[which] += calls;
	CHECK(dlclose(library) == 0);
}

static void *
short_lived(void *unused)
{
	burst(1);
	return unused;
}

/* The thread takes no signal, so that none is cut short with it. */
static pthread_t
start_thread(void *(*routine)(void *), void *argument)
{
	pthread_t thread;
	sigset_t mask;

	pthread_sigmask(SIG_BLOCK, &alarms, &mask);
	CHECK(pthread_create(&thread, NULL, routine, argument) == 0);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	return thread;
}

static void
victim(void)
{
}

/* Its many sites keep a new thread on the slow path, to be cut short there. */
static void
count_until_ended(atomic_long *calls)
{
	for (;;) {
		TIMES_64(calls[VICTIM_BEGUN]++; victim(); calls[VICTIM_DONE]++;)
		if (calls[VICTIM_DONE] > 4 * (long)CALLS_FOR_A_FILE)
			sched_yield();
		pthread_testcancel();
	}
}

static void *
await_cancellation(void *calls)
{
	/* ARM's unwinding tables hold only at calls; see libmon-ports(7). */
#ifndef __arm__
	pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
#endif
	count_until_ended(calls);
	return NULL;
}

static void
cancel_thread(long after)
{
	atomic_long calls[COUNTERS] = {0};
	const pthread_t thread = start_thread(await_cancellation, calls);

	while (calls[VICTIM_DONE] < after)
		usleep(20);
	CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
	made[VICTIM_DONE] += calls[VICTIM_DONE];
	made[VICTIM_BEGUN] += calls[VICTIM_BEGUN];
}

static void
await(pid_t child, int signal_number)
{
	int status = 0;

	CHECK(child > 0 && waitpid(child, &status, 0) == child);
	CHECK(status == signal_number);
}

/* The child takes no alarm: the timer is not inherited. */
static void
kill_child(long after)
{
	atomic_long *calls = mmap(NULL, sizeof(made), PROT_READ | PROT_WRITE,
	    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t child;

	CHECK(calls != MAP_FAILED);
	if ((child = fork()) == 0)
		count_until_ended(calls);
	while (
	    calls[VICTIM_DONE] < after + (has_directory ? 0 : CALLS_FOR_A_FILE))
		usleep(20);
	CHECK(kill(child, SIGKILL) == 0);
	await(child, SIGKILL);
	expect(calls);
	munmap(calls, sizeof(made));
}

struct rerun {
	char seed[24];
	char *words[2 * MOST_WORDS];
};

static void
prepare_rerun(struct rerun *rerun, unsigned seed)
{
	size_t count = 0;

	*rerun = (struct rerun){.seed = ""};
	snprintf(rerun->seed, sizeof(rerun->seed), "%u", seed);
	for (; command[count] != NULL; count++)
		CHECK(count < MOST_WORDS - 1);
	memcpy(rerun->words, command, count * sizeof(char *));
	rerun->words[count] = rerun->seed;
}

static void
exec_again(unsigned seed)
{
	struct rerun rerun;

	prepare_rerun(&rerun, seed);
	execvp(rerun.words[0], rerun.words);
	CHECK(false);
}

static void
spawn(unsigned seed)
{
	struct rerun rerun;
	pid_t child = 0;

	prepare_rerun(&rerun, seed);
	if (seed % 2 == 0) {
		CHECK(posix_spawnp(&child, rerun.words[0], NULL, NULL,
			  rerun.words, environ) == 0);
	} else {
		/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork) */
		if ((child = vfork()) == 0) {
			execvp(rerun.words[0], rerun.words);
			_exit(1);
		}
	}
	await(child, 0);
}

enum ending {
	RETURNS,
	HAS_A_THREAD,
	IS_KILLED,
	EXECS,
	IS_RAW,
	ENDINGS
};

static void
use_child(enum ending ending, unsigned amount)
{
	const pid_t child =
	    ending == IS_RAW && may_fork_raw ? raw_fork() : fork();

	if (child != 0) {
		await(child, ending == IS_KILLED ? SIGKILL : 0);
		return;
	}
	start_from_zero();
	burst(1 + amount % 32);
	/* qemu crashes if the child of a process with threads makes one. */
	if (ending == HAS_A_THREAD && !is_emulated)
		CHECK(pthread_join(start_thread(short_lived, NULL), NULL) == 0);
	if ((ending == IS_KILLED || ending == EXECS) && !has_directory)
		burst(1 + CALLS_FOR_A_FILE / 64);
	expect(made);
	if (ending == IS_KILLED)
		kill(getpid(), SIGKILL);
	if (ending == EXECS)
		exec_again(amount);
	_exit(0);
}

static void
step(uint64_t *state)
{
	const unsigned with_children = is_first ? 32 : 29;
	const unsigned choice = pick(state, may_fork ? with_children : 24);
	const unsigned amount = 1 + pick(state, 200);
	const enum ending ending = pick(state, ENDINGS);

	if (choice < 6)
		burst(amount);
	else if (choice < 14)
		use_plugin(choice % 2 ? RED : SKY, amount);
	else if (choice < 17)
		raise(SIGALRM);
	else if (choice < 20)
		CHECK(pthread_join(start_thread(short_lived, NULL), NULL) == 0);
	else if (choice < 23)
		cancel_thread(amount);
	else if (choice < 24)
		spin(1);
	else if (choice < 25)
		kill_child(amount);
	else if (choice < 30)
		use_child(
		    ending == EXECS && !is_first ? RETURNS : ending, amount);
	else
		spawn(amount);
}

static void *
worker(void *state)
{
	pthread_sigmask(SIG_UNBLOCK, &alarms, NULL);
	REPEAT (is_first ? STEPS : 2)
		step(state);
	pthread_sigmask(SIG_BLOCK, &alarms, NULL);
	return NULL;
}

static void
run_workers(uint64_t *state, unsigned count)
{
	pthread_t threads[MOST_THREADS];
	uint64_t states[MOST_THREADS];

	for (unsigned i = 0; i < count; i++) {
		states[i] = pick(state, UINT32_MAX);
		threads[i] = start_thread(worker, &states[i]);
	}
	for (unsigned i = 0; i < count; i++)
		CHECK(pthread_join(threads[i], NULL) == 0);
}

/*
 * The child of a fork hangs in qemu if another thread was looking up a path at
 * that moment.  So there only a worker that is alone may fork.
 */
static void
play_round(uint64_t *state)
{
	may_fork = !is_emulated;
	run_workers(state, 1 + pick(state, is_first ? MOST_THREADS : 1));
	if (is_emulated) {
		may_fork = true;
		run_workers(state, 1);
	}
}

/* Workers alone take signals, so between rounds nothing counted is called. */
static void
interlude(uint64_t *state, int round)
{
	const unsigned choice = pick(state, 4);
	char saved[32];

	if (choice == 0) {
		moncontrol(0);
		leaf();
		moncontrol(1);
	} else if (choice == 1 && !has_directory) {
		monitor(0);
		leaf();
		snprintf(saved, sizeof(saved), "mon.out.saved%d", round);
		CHECK(rename("mon.out", saved) == 0);
		expect(made);
	}
	if (choice == 1 || choice == 2) {
		CHECK(monstartup(-1, 0) == 0);
		start_from_zero();
	}
}

int
main(int argc, char **argv)
{
	const struct sigaction action = {
	    .sa_handler = handler, .sa_flags = SA_RESTART};
	uint64_t state = (uint64_t)number(argv[1]);

	is_first = argc > 2;
	command = argv + 2;
	has_directory = getenv("PROFDIR") != NULL;
	may_fork_raw = getenv("STRESS_RAW") != NULL;
	is_emulated = getenv("STRESS_EMULATED") != NULL;
	sigemptyset(&alarms);
	sigaddset(&alarms, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &alarms, NULL);
	CHECK(sigaction(SIGALRM, &action, NULL) == 0);
	set_alarm();
	start_thread(make_noise, NULL);
	for (int round = 0; round < (is_first ? ROUNDS : 1); round++) {
		if (is_first)
			interlude(&state, round);
		play_round(&state);
	}
	expect(made);
	if (is_first && pick(&state, 4) == 0)
		exec_again(1);
	return 0;
}
