/*
 * ITIMER_PROF survives exec, but its handler does not, so the first tick would
 * kill the new program.  libc's exec functions reach the kernel by private
 * names, so each needs a wrapper.  system() and posix_spawn() need none: their
 * children run no fork handler, and so never start the timer.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest/posix/posix.h"

#define DEFAULT_PATH "/usr/bin:/bin:/usr/local/bin"

#ifndef __linux__ /* not every system declares these */
extern char **environ;
int execvpe(const char *, char *const[], char *const[]);
#endif

/* Both are NULL in a static program. */
static mon_function *real_execve, *real_fexecve;

void
mon_posix_prepare_exec(void)
{
	mon_unix_wrapped(&real_execve, "execve", NULL);
	mon_unix_wrapped(&real_fexecve, "fexecve", NULL);
}

static bool
pause_timer(void)
{
	if (!mon_posix_owns_timer())
		return false;
	mon_posix_stop_timer();
	mon_posix_discard_signal();
	return true;
}

static int
fail(bool was_paused)
{
	const int error = errno;

	if (was_paused)
		mon_posix_start_timer();
	errno = error;
	return -1;
}

static int
execute(const char *path, char *const argv[], char *const envp[])
{
	const bool was_paused = pause_timer();

	if (real_execve != NULL)
		((int (*)(const char *, char *const *,
		    char *const *))real_execve)(path, argv, envp);
#ifndef __OpenBSD__
	else
		syscall(SYS_execve, path, argv, envp);
#endif
	return fail(was_paused);
}

/* A file that the kernel does not know is a script for the shell. */
static int
execute_or_interpret(const char *path, char *const argv[], char *const envp[])
{
	size_t count = 0;
	const char **words;

	execute(path, argv, envp);
	if (errno != ENOEXEC)
		return -1;
	while (argv[count] != NULL)
		count++;
	words = __builtin_alloca((count + 3) * sizeof(*words));
	words[0] = "sh";
	words[1] = path;
	words[2] = NULL;
	if (count > 0)
		memcpy(words + 2, argv + 1, count * sizeof(*words));
	return execute("/bin/sh", (char *const *)words, envp);
}

static int
search(
    const char *file, const char *dirs, char *const argv[], char *const envp[])
{
	const size_t file_size = strlen(file) + 1;
	int error = ENOENT;
	char path[PATH_MAX];

	if (*file == '\0' || strchr(file, '/') != NULL)
		return execute_or_interpret(file, argv, envp);
	for (dirs = dirs != NULL ? dirs : DEFAULT_PATH;; dirs++) {
		const size_t length = strcspn(dirs, ":");

		if (length + 1 + file_size <= sizeof(path)) {
			memcpy(path, dirs, length);
			path[length] = '/';
			memcpy(path + length + (length > 0), file, file_size);
			execute_or_interpret(path, argv, envp);
			if (errno == EACCES)
				error = EACCES;
			else if (errno != ENOENT && errno != ENOTDIR &&
			    errno != ELOOP && errno != ENAMETOOLONG)
				return -1;
		}
		dirs += length;
		if (*dirs == '\0')
			break;
	}
	errno = error;
	return -1;
}

enum form {
	PLAIN,
	WITH_ENVIRONMENT,
	WITH_SEARCH
};

static int
execute_list(enum form form, const char *file, const char *first, va_list *rest)
{
	size_t count = 0;
	va_list ahead;
	char **argv;

	va_copy(ahead, *rest);
	for (const char *word = first; word != NULL;
	     word = va_arg(ahead, char *))
		count++;
	va_end(ahead);
	argv = __builtin_alloca((count + 1) * sizeof(*argv));
	argv[0] = (char *)first;
	for (size_t i = 1; i <= count; i++)
		argv[i] = va_arg(*rest, char *);
	if (form == WITH_SEARCH)
		return search(file, getenv("PATH"), argv, environ);
	return execute(
	    file, argv, form == PLAIN ? environ : va_arg(*rest, char **));
}

#define LIST_WRAPPER(name, form)                                      \
	MON_PUBLIC int name(const char *file, const char *first, ...) \
	{                                                             \
		va_list rest;                                         \
                                                                      \
		va_start(rest, first);                                \
		execute_list(form, file, first, &rest);               \
		va_end(rest);                                         \
		return -1;                                            \
	}

LIST_WRAPPER(execl, PLAIN)
LIST_WRAPPER(execle, WITH_ENVIRONMENT)
LIST_WRAPPER(execlp, WITH_SEARCH)

MON_PUBLIC int
execve(const char *path, char *const argv[], char *const envp[])
{
	return execute(path, argv, envp);
}

MON_PUBLIC int
execv(const char *path, char *const argv[])
{
	return execute(path, argv, environ);
}

MON_PUBLIC int
execvp(const char *file, char *const argv[])
{
	return search(file, getenv("PATH"), argv, environ);
}

MON_PUBLIC int
execvpe(const char *file, char *const argv[], char *const envp[])
{
	return search(file, getenv("PATH"), argv, envp);
}

#ifdef __FreeBSD__
/*
 * The loader there prefers libc's strong execvp to a weak one, for a call from
 * a library.  That then calls this.
 */
MON_PUBLIC int _execve(const char *, char *const[], char *const[])
    __attribute__((alias("execve")));

MON_PUBLIC int
execvP(const char *file, const char *dirs, char *const argv[])
{
	return search(file, dirs, argv, environ);
}
#endif

MON_PUBLIC int
fexecve(int descriptor, char *const argv[], char *const envp[])
{
	const bool was_paused = pause_timer();

	errno = ENOSYS;
	if (real_fexecve != NULL)
		((int (*)(int, char *const *, char *const *))real_fexecve)(
		    descriptor, argv, envp);
#if defined(SYS_fexecve)
	else
		syscall(SYS_fexecve, descriptor, argv, envp);
#elif defined(SYS_execveat)
	else
		syscall(
		    SYS_execveat, descriptor, "", argv, envp, AT_EMPTY_PATH);
#endif
	return fail(was_paused);
}
