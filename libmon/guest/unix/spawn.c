/*
 * Passes the C library's other ways to start a program through launch.c.  A
 * static program would have nothing to call behind these wrappers.  So they are
 * not in libmon.a, but in libmon.so and in an object for moncc's dynamic links.
 */
#include <spawn.h>
#include <stdio.h>

#include "entries/count.h"
#include "guest/unix/launch.h"

typedef FILE *opener(const char *, const char *);
typedef int spawner(pid_t *, const char *, const posix_spawn_file_actions_t *,
    const posix_spawnattr_t *, char *const[], char *const[]);

struct spawn {
	struct mon_launch launch; /* first, so that one leads to the other */
	pid_t *pid;
	const posix_spawn_file_actions_t *actions;
	const posix_spawnattr_t *attributes;
	char *const *argv;
};

struct command {
	struct mon_launch launch;
	const char *line, *mode;
	FILE *stream;
};

static int
start_spawn(struct mon_launch *launch, mon_function *real, char *const envp[])
{
	const struct spawn *spawn = (struct spawn *)launch;

	return ((spawner *)real)(spawn->pid, launch->file, spawn->actions,
	    spawn->attributes, spawn->argv, envp);
}

MON_PUBLIC int
posix_spawn(pid_t *restrict pid, const char *restrict path,
    const posix_spawn_file_actions_t *actions,
    const posix_spawnattr_t *restrict attributes, char *const argv[restrict],
    char *const envp[restrict])
{
	struct spawn spawn = {{path, NULL, MON_SPAWN, start_spawn}, pid,
	    actions, attributes, argv};

	MON_COUNT_WRAPPED();
	return _mon_launch(&spawn.launch, envp);
}

MON_PUBLIC int
posix_spawnp(pid_t *restrict pid, const char *restrict file,
    const posix_spawn_file_actions_t *actions,
    const posix_spawnattr_t *restrict attributes, char *const argv[restrict],
    char *const envp[restrict])
{
	struct spawn spawn = {{file, mon_unix_path(), MON_SPAWNP, start_spawn},
	    pid, actions, attributes, argv};

	MON_COUNT_WRAPPED();
	return _mon_launch(&spawn.launch, envp);
}

static int
start_command(struct mon_launch *launch, mon_function *real, char *const envp[])
{
	struct command *command = (struct command *)launch;

	(void)envp;
	if (launch->launcher == MON_SYSTEM)
		return ((int (*)(const char *))real)(command->line);
	command->stream = ((opener *)real)(command->line, command->mode);
	return 0;
}

MON_PUBLIC int
system(const char *line)
{
	struct command command = {
	    {NULL, NULL, MON_SYSTEM, start_command}, .line = line};

	MON_COUNT_WRAPPED();
	return _mon_launch(&command.launch, MON_ENVIRONMENT);
}

MON_PUBLIC FILE *
popen(const char *line, const char *mode)
{
	struct command command = {
	    {NULL, NULL, MON_POPEN, start_command}, line, mode, NULL};

	MON_COUNT_WRAPPED();
	_mon_launch(&command.launch, MON_ENVIRONMENT);
	return command.stream;
}
