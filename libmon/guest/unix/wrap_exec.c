/*
 * Passes each exec through launch.c.  libc's functions reach the kernel by
 * private names, so each needs a wrapper.  In a static program the wrappers
 * have displaced them, and so do their work too.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest/unix/launch.h"
#include "guest/unix/unix.h"
#include "os/text.h"

#ifndef __linux__ /* not every system declares this */
int execvpe(const char *, char *const[], char *const[]);
#endif

/* Sets errno. */
#if MON_OS_CALLS_KERNEL
#define KERNEL(...) (errno = (int)-MON_CALL(__VA_ARGS__))
#elif defined(__OpenBSD__) /* it has no syscall(), but a second name */
int _thread_sys_execve(const char *, char *const[], char *const[]);
#define KERNEL(name, ...) _thread_sys_##name(__VA_ARGS__)
#else
#define KERNEL(name, ...) syscall(SYS_##name, __VA_ARGS__)
#endif

typedef int by_name(const char *, char *const[], char *const[]);
typedef int by_descriptor(int, char *const[], char *const[]);

struct exec {
	struct mon_launch launch; /* first, so that one leads to the other */
	char *const *argv;
	bool has_own_directories; /* and not those of PATH */
	const char *path;	  /* from the descriptor */
	int descriptor, flags;
};

static mon_function *real_execve, *real_execvpe, *real_fexecve;

void
mon_unix_prepare_exec(void)
{
	mon_unix_wrapped(&real_execve, "execve", NULL);
	mon_unix_wrapped(&real_execvpe, "execvpe", NULL);
	mon_unix_wrapped(&real_fexecve, "fexecve", NULL);
}

static void
call_execve(const char *path, char *const argv[], char *const envp[])
{
	if (real_execve != NULL)
		((by_name *)real_execve)(path, argv, envp);
	else
		KERNEL(execve, path, argv, envp);
}

static int
start_by_path(
    struct mon_launch *launch, mon_function *unused, char *const envp[])
{
	(void)unused;
	call_execve(launch->file, ((struct exec *)launch)->argv, envp);
	return -1;
}

static int
execute(const char *path, char *const argv[], char *const envp[])
{
	struct exec exec = {
	    {path, NULL, MON_EXEC, start_by_path}, .argv = argv};

	return _mon_launch(&exec.launch, envp);
}

/*
 * Each libc has its own rules for a search: which further errors lead on to the
 * next directory, and whether a file that the kernel does not know is a script.
 */
#if defined(__GLIBC__)
#define LEADS_ON(error) \
	((error) == ESTALE || (error) == ENODEV || (error) == ETIMEDOUT)
#define TRIES_SHELL true
#elif defined(__linux__) /* musl */
#define LEADS_ON(error) false
#define TRIES_SHELL false
#else
#define LEADS_ON(error) ((error) == ELOOP || (error) == ENAMETOOLONG)
#define TRIES_SHELL true
#endif

static void
execute_or_interpret(const char *path, char *const argv[], char *const envp[])
{
	size_t count = 0;
	const char **words;

	call_execve(path, argv, envp);
	if (errno != ENOEXEC || !TRIES_SHELL)
		return;
	while (argv[count] != NULL)
		count++;
	words = __builtin_alloca((count + 3) * sizeof(*words));
	words[0] = "/bin/sh";
	words[1] = path;
	words[2] = NULL;
	if (count > 0)
		memcpy(words + 2, argv + 1, count * sizeof(*words));
	call_execve(words[0], (char *const *)words, envp);
}

/* Apart, so that only a program that needs the buffer gives it room. */
static __attribute__((noinline)) void
search(const struct exec *exec, char *const envp[])
{
	struct mon_search search = {
	    exec->launch.file, exec->launch.directories};
	char path[MON_PATH_SIZE];
	bool is_denied = false;

	/* For a name that gives no path to try. */
	errno = *search.file == '\0' ? ENOENT : ENAMETOOLONG;
	while (mon_unix_next_path(&search, path)) {
		execute_or_interpret(path, exec->argv, envp);
		if (errno != EACCES && errno != ENOENT && errno != ENOTDIR &&
		    !LEADS_ON(errno))
			return;
		is_denied |= errno == EACCES;
	}
	if (is_denied)
		errno = EACCES;
}

static int
start_by_search(
    struct mon_launch *launch, mon_function *unused, char *const envp[])
{
	const struct exec *exec = (struct exec *)launch;

	(void)unused;
	if (real_execvpe != NULL && !exec->has_own_directories)
		((by_name *)real_execvpe)(launch->file, exec->argv, envp);
	else
		search(exec, envp);
	return -1;
}

/* With NULL for the directories, in those of PATH. */
static int
execute_in(const char *directories, const char *file, char *const argv[],
    char *const envp[])
{
	struct exec exec = {
	    {file, directories != NULL ? directories : mon_unix_path(),
		MON_EXEC, start_by_search},
	    argv, .has_own_directories = directories != NULL};

	return _mon_launch(&exec.launch, envp);
}

static int
execute_found(const char *file, char *const argv[], char *const envp[])
{
	return execute_in(NULL, file, argv, envp);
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
		return execute_found(file, argv, MON_ENVIRONMENT);
	return execute(file, argv,
	    form == PLAIN ? MON_ENVIRONMENT : va_arg(*rest, char **));
}

#define LIST_WRAPPER(name, form)                                      \
	MON_PUBLIC int name(const char *file, const char *first, ...) \
	{                                                             \
		va_list rest;                                         \
                                                                      \
		MON_COUNT_WRAPPED();                                  \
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
	MON_COUNT_WRAPPED();
	return execute(path, argv, envp);
}

MON_PUBLIC int
execv(const char *path, char *const argv[])
{
	MON_COUNT_WRAPPED();
	return execute(path, argv, MON_ENVIRONMENT);
}

MON_PUBLIC int
execvp(const char *file, char *const argv[])
{
	MON_COUNT_WRAPPED();
	return execute_found(file, argv, MON_ENVIRONMENT);
}

MON_PUBLIC int
execvpe(const char *file, char *const argv[], char *const envp[])
{
	MON_COUNT_WRAPPED();
	return execute_found(file, argv, envp);
}

#ifdef __FreeBSD__
/*
 * The loader there prefers libc's strong execvp to a weak one, for a call from
 * a library.  That then calls this.
 */
MON_PUBLIC int _execve(const char *, char *const[], char *const[])
    __attribute__((alias("execve")));

MON_PUBLIC int
execvP(const char *file, const char *directories, char *const argv[])
{
	return execute_in(directories, file, argv, MON_ENVIRONMENT);
}
#endif

/* Linux has had a call for it only since 3.19. */
static __attribute__((noinline)) void
execute_descriptor(const struct exec *exec, char *const envp[])
{
	struct mon_text path;

	errno = ENOSYS;
#if defined(SYS_fexecve)
	KERNEL(fexecve, exec->descriptor, exec->argv, envp);
#elif defined(SYS_execveat)
	KERNEL(execveat, exec->descriptor, "", exec->argv, envp, AT_EMPTY_PATH);
#endif
	if (errno != ENOSYS)
		return;
	mon_text_set(&path, "/proc/self/fd/");
	mon_text_add_number(&path, (uint64_t)exec->descriptor);
	call_execve(path.data, exec->argv, envp);
}

static int
start_by_descriptor(
    struct mon_launch *launch, mon_function *unused, char *const envp[])
{
	const struct exec *exec = (struct exec *)launch;

	(void)unused;
	if (real_fexecve != NULL)
		((by_descriptor *)real_fexecve)(
		    exec->descriptor, exec->argv, envp);
	else
		execute_descriptor(exec, envp);
	return -1;
}

MON_PUBLIC int
fexecve(int descriptor, char *const argv[], char *const envp[])
{
	struct exec exec = {{NULL, NULL, MON_EXEC, start_by_descriptor}, argv,
	    .descriptor = descriptor};

	MON_COUNT_WRAPPED();
	return _mon_launch(&exec.launch, envp);
}

#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34
static int
start_at(struct mon_launch *launch, mon_function *unused, char *const envp[])
{
	const struct exec *exec = (struct exec *)launch;

	(void)unused;
	KERNEL(execveat, exec->descriptor, exec->path, exec->argv, envp,
	    exec->flags);
	return -1;
}

MON_PUBLIC int
execveat(int descriptor, const char *path, char *const argv[],
    char *const envp[], int flags)
{
	struct exec exec = {
	    {descriptor == AT_FDCWD ? path : NULL, NULL, MON_EXEC, start_at},
	    argv, .path = path, .descriptor = descriptor, .flags = flags};

	MON_COUNT_WRAPPED();
	return _mon_launch(&exec.launch, envp);
}
#endif
