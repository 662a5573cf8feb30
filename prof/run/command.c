/*
 * Starts the command and waits for it.  It stays in prof's process group and
 * has prof's descriptors, so the terminal and the shell treat it as ever.
 */
#define _XOPEN_SOURCE 700

#include <sys/resource.h>
#include <sys/select.h>
#include <sys/wait.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "run/job.h"
#include "system/system.h"

#define SECOND_NS UINT64_C(1000000000)

enum {
	/* The statuses that a shell gives. */
	CANNOT_EXECUTE = 126,
	NOT_FOUND = 127,
	KILLED = 128,

	/* prof looks at the processes less often as the run grows long. */
	LEAST_PAUSE_NS = 10000000,
	MOST_PAUSE_NS = 100000000,
	PAUSE_PER_LOOK = 200, /* and spends at most this part of the time so */

	/* After Ctrl-C a shell ends at once, and its children soon after. */
	GRACE_NS = 250000000
};

static const int caught[] = {
    SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static struct sigaction first_actions[COUNT_OF(caught)];
static sigset_t first_mask, waiting_mask;

/* Signals come only in pause_with_signals(), so these need no more care. */
static pid_t recipient;
static bool is_interrupted;

/* What the whole group is sent, as by the terminal, the command has already. */
static void
pass_on(int number, siginfo_t *info, void *context)
{
	const int saved_errno = errno;
	const bool is_sent =
	    info->si_code == SI_USER || info->si_code == SI_QUEUE;

	(void)context;
	is_interrupted |= number == SIGINT;
	if (recipient != 0 && number != SIGCHLD &&
	    (!was_witnessed(number) || getpgid(recipient) != getpgrp()) &&
	    !(is_sent && info->si_pid == recipient))
		kill(recipient, number);
	errno = saved_errno;
}

void
catch_signals(void)
{
	struct sigaction action = {
	    .sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};

	sigemptyset(&action.sa_mask);
	for (size_t i = 0; i < COUNT_OF(caught); i++)
		sigaddset(&action.sa_mask, caught[i]);
	sigprocmask(SIG_BLOCK, &action.sa_mask, &first_mask);
	waiting_mask = first_mask;
	for (size_t i = 0; i < COUNT_OF(caught); i++) {
		sigaction(caught[i], &action, &first_actions[i]);
		sigdelset(&waiting_mask, caught[i]);
	}
}

static void
restore_signals(void)
{
	for (size_t i = 0; i < COUNT_OF(caught); i++)
		sigaction(caught[i], &first_actions[i], NULL);
	sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

/* A signal that is still pending was for the command, and is dropped. */
void
release_signals(struct job *job)
{
	sigprocmask(SIG_SETMASK, &waiting_mask, NULL);
	job->ending.was_interrupted = is_interrupted && job->ending.is_killed &&
	    job->ending.status == KILLED + SIGINT;
	restore_signals();
}

/* Of all the descendants that have been waited for. */
static uint64_t
children_cpu_ns(void)
{
	struct rusage used = {0};

	getrusage(RUSAGE_CHILDREN, &used);
	return (uint64_t)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) *
	    SECOND_NS +
	    (uint64_t)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1000;
}

/* Any signal cuts it short, SIGCHLD among them. */
static void
pause_with_signals(uint64_t ns)
{
	const struct timespec length = {
	    (time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};

	pselect(0, NULL, NULL, NULL, &length, &waiting_mask);
}

/* The pipe closes if exec succeeds, and otherwise carries its errno. */
static _Noreturn void
become_command(struct job *job, int to_parent)
{
	int error;

	restore_signals();
	if (set_environment(job))
		execvp(job->command[0], job->command);
	error = errno;
	_exit(write(to_parent, &error, sizeof(error)) > 0 ? NOT_FOUND :
							    CANNOT_EXECUTE);
}

/* Returns 0, or the errno of what failed. */
static int
start_command(struct job *job)
{
	int ends[2], error = 0;

	if (pipe(ends) != 0)
		return errno;
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	if ((job->child = fork()) == 0)
		become_command(job, ends[1]);
	if (job->child < 0)
		error = errno;
	close(ends[1]);
	if (read(ends[0], &error, sizeof(error)) > 0)
		waitpid(job->child, NULL, 0);
	close(ends[0]);
	return error;
}

/* Orphans are waited for too; see begin_watch(). */
static void
reap_children(struct job *job)
{
	pid_t ended;
	int status;

	while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
		if (ended != recipient)
			continue;
		recipient = 0;
		job->ending.status = WIFEXITED(status) ?
		    WEXITSTATUS(status) :
		    KILLED + WTERMSIG(status);
		job->ending.is_killed = WIFSIGNALED(status);
		/* The terminal has shown ^C where the heading would go. */
		if (job->ending.status == KILLED + SIGINT &&
		    isatty(STDERR_FILENO))
			putc('\n', stderr);
		if (WIFSIGNALED(status))
			advise(job->advice,
			    "%s was ended by signal %d (%s); this is its "
			    "profile until then",
			    job->command[0], WTERMSIG(status),
			    strsignal(WTERMSIG(status)));
	}
}

static void
wait_for_command(struct job *job)
{
	uint64_t pause_ns = LEAST_PAUSE_NS, next_look = steady_ns() + pause_ns;
	uint64_t next_watch = job->watcher != NULL ? 0 : UINT64_MAX;

	for (recipient = job->child; recipient != 0; reap_children(job)) {
		const uint64_t now = steady_ns();
		const clock_t before = clock();

		if (now >= next_watch) {
			next_watch = look_at_waits(job, false) + steady_ns();
			continue;
		}
		if (now < next_look) {
			pause_with_signals(
			    (next_look < next_watch ? next_look : next_watch) -
			    now);
			continue;
		}
		look_at_processes(job);
		if (pause_ns < MOST_PAUSE_NS)
			pause_ns += LEAST_PAUSE_NS;
		next_look = now + pause_ns +
		    PAUSE_PER_LOOK * (uint64_t)(clock() - before) *
			(SECOND_NS / CLOCKS_PER_SEC);
	}
}

bool
run_command(struct job *job, struct refusal *why)
{
	const uint64_t cpu_before = children_cpu_ns(), began = steady_ns();
	int error;

	begin_watch(job);
	if (job->watcher != NULL)
		look_at_waits(job, false);
	if ((error = start_command(job)) != 0) {
		job->ending.status =
		    error == ENOENT ? NOT_FOUND : CANNOT_EXECUTE;
		return refuse(why, "%s: %s", job->command[0],
		    error == ENOENT && strchr(job->command[0], '/') == NULL ?
			"no such command in PATH" :
			strerror(error));
	}
	overlook(job, start_witness(job));
	wait_for_command(job);
	job->wall_ns = steady_ns() - began;
	if (job->watcher != NULL)
		look_at_waits(job, true);
	while ((job->has_survivors = look_at_processes(job)) &&
	    steady_ns() - began < job->wall_ns + GRACE_NS) {
		pause_with_signals(GRACE_NS / 10);
		reap_children(job);
	}
	job->cpu_ns = children_cpu_ns() - cpu_before;
	end_witness();
	return true;
}
