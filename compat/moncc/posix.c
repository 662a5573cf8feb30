#define _XOPEN_SOURCE 700

#include <sys/stat.h>
#include <sys/wait.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files.h"
#include "system.h"
#include "words.h"

const char path_separator[] = ":";
const char dir_separators[] = "/";
const char program_suffix[] = "";

char *
real_path(const char *path)
{
	return realpath(path, NULL);
}

char *
own_path(void)
{
	return real_path("/proc/self/exe");
}

bool
is_program(const char *path)
{
	return is_file(path) && access(path, X_OK) == 0;
}

bool
make_private_dir(const char *path)
{
	return mkdir(path, S_IRWXU) == 0;
}

void
set_variable(const char *name, const char *value)
{
	if (setenv(name, value, 1) != 0)
		die("out of memory");
}

void
become(const char *const *command)
{
	/* Unlike execv, this runs a script that has no #! line. */
	execvp(command[0], (char *const *)command);
	DIE(command[0], ": ", strerror(errno));
}

static pid_t
fork_or_die(void)
{
	/* If SIGCHLD was inherited as ignored, wait would return no status. */
	signal(SIGCHLD, SIG_DFL);
	pid_t child = fork();

	if (child < 0)
		DIE("fork: ", strerror(errno));
	return child;
}

static int
status_of(pid_t child)
{
	int status;

	if (waitpid(child, &status, 0) < 0)
		DIE("waitpid: ", strerror(errno));
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int
run(const char *const *command)
{
	pid_t child = fork_or_die();

	if (child == 0)
		become(command);
	return status_of(child);
}

char *
output_of(const char *const *command)
{
	int ends[2];

	if (pipe(ends) != 0)
		DIE("pipe: ", strerror(errno));
	pid_t child = fork_or_die();

	if (child == 0) {
		int null = open("/dev/null", O_WRONLY);

		dup2(ends[1], STDOUT_FILENO);
		dup2(null, STDERR_FILENO);
		become(command);
	}
	close(ends[1]);
	char *text = read_and_close(fdopen(ends[0], "r"));

	if (status_of(child) == 0)
		return text;
	free(text);
	return NULL;
}
