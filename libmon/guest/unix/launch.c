#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "entries/process.h"
#include "guest/unix/launch.h"
#include "guest/unix/unix.h"

#define PRELOAD "LD_PRELOAD="
#define RUNTIME "/libmon.so.1"

static mon_function *reals[MON_LAUNCHERS];
static MON_THREAD_LOCAL bool is_spawning;

/* Before glibc 2.36, dlsym gives the oldest version of a function. */
#if defined(__GLIBC__) && __GLIBC_MINOR__ < 36
#define FIND_VERSION(name, version) dlvsym(RTLD_NEXT, name, version)
#else
#define FIND_VERSION(name, version) dlsym(RTLD_NEXT, name)
#endif

void
mon_unix_prepare_spawn(void)
{
#ifdef MON_GLIBC_SPAWN
	reals[MON_SPAWN] =
	    (mon_function *)FIND_VERSION("posix_spawn", MON_GLIBC_SPAWN);
	reals[MON_SPAWNP] =
	    (mon_function *)FIND_VERSION("posix_spawnp", MON_GLIBC_SPAWN);
#endif
#ifdef MON_GLIBC_POPEN
	reals[MON_POPEN] =
	    (mon_function *)FIND_VERSION("popen", MON_GLIBC_POPEN);
#endif
	mon_unix_wrapped(&reals[MON_SPAWN], "posix_spawn", NULL);
	mon_unix_wrapped(&reals[MON_SPAWNP], "posix_spawnp", NULL);
	mon_unix_wrapped(&reals[MON_SYSTEM], "system", NULL);
	mon_unix_wrapped(&reals[MON_POPEN], "popen", NULL);
}

bool
mon_unix_is_spawning(void)
{
	return is_spawning;
}

static int
start(struct mon_launch *launch, char *const envp[])
{
	int result;

	if (launch->launcher == MON_EXEC)
		return launch->start(launch, NULL, envp);
	if (reals[launch->launcher] == NULL) /* the runtime is not ready */
		mon_unix_prepare_spawn();
	is_spawning = true;
	result = launch->start(launch, reals[launch->launcher], envp);
	is_spawning = false;
	return result;
}

bool
mon_unix_next_path(struct mon_search *search, char path[MON_PATH_SIZE])
{
	while (search->file != NULL && *search->file != '\0') {
		const char *file = search->file, *from = search->directories;
		const size_t size = strlen(file) + 1;
		size_t length;

		if (from == NULL || strchr(file, '/') != NULL)
			from = "";
		length = strcspn(from, ":");
		search->directories = from + length + 1;
		if (from[length] == '\0')
			search->file = NULL;
		if (length + 1 + size <= MON_PATH_SIZE) {
			memcpy(path, from, length);
			path[length] = '/';
			memcpy(path + length + (length > 0), file, size);
			return true;
		}
	}
	return false;
}

const char *
mon_unix_find_variable(char *const envp[], const char *start)
{
	for (; envp != NULL && *envp != NULL; envp++)
		if (strncmp(*envp, start, strlen(start)) == 0)
			return *envp;
	return NULL;
}

/* Copies the variable without the runtime.  False if nothing else is in it. */
static bool
copy_other_preloads(char *to, const char *from)
{
	const size_t name = strlen(PRELOAD), runtime = strlen(RUNTIME);
	size_t size = name, length;

	memcpy(to, from, name);
	for (from += name; *from != '\0';
	     from += length + (from[length] != 0)) {
		length = strcspn(from, ": ");
		if (length >= runtime &&
		    memcmp(from + length - runtime, RUNTIME, runtime) == 0)
			continue;
		if (size > name)
			to[size++] = ':';
		memcpy(to + size, from, length);
		size += length;
	}
	to[size] = '\0';
	return size > name;
}

/* The copies are on the stack, since a child of vfork could not free others. */
static __attribute__((noinline)) int
start_without_runtime(
    struct mon_launch *launch, char *const envp[], const char *preload)
{
	char *others = __builtin_alloca(strlen(preload) + 1), **copy, **end;
	size_t count = 0;

	while (envp[count] != NULL)
		count++;
	end = copy = __builtin_alloca((count + 1) * sizeof(*copy));
	for (size_t i = 0; i < count; i++)
		if (envp[i] != preload)
			*end++ = envp[i];
		else if (copy_other_preloads(others, preload))
			*end++ = others;
	*end = NULL;
	return start(launch, copy);
}

struct preparation {
	const struct mon_launch *launch;
	char *const *envp;
	bool refuses_runtime, has_told_of_exec;
};

static void
prepare(void *argument)
{
	struct preparation *preparation = argument;
	const struct mon_launch *launch = preparation->launch;
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	preparation->refuses_runtime =
	    mon_unix_vet_program(launch, preparation->envp);
	preparation->has_told_of_exec =
	    launch->launcher == MON_EXEC && mon_exec_begins();
	mon_leave(&guard);
}

MON_PUBLIC int
_mon_launch(struct mon_launch *launch, char *const envp[])
{
	struct preparation preparation = {launch, envp, false, false};
	const char *preload = NULL;
	unsigned changes;
	int result, error;

	mon_os_aside(prepare, &preparation);
	if (preparation.refuses_runtime)
		preload = mon_unix_find_variable(envp, PRELOAD);
	changes = mon_unix_yield_signal(launch->launcher == MON_EXEC);
	result = preload != NULL ?
	    start_without_runtime(launch, envp, preload) :
	    start(launch, envp);
	error = errno;
	mon_unix_retake_signal(changes);
	if (preparation.has_told_of_exec)
		mon_unix_call_locked(mon_exec_fails);
	errno = error;
	return result;
}
