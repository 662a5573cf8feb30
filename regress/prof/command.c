/* Ways for a command to behave, for run.sh.  The first argument picks one. */
#define _XOPEN_SOURCE 700

#include <sys/wait.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "../spend.h"

enum {
	WORKERS = 3,
	NOBODY = 65534,
	PATIENCE_SECONDS = 60
};

static volatile long sink;

void burn(void) __attribute__((noinline));
void step(void) __attribute__((noinline));

/* It reads the clock any number of times, which a gate would notice. */
void
burn(void)
{
	if (getenv("SAME_CALLS") == NULL)
		spin(40);
}

void
step(void)
{
	sink = sink + 1;
}

static void
work(void)
{
	for (int i = 0; i < 1000; i++)
		step();
	burn();
}

static int
serve(void)
{
	for (int i = 0; i < WORKERS; i++) {
		if (fork() != 0)
			continue;
		if (chdir("/") != 0 || (getuid() == 0 && setuid(NOBODY) != 0))
			_exit(1);
		work();
		_exit(0);
	}
	while (wait(NULL) > 0)
		continue;
	return 0;
}

static void
say_pid(void)
{
	FILE *file = fopen("pid.new", "w");

	if (file == NULL || fprintf(file, "%ld\n", (long)getpid()) < 0 ||
	    fclose(file) != 0 || rename("pid.new", "pid") != 0)
		exit(1);
}

/* Waits for the file "stop", or for a signal. */
static void
linger(void)
{
	alarm(PATIENCE_SECONDS);
	say_pid();
	while (access("stop", F_OK) != 0)
		nanosleep(&(struct timespec){0, 10000000}, NULL);
}

static int
print_signals(void)
{
	sigset_t mask;

	sigprocmask(SIG_BLOCK, NULL, &mask);
	for (int number = 1; number < 32; number++) {
		struct sigaction action = {0};

		sigaction(number, NULL, &action);
		printf("%d %d %d\n", number, action.sa_handler == SIG_IGN,
		    sigismember(&mask, number));
	}
	return 0;
}

/* As a terminal has it: a group of its own, in which SIGINT ends a process. */
static int
lead_group(char **command)
{
	setpgid(0, 0);
	signal(SIGINT, SIG_DFL);
	execvp(command[0], command);
	return 1;
}

static int
upset_signals(char **command)
{
	sigset_t mask;

	sigemptyset(&mask);
	sigaddset(&mask, SIGUSR1);
	sigprocmask(SIG_BLOCK, &mask, NULL);
	signal(SIGCHLD, SIG_IGN);
	signal(SIGHUP, SIG_IGN);
	execvp(command[0], command);
	return 1;
}

static volatile sig_atomic_t received, is_told_to_end;

static void
note_signal(int number)
{
	if (number == SIGUSR1)
		received++;
	else
		is_told_to_end = 1;
}

/* Prints how often SIGUSR1 has come, each time that it does, until SIGUSR2. */
static int
count_signals(void)
{
	struct sigaction action = {.sa_handler = note_signal};
	sigset_t none;

	sigfillset(&action.sa_mask);
	sigprocmask(SIG_BLOCK, &action.sa_mask, &none);
	sigaction(SIGUSR1, &action, NULL);
	sigaction(SIGUSR2, &action, NULL);
	say_pid();
	while (!is_told_to_end) {
		sigsuspend(&none);
		printf("%d\n", received);
		fflush(stdout);
	}
	return 0;
}

/* Ends with the number of the signal that killed the command, or with 0. */
static int
report_death(char **command)
{
	int status = 0;

	if (fork() == 0)
		return lead_group(command);
	wait(&status);
	return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

int
main(int argc, char **argv)
{
	const char *way = argc > 1 ? argv[1] : "";

	if (strcmp(way, "serve") == 0)
		return serve();
	if (strcmp(way, "signals") == 0)
		return print_signals();
	if (strcmp(way, "group") == 0)
		return lead_group(argv + 2);
	if (strcmp(way, "count") == 0)
		return count_signals();
	if (strcmp(way, "death") == 0)
		return report_death(argv + 2);
	if (strcmp(way, "upset") == 0)
		return upset_signals(argv + 2);
	work();
	if (strcmp(way, "exec") == 0)
		execv(argv[2], argv + 2);
	if (strcmp(way, "die") == 0)
		raise(SIGKILL);
	if (strcmp(way, "linger") == 0)
		linger();
	return 0;
}
