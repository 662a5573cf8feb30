/* Threads, and calls from signal handlers. */
#include "scenario.h"

#include <mon.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>

#define TIMES_4(x) x x x x
#define TIMES_256(x) TIMES_4(TIMES_4(TIMES_4(TIMES_4(x))))

extern char etext;

static long calls, ms;
static pthread_barrier_t barrier;
static atomic_long handled;

static void
leaf(void)
{
}

static pthread_t
spawn(void *(*body)(void *))
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, body, NULL) == 0);
	return thread;
}

static void
join(pthread_t thread)
{
	CHECK(pthread_join(thread, NULL) == 0);
}

static void *
worker(void *unused)
{
	pthread_barrier_wait(&barrier);
	REPEAT (calls)
		leaf();
	spin(ms);
	return unused;
}

/* crowd WAVES THREADS CALLS MS: prints the peak memory and live file in KB. */
static void
crowd(void)
{
	const unsigned width = (unsigned)number(arguments[1]);
	pthread_t threads[100];
	struct rusage usage;
	struct stat live;

	calls = number(arguments[2]);
	ms = number(arguments[3]);
	pthread_barrier_init(&barrier, NULL, width);
	REPEAT (number(arguments[0])) {
		for (unsigned i = 0; i < width; i++)
			threads[i] = spawn(worker);
		for (unsigned i = 0; i < width; i++)
			join(threads[i]);
	}
	CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
	CHECK(stat("mon.out.live", &live) == 0);
	printf("%ld %ld\n", usage.ru_maxrss, (long)(live.st_size / 1024));
}

static void *
latecomer(void *unused)
{
	spin(100);
	return unused;
}

static void
crowd_then_one(void)
{
	crowd();
	join(spawn(latecomer));
}

static void *
heavy(void *unused)
{
	pthread_setname_np(pthread_self(), "stoker");
	REPEAT (30)
		leaf();
	spin(300);
	return unused;
}

static void *
light(void *unused)
{
	REPEAT (10)
		leaf();
	spin(100);
	return unused;
}

static void *
sleeper(void *unused)
{
	nap(300);
	return unused;
}

static void
unequal(void)
{
	const pthread_t threads[] = {
	    spawn(heavy), spawn(light), spawn(sleeper)};

	for (size_t i = 0; i < COUNT(threads); i++)
		join(threads[i]);
}

static void *
elder(void *unused)
{
	pthread_barrier_wait(&barrier);
	return worker(unused);
}

static void
older_than_the_start(void)
{
	pthread_t thread;

	ms = 200;
	pthread_barrier_init(&barrier, NULL, 2);
	thread = spawn(elder);
	pthread_barrier_wait(&barrier);
	CHECK(monstartup(0, &etext) == 0);
	pthread_barrier_wait(&barrier);
	join(thread);
}

static void
many_sites(void)
{
	TIMES_256(leaf();)
}

static void *
restless(void *unused)
{
	pthread_barrier_wait(&barrier);
	for (;;)
		many_sites();
	return unused;
}

static void
running_at_exit(void)
{
	pthread_barrier_init(&barrier, NULL, 5);
	REPEAT (4)
		spawn(restless);
	pthread_barrier_wait(&barrier);
}

static void
main_leaves_first(void)
{
	spawn(light);
	pthread_exit(NULL);
}

static void
destroy_key(void *unused)
{
	(void)unused;
	leaf();
}

static void *
cancelled(void *unused)
{
	static pthread_key_t key;

	CHECK(pthread_key_create(&key, destroy_key) == 0);
	CHECK(pthread_setspecific(key, &key) == 0);
	for (;;)
		pause();
	return unused;
}

static void
cancellation(void)
{
	REPEAT (10) {
		const pthread_t thread = spawn(cancelled);

		CHECK(pthread_cancel(thread) == 0);
		join(thread);
	}
}

/* A periodic timer would starve the thread wherever the handler is slow. */
static void
set_alarm(void)
{
	const struct itimerval soon = {.it_value = {0, 500}};

	CHECK(setitimer(ITIMER_REAL, &soon, NULL) == 0);
}

static void
handler(int which)
{
	(void)which;
	TIMES_256(leaf();)
	handled++;
	set_alarm();
}

/* Its tables are new, so handlers make them grow under the hook's feet. */
static void *
interrupted(void *unused)
{
	const long enough = handled + 3;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGALRM);
	pthread_sigmask(SIG_UNBLOCK, &set, NULL);
	for (; handled < enough; calls++)
		many_sites();
	return unused;
}

/* Prints how often leaf was called. */
static void
handlers(void)
{
	const struct sigaction action = {.sa_handler = handler};
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &set, NULL);
	CHECK(sigaction(SIGALRM, &action, NULL) == 0);
	set_alarm();
	REPEAT (100)
		join(spawn(interrupted));
	printf("%ld\n", 256 * (calls + handled));
}

MAIN(SCENARIO(crowd), SCENARIO(crowd_then_one), SCENARIO(unequal),
    SCENARIO(older_than_the_start), SCENARIO(running_at_exit),
    SCENARIO(main_leaves_first), SCENARIO(cancellation), SCENARIO(handlers))
