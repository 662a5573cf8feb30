/* Every way to start another program, and what that program then finds. */
#include "scenario.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

static void
afterwards(void)
{
	spin(40);
}

static void
show(void)
{
	struct sigaction urgent, profiling;
	sigset_t mask, pending;

	if (getenv("BUSY") != NULL)
		spin(12);
	CHECK(sigaction(SIGURG, NULL, &urgent) == 0);
	CHECK(sigaction(SIGPROF, NULL, &profiling) == 0);
	CHECK(sigprocmask(SIG_BLOCK, NULL, &mask) == 0);
	CHECK(sigpending(&pending) == 0);
	printf("%d %d %d %d\n", urgent.sa_handler == SIG_IGN,
	    profiling.sa_handler == SIG_IGN, sigismember(&mask, SIGURG),
	    sigismember(&pending, SIGURG));
}

static void
execute(const char *way, char *words[])
{
	if (strcmp(way, "execl") == 0)
		execl(words[0], words[0], words[1], (char *)NULL);
	else if (strcmp(way, "execle") == 0)
		execle(words[0], words[0], words[1], (char *)NULL, environ);
	else if (strcmp(way, "execlp") == 0)
		execlp(words[0], words[0], words[1], (char *)NULL);
	else if (strcmp(way, "execv") == 0)
		execv(words[0], words);
	else if (strcmp(way, "execvp") == 0)
		execvp(words[0], words);
	else if (strcmp(way, "execvpe") == 0)
		execvpe(words[0], words, environ);
	else if (strcmp(way, "fexecve") == 0)
		fexecve(open(words[0], O_RDONLY), words, environ);
	else
		execve(words[0], words, environ);
}

static void
copy_output(FILE *from)
{
	int byte;

	CHECK(from != NULL);
	while ((byte = getc(from)) != EOF)
		putchar(byte);
	CHECK(pclose(from) == 0 && fflush(stdout) == 0);
}

static void
launch(const char *way, char *program)
{
	char *words[] = {program, "show", NULL}, line[200];
	pid_t child = 0;
	int status = 0;

	snprintf(line, sizeof(line), "exec %s show", program);
	if (strcmp(way, "system") == 0) {
		status = system(line);
	} else if (strcmp(way, "popen") == 0) {
		copy_output(popen(line, "r"));
	} else if (strcmp(way, "posix_spawn") == 0) {
		status =
		    posix_spawn(&child, program, NULL, NULL, words, environ);
	} else if (strcmp(way, "posix_spawnp") == 0) {
		status =
		    posix_spawnp(&child, program, NULL, NULL, words, environ);
	} else if (strcmp(way, "vfork") == 0) {
		/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork) */
		if ((child = vfork()) == 0)
			_exit(execv(program, words));
	} else if ((child = fork()) == 0) {
		execute(way, words);
		_exit(1);
	}
	CHECK(child <= 0 || waitpid(child, &status, 0) == child);
	CHECK(status == 0);
}

/* start plain|ignore|block PROGRAM WAY ...: each way, and one that fails. */
static void
start(void)
{
	sigset_t all;

	sigfillset(&all);
	if (strcmp(arguments[0], "ignore") == 0)
		CHECK(signal(SIGURG, SIG_IGN) != SIG_ERR &&
		    signal(SIGPROF, SIG_IGN) != SIG_ERR);
	if (strcmp(arguments[0], "block") == 0)
		CHECK(sigprocmask(SIG_BLOCK, &all, NULL) == 0);
	for (char **way = arguments + 2; *way != NULL; way++)
		launch(*way, arguments[1]);
	CHECK(execl("absent", "absent", (char *)NULL) == -1 && errno == ENOENT);
	afterwards();
}

/* look_for NAME */
static void
look_for(void)
{
	execlp(arguments[0], arguments[0], (char *)NULL);
	puts(strerror(errno));
}

MAIN(SCENARIO(show), SCENARIO(start), SCENARIO(look_for))
