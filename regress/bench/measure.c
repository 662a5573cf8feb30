/*
 * measure ROUNDS NAME WORD ... [-- NAME WORD ...] ...
 *
 * Runs the commands in turn, ROUNDS times over, and prints each one's least CPU
 * time and peak memory as shell assignments.  A command may begin with words
 * of the forms VARIABLE=VALUE and <INPUT.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	MOST_COMMANDS = 32
};

struct command {
	char **words; /* the first is its name */
	double seconds;
	long kilobytes;
};

static void
redirect(int descriptor, const char *path, int flags)
{
	int opened = open(path, flags | O_CLOEXEC, 0666);

	if (opened < 0 || dup2(opened, descriptor) < 0)
		err(1, "%s", path);
}

static _Noreturn void
execute(char **words)
{
	for (; *words != NULL && strpbrk(*words, "<=") != NULL; words++) {
		if (**words == '<')
			redirect(STDIN_FILENO, *words + 1, O_RDONLY);
		else
			putenv(*words);
	}
	if (*words == NULL)
		errx(2, "a command has no program");
	redirect(STDOUT_FILENO, "/dev/null", O_WRONLY);
	redirect(STDERR_FILENO, "errors", O_WRONLY | O_CREAT | O_APPEND);
	execvp(words[0], words);
	err(1, "%s", words[0]);
}

static void
run(struct command *command)
{
	pid_t child = fork();
	struct rusage used;
	double seconds;
	int status;

	if (child == 0)
		execute(command->words + 1);
	if (child < 0 || wait4(child, &status, 0, &used) < 0)
		err(1, "%s", command->words[0]);
	if (status != 0)
		errx(1, "%s failed; see the file errors", command->words[0]);
	seconds = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
	    (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
	if (command->seconds == 0 || seconds < command->seconds)
		command->seconds = seconds;
	if (command->kilobytes == 0 || used.ru_maxrss < command->kilobytes)
		command->kilobytes = used.ru_maxrss;
}

int
main(int argc, char **argv)
{
	struct command commands[MOST_COMMANDS] = {0};
	size_t count = 0;

	if (argc < 4)
		errx(2,
		    "usage: measure rounds name word ... [-- name word ...]");
	commands[count++].words = argv + 2;
	for (int i = 2; i < argc - 1 && count < MOST_COMMANDS; i++)
		if (strcmp(argv[i], "--") == 0) {
			argv[i] = NULL;
			commands[count++].words = argv + i + 1;
		}
	for (long round = strtol(argv[1], NULL, 10); round > 0; round--)
		for (size_t i = 0; i < count; i++)
			run(&commands[i]);
	for (size_t i = 0; i < count; i++)
		printf("%s=%.6f %s_kb=%ld\n", commands[i].words[0],
		    commands[i].seconds, commands[i].words[0],
		    commands[i].kilobytes);
	return 0;
}
