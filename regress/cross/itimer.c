/* The scenarios of posix.sh.  With BUSY, the program that they start. */
#include "../libmon/scenario.h"

#include <sys/syscall.h>
#include <sys/wait.h>

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#ifdef BUSY
int
main(int argc, char **argv)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	spin(25);
	CHECK(argc == 3);
	printf("%s %s\n", argv[1], argv[2]);
	return 0;
}
#else
static volatile sig_atomic_t caught;
static int ends[2];

static void
count_signal(int number)
{
	(void)number;
	caught++;
}

static __attribute__((noinline)) void
after_failure(void)
{
	spin(100);
}

static __attribute__((noinline)) void
with_handler(void)
{
	spin(100);
}

static void
execute(const char *way)
{
	char *words[] = {"busy", "two", "words", NULL};

	if (strcmp(way, "execl") == 0)
		execl("busy", "busy", "two", "words", (char *)NULL);
	else if (strcmp(way, "execle") == 0)
		execle("busy", "busy", "two", "words", (char *)NULL, environ);
	else if (strcmp(way, "execlp") == 0)
		execlp("busy", "busy", "two", "words", (char *)NULL);
	else if (strcmp(way, "execv") == 0)
		execv("busy", words);
	else if (strcmp(way, "execve") == 0)
		execve("busy", words, environ);
	else if (strcmp(way, "execvp") == 0)
		execvp("busy", words);
	else if (strcmp(way, "execvpe") == 0)
		execvpe("busy", words, environ);
	else
		fexecve(open("busy", O_RDONLY), words, environ);
	puts(strerror(errno));
}

/* As a shell's child does, it resets the signal; a tick is left pending too. */
static void
start_child(const char *way)
{
	const pid_t child = fork();
	sigset_t all;
	int status;

	if (child == 0) {
		signal(SIGPROF, SIG_DFL);
		spin(10);
		sigfillset(&all);
		sigprocmask(SIG_BLOCK, &all, NULL);
		spin(10);
		execute(way);
		exit(0);
	}
	CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static __attribute__((noinline)) void
sleeper(void)
{
	char byte;

	while (read(ends[0], &byte, 1) < 0)
		continue;
}

/* As on NetBSD, the ticks of this thread's time go to another. */
static void *
work_unsignalled(void *unused)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	nap(20);
	spin_away(whole_budget(60));
	CHECK(write(ends[1], "", 1) == 1);
	return unused;
}

static void
sleep_beside_work(void)
{
	pthread_t thread;

	CHECK(pipe(ends) == 0);
	CHECK(pthread_create(&thread, NULL, work_unsignalled, NULL) == 0);
	sleeper();
	CHECK(pthread_join(thread, NULL) == 0);
}

/* As OpenBSD marks one. */
static void
send_tick_without_sender(void)
{
	const siginfo_t info = {.si_signo = SIGPROF, .si_code = SI_USER};

	CHECK(syscall(SYS_rt_sigqueueinfo, getpid(), SIGPROF, &info) == 0);
}

int
main(int argc, char **argv)
{
	CHECK(argc == 2);
	if (strcmp(argv[1], "fail") == 0) {
		execl("/absent", "absent", (char *)NULL);
		CHECK(errno == ENOENT);
		after_failure();
	} else if (strcmp(argv[1], "catch") == 0) {
		CHECK(sigset(SIGPROF, SIG_DFL) == SIG_DFL);
		spin(12);
		CHECK(signal(SIGPROF, count_signal) == SIG_DFL);
		with_handler();
		raise(SIGPROF);
		printf("%d\n", caught);
	} else if (strcmp(argv[1], "die") == 0) {
		kill(getpid(), SIGPROF);
	} else if (strcmp(argv[1], "sleep") == 0) {
		sleep_beside_work();
	} else if (strcmp(argv[1], "tick") == 0) {
		send_tick_without_sender();
	} else {
		start_child(argv[1]);
	}
	return 0;
}
#endif
