/* Starting another program, which must find things as it would without us. */
#ifndef MON_GUEST_LAUNCH_H
#define MON_GUEST_LAUNCH_H

#include <paths.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/os.h"

/* On Linux, by the name that no program may take. */
#ifdef __linux__
#define MON_ENVIRONMENT __environ
#else
#define MON_ENVIRONMENT environ
#endif
extern char **MON_ENVIRONMENT; /* NOLINT(readability-redundant-declaration) */

enum mon_launcher {
	MON_EXEC,
	MON_SPAWN,
	MON_SPAWNP,
	MON_SYSTEM,
	MON_POPEN,
	MON_LAUNCHERS
};

struct mon_launch {
	const char *file;	 /* NULL if it is not known */
	const char *directories; /* to search, as in PATH; or NULL */
	enum mon_launcher launcher;
	/* real is libc's function for the launcher; NULL for an exec. */
	int (*start)(
	    struct mon_launch *self, mon_function *real, char *const envp[]);
};

/* Calls start(), and keeps its result and errno.  Public for spawn.o alone. */
MON_PUBLIC int _mon_launch(struct mon_launch *launch, char *const envp[]);

/* Where libc searches if there is no PATH. */
#ifdef __GLIBC__
#define MON_DEFAULT_PATH "/bin:/usr/bin"
#else
#define MON_DEFAULT_PATH _PATH_DEFPATH
#endif

static inline const char *
mon_unix_path(void)
{
	const char *path = getenv("PATH");

	return path != NULL ? path : MON_DEFAULT_PATH;
}

/* Gives each path that a launch may try. */
struct mon_search {
	const char *file, *directories;
};

bool mon_unix_next_path(struct mon_search *search, char path[MON_PATH_SIZE]);

/*
 * successor.c.  Under prof --run, leaves word of a program that the runtime may
 * not enter.  True if its loader must not be given the runtime.  Needs the
 * lock.
 */
bool mon_unix_vet_program(const struct mon_launch *launch, char *const envp[]);

/* The entry that begins with "NAME=", or NULL. */
const char *mon_unix_find_variable(char *const envp[], const char *start);

/* Each system supplies these two. */

/*
 * Gives the kernel the program's own handling of the samples' signal.  Returns
 * what it changed, for the second to undo.
 */
unsigned mon_unix_yield_signal(bool is_exec);
void mon_unix_retake_signal(unsigned changes);

#endif
