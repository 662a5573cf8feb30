/*
 * stress SEED: rounds of threads, signals, dlopen and fork, with pauses and
 * restarts between them and one thread that never rests.  The seed fixes what
 * is done, though not the order.  For each file that it leaves, the program
 * prints the file's name and the calls that it must show, in the order of enum
 * counter.
 */
#include "scenario.h"

#include <dlfcn.h>
#include <mon.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/time.h>
#include <sys/wait.h>

#define TIMES_4(x) x x x x
#define TIMES_64(x) TIMES_4(TIMES_4(TIMES_4(x)))

enum {
	ROUNDS = 6,
	MOST_THREADS = 6,
	STEPS = 12
};

enum counter {
	LEAF,
	HANDLER,
	RED,
	SKY,
	COUNTERS
};

static atomic_long made[COUNTERS];
static sigset_t alarms;

static unsigned
pick(uint64_t *state, unsigned limit)
{
	*state = *state * UINT64_C(6364136223846793005) + 1442695040888963407;
	return (unsigned)(*state >> 33) % limit;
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
		usleep(50);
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

static void
use_child(long bursts, long ms)
{
	const pid_t child = fork();
	int status = 0;

	if (child == 0) {
		burst(bursts);
		spin(ms);
		_exit(0);
	}
	CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
	printf("mon.out.%ld %ld 0 0 0\n", (long)child, 64 * bursts);
}

static void *
short_lived(void *unused)
{
	burst(1);
	return unused;
}

static void
step(uint64_t *state)
{
	const unsigned choice = pick(state, 32), amount = 1 + pick(state, 200);
	pthread_t thread;

	if (choice < 10) {
		burst(amount);
	} else if (choice < 20) {
		use_plugin(choice % 2 ? RED : SKY, amount);
	} else if (choice < 24) {
		raise(SIGALRM);
	} else if (choice < 28) {
		CHECK(pthread_create(&thread, NULL, short_lived, NULL) == 0);
		CHECK(pthread_join(thread, NULL) == 0);
	} else if (choice < 31) {
		spin(1);
	} else {
		/* A child that runs long enough gets a live file. */
		use_child(amount, amount % 4 == 0 ? 16 : 0);
	}
}

static void *
worker(void *state)
{
	pthread_sigmask(SIG_UNBLOCK, &alarms, NULL);
	REPEAT (STEPS)
		step(state);
	return NULL;
}

static void
play_round(uint64_t *state)
{
	const unsigned count = 1 + pick(state, MOST_THREADS);
	pthread_t threads[MOST_THREADS];
	uint64_t states[MOST_THREADS];

	for (unsigned i = 0; i < count; i++) {
		states[i] = pick(state, UINT32_MAX);
		CHECK(
		    pthread_create(&threads[i], NULL, worker, &states[i]) == 0);
	}
	for (unsigned i = 0; i < count; i++)
		CHECK(pthread_join(threads[i], NULL) == 0);
}

static void
expect(const char *file)
{
	printf("%s %ld %ld %ld %ld\n", file, made[LEAF], made[HANDLER],
	    made[RED], made[SKY]);
}

/* Workers alone take signals, so between rounds nothing counted is called. */
static void
interlude(uint64_t *state, int round)
{
	const unsigned choice = pick(state, 4);
	char saved[20];

	if (choice == 0) {
		moncontrol(0);
		leaf();
		moncontrol(1);
	} else if (choice == 1) {
		monitor(0);
		leaf();
		snprintf(saved, sizeof(saved), "saved.%d", round);
		CHECK(rename("mon.out", saved) == 0);
		expect(saved);
	}
	if (choice == 1 || choice == 2) {
		CHECK(monstartup(-1, 0) == 0);
		for (int i = 0; i < COUNTERS; i++)
			made[i] = 0;
	}
}

int
main(int argc, char **argv)
{
	const struct sigaction action = {
	    .sa_handler = handler, .sa_flags = SA_RESTART};
	uint64_t state = (uint64_t)number(argv[argc - 1]);
	pthread_t noisy;

	sigemptyset(&alarms);
	sigaddset(&alarms, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &alarms, NULL);
	CHECK(sigaction(SIGALRM, &action, NULL) == 0);
	set_alarm();
	CHECK(pthread_create(&noisy, NULL, make_noise, NULL) == 0);
	for (int round = 0; round < ROUNDS; round++) {
		interlude(&state, round);
		play_round(&state);
	}
	expect("mon.out");
	return 0;
}
