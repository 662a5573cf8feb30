/*
 * Passes the C library's other ways to start a program through launch.c.  A
 * static program would have nothing to call behind these wrappers.  So they are
 * not in libmon.a, but in libmon.so and in an object for moncc's dynamic links.
 */
#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>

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

static spawner *real_spawn, *real_spawnp;
static int (*real_system)(const char *);
static opener *real_popen;

/* Before glibc 2.36, dlsym gives the oldest version of a function. */
static void *
find(const char *name, const char *version)
{
#if defined(__GLIBC__) && __GLIBC_MINOR__ < 36
	void *function = dlvsym(RTLD_NEXT, name, version);

	if (function != NULL)
		return function;
	dlerror(); /* or the program would get it */
#endif
	(void)version;
	return dlsym(RTLD_NEXT, name);
}

/* Early, since dlsym is safe neither in a handler nor in every child. */
__attribute__((constructor(101))) static void
find_real_functions(void)
{
	if (real_popen != NULL)
		return;
	real_spawn = (spawner *)find("posix_spawn", "GLIBC_2.15");
	real_spawnp = (spawner *)find("posix_spawnp", "GLIBC_2.15");
	real_system = (int (*)(const char *))dlsym(RTLD_NEXT, "system");
	real_popen = (opener *)find("popen", "GLIBC_2.1");
}

static int
start_spawn(struct mon_launch *launch, char *const envp[])
{
	const struct spawn *spawn = (struct spawn *)launch;

	find_real_functions();
	return (launch->directories != NULL ? real_spawnp : real_spawn)(
	    spawn->pid, launch->file, spawn->actions, spawn->attributes,
	    spawn->argv, envp);
}

MON_PUBLIC int
posix_spawn(pid_t *restrict pid, const char *restrict path,
    const posix_spawn_file_actions_t *actions,
    const posix_spawnattr_t *restrict attributes, char *const argv[restrict],
    char *const envp[restrict])
{
	struct spawn spawn = {
	    {path, NULL, false, start_spawn}, pid, actions, attributes, argv};

	return _mon_launch(&spawn.launch, envp);
}

MON_PUBLIC int
posix_spawnp(pid_t *restrict pid, const char *restrict file,
    const posix_spawn_file_actions_t *actions,
    const posix_spawnattr_t *restrict attributes, char *const argv[restrict],
    char *const envp[restrict])
{
	struct spawn spawn = {{file, mon_unix_path(), false, start_spawn}, pid,
	    actions, attributes, argv};

	return _mon_launch(&spawn.launch, envp);
}

static int
start_command(struct mon_launch *launch, char *const envp[])
{
	struct command *command = (struct command *)launch;

	(void)envp;
	find_real_functions();
	if (command->mode == NULL)
		return real_system(command->line);
	command->stream = real_popen(command->line, command->mode);
	return 0;
}

MON_PUBLIC int
system(const char *line)
{
	struct command command = {{.start = start_command}, .line = line};

	return _mon_launch(&command.launch, MON_ENVIRONMENT);
}

MON_PUBLIC FILE *
popen(const char *line, const char *mode)
{
	struct command command = {{.start = start_command}, line, mode, NULL};

	_mon_launch(&command.launch, MON_ENVIRONMENT);
	return command.stream;
}
