/*
 * Nothing in a signal says whether it was sent to prof alone or to its group,
 * in which case the command has it already.  So a second process waits in the
 * group with its signals blocked, and is asked whether it has that one too.
 */
#define _XOPEN_SOURCE 700

#include <sys/socket.h>
#include <sys/wait.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "run/job.h"

enum {
	/* A service manager signals a group's processes one by one. */
	LATENESS_MS = 20,
	PATIENCE_MS = 5000
};

static pid_t witness = -1;
static int line = -1;

static bool
take_pending(int number)
{
	sigset_t set;

	for (int ms = 0; ms <= LATENESS_MS; ms++) {
		if (sigpending(&set) == 0 && sigismember(&set, number) == 1) {
			sigemptyset(&set);
			sigaddset(&set, number);
			return sigwait(&set, &number) == 0;
		}
		poll(NULL, 0, 1);
	}
	return false;
}

/* A signal for every process called prof must not look like the group's. */
static void
drop_name(const struct job *job)
{
#ifdef PR_SET_NAME
	prctl(PR_SET_NAME, "witness");
#endif
	memset((char *)job->options->prof_name, ' ',
	    strlen(job->options->prof_name));
	for (char *const *word = job->command; *word != NULL; word++)
		memset(*word, ' ', strlen(*word));
}

static _Noreturn void
answer_questions(const struct job *job, int own_end)
{
	unsigned char byte;

	drop_name(job);
	while (read(own_end, &byte, 1) == 1) {
		byte = take_pending(byte);
		if (write(own_end, &byte, 1) != 1)
			break;
	}
	_exit(0);
}

pid_t
start_witness(const struct job *job)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
		return -1;
	if ((witness = fork()) == 0) {
		close(ends[0]);
		answer_questions(job, ends[1]);
	}
	close(ends[1]);
	line = ends[0];
	return witness;
}

bool
was_witnessed(int number)
{
	unsigned char byte = (unsigned char)number;

	if (line >= 0 && send(line, &byte, 1, MSG_NOSIGNAL) == 1 &&
	    poll(&(struct pollfd){line, POLLIN, 0}, 1, PATIENCE_MS) == 1 &&
	    read(line, &byte, 1) == 1)
		return byte != 0;
	/* A late answer would be taken for that to the next question. */
	if (line >= 0)
		close(line);
	line = -1;
	return false;
}

/* If it was killed, it has been waited for with the orphans. */
void
end_witness(void)
{
	if (line >= 0)
		close(line);
	if (witness > 0 && waitpid(witness, NULL, WNOHANG) == 0) {
		kill(witness, SIGKILL);
		waitpid(witness, NULL, 0);
	}
	witness = line = -1;
}
