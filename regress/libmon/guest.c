/* Programs that make life hard for a profiler, between two spells of work. */
#include "scenario.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/time.h>

enum {
	NOBODY = 65534,
	DESCRIPTORS = 256
};

static atomic_int signals, finished;

static void
leaf(void)
{
}

static void
work(void)
{
	REPEAT (500)
		leaf();
	spin(100);
}

static void
plain(void)
{
	work();
	work();
	printf("%ld\n", (long)getpid());
}

static void
set_id(void)
{
	if (getauxval(AT_SECURE) == 0)
		skip("set-id has no effect here");
	work();
}

/* Lists the open descriptors, and closes them all. */
static void
descriptors(void)
{
	work();
	for (int i = 0; i < DESCRIPTORS; i++)
		if (fcntl(i, F_GETFD) != -1)
			printf("%d\n", i);
	fflush(stdout);
	for (int i = 0; i < DESCRIPTORS; i++)
		close(i);
	CHECK(open("own", O_WRONLY | O_CREAT, 0666) == 0);
	work();
}

static void
change_directory(void)
{
	work();
	CHECK(chdir(arguments[0]) == 0);
	work();
}

static void
change_root(void)
{
	work();
	if (chroot(arguments[0]) != 0)
		skip("chroot is not allowed");
	CHECK(chdir("/") == 0);
	work();
}

static void
drop_privileges(void)
{
	work();
	CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
	work();
}

static void
limit_file_size(void)
{
	const struct rlimit limit = {512, 512};

	work();
	CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
	work();
}

static void *
start_and_end(void *unused)
{
	leaf();
	return unused;
}

static void
start_and_join(void)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, start_and_end, NULL) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
}

static void
brief(void)
{
	start_and_join();
	spin(40);
}

static void *
start_many(void *unused)
{
	REPEAT (300)
		start_and_join();
	finished = true;
	return unused;
}

/* As a shell redirects, while the runtime is busy in other threads. */
static void
reopen_input(void)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, start_many, NULL) == 0);
	while (!finished) {
		close(0);
		nap(1);
		CHECK(open("/dev/null", O_RDONLY) == 0);
	}
	CHECK(pthread_join(thread, NULL) == 0);
}

static void *
sleep_on(void *unused)
{
	for (;;)
		pause();
	return unused;
}

/* The runtime's table is not the program's, so it is never full. */
static void
use_every_descriptor(void)
{
	const struct rlimit limit = {16, 16};
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, sleep_on, NULL) == 0);
	CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0);
	while (dup(1) >= 0)
		continue;
	leaf();
}

/* Then starts threads, for whose tables the live file has no room. */
static void
fill_disk(void)
{
	static const char block[4096];
	const int file = open("filler", O_WRONLY | O_CREAT, 0666);

	work();
	while (write(file, block, sizeof(block)) > 0)
		continue;
	CHECK(errno == ENOSPC);
	REPEAT (200)
		start_and_join();
	work();
	if (arguments[0] != NULL)
		CHECK(ftruncate(file, 0) == 0);
}

static void
reset_signals(void)
{
	work();
	for (int i = 1; i < NSIG; i++)
		signal(i, arguments[0] == NULL ? SIG_DFL : SIG_IGN);
	work();
}

static void
count_signal(int which)
{
	(void)which;
	signals++;
}

static void
own_sigprof(void)
{
	const struct itimerval often = {{0, 10000}, {0, 10000}};

	CHECK(signal(SIGPROF, count_signal) == SIG_DFL);
	CHECK(setitimer(ITIMER_PROF, &often, NULL) == 0);
	work();
	work();
	printf("%d\n", signals);
}

static void
own_sigurg(void)
{
	struct sigaction action = {.sa_handler = count_signal}, old;

	CHECK(sigaction(SIGURG, &action, &old) == 0);
	CHECK(old.sa_handler == SIG_DFL);
	work();
	CHECK(raise(SIGURG) == 0 && kill(getpid(), SIGURG) == 0);
	work();
	CHECK(sigaction(SIGURG, NULL, &old) == 0);
	CHECK(old.sa_handler == count_signal && signals == 2);
}

static void *
work_with_signals_blocked(void *unused)
{
	sigset_t set;

	sigfillset(&set);
	CHECK(pthread_sigmask(SIG_BLOCK, &set, NULL) == 0);
	work();
	work();
	finished = true;
	return unused;
}

static void
poll_beside_a_spinner(void)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, work_with_signals_blocked, NULL) ==
	    0);
	while (!finished)
		CHECK(poll(NULL, 0, 10) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
}

/* A timer that expires in the kernel must not break the wait that follows. */
static void
work_and_wait_in_turn(void)
{
	const struct timespec moment = {0, 20000};

	SPEND_WHOLE (100) {
		CHECK(nanosleep(&moment, NULL) == 0);
		CHECK(ppoll(NULL, 0, &moment, NULL) == 0);
		for (volatile int i = 0; i < 10000; i++)
			continue;
	}
}

static void
work_unseen(void)
{
	REPEAT (500)
		leaf();
	spin(100);
}

static void
block_sigurg(void)
{
	sigset_t set;

	work();
	sigemptyset(&set);
	sigaddset(&set, SIGURG);
	CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0);
	work_unseen();
	CHECK(sigprocmask(SIG_BLOCK, NULL, &set) == 0);
	CHECK(sigismember(&set, SIGURG));
}

MAIN(SCENARIO(plain), SCENARIO(set_id), SCENARIO(descriptors),
    SCENARIO(change_directory), SCENARIO(change_root),
    SCENARIO(drop_privileges), SCENARIO(limit_file_size), SCENARIO(fill_disk),
    SCENARIO(reset_signals), SCENARIO(own_sigprof), SCENARIO(own_sigurg),
    SCENARIO(poll_beside_a_spinner), SCENARIO(work_and_wait_in_turn),
    SCENARIO(block_sigurg), SCENARIO(brief), SCENARIO(reopen_input),
    SCENARIO(use_every_descriptor))
