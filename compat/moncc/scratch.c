#define _XOPEN_SOURCE 700

#include "scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system.h"
#include "words.h"

enum {
	STREAMS = 3
};

/* A list, so that a signal handler can walk it while it grows. */
struct doomed {
	const char *path;
	const struct doomed *earlier;
};

static const struct doomed *volatile latest;
static long owner; /* a child that fails to start must leave them alone */

/* The folder is the earliest, and so is empty by its turn. */
static void
remove_all(void)
{
	for (const struct doomed *at = latest; at != NULL && getpid() == owner;
	     at = at->earlier)
		if (unlink(at->path) != 0)
			rmdir(at->path);
}

static void
on_signal(int number)
{
	remove_all();
	signal(number, SIG_DFL);
	raise(number);
}

static void
catch_unless_ignored(int number)
{
	if (signal(number, on_signal) == SIG_IGN)
		signal(number, SIG_IGN);
}

void
remove_at_exit(const char *path)
{
	struct doomed *doomed = allocate(1, sizeof(*doomed));

	if (latest == NULL) {
		owner = getpid();
		atexit(remove_all);
		catch_unless_ignored(SIGINT);
		catch_unless_ignored(SIGTERM);
#ifdef SIGHUP
		catch_unless_ignored(SIGHUP);
		catch_unless_ignored(SIGPIPE);
#endif
	}
	*doomed = (struct doomed){path, latest};
	latest = doomed;
}

bool
has_scratch(void)
{
	return latest != NULL;
}

/* In the first place that will have it, as compilers choose theirs. */
static const char *
make_folder(void)
{
	const char *places[] = {
	    getenv("TMPDIR"), getenv("TMP"), getenv("TEMP"), "/tmp", "."};

	for (size_t i = 0; i < COUNT_OF(places); i++)
		for (unsigned tries = 0; places[i] && *places[i]; tries++) {
			const char *path = formatted("%s/moncc-%ld-%u",
			    places[i], (long)getpid(), tries);

			if (make_private_dir(path))
				return path;
			if (errno != EEXIST)
				break;
		}
	DIE("cannot make a temporary folder: ", strerror(errno));
}

const char *
scratch_path(const char *name)
{
	static const char *folder;
	static unsigned count;
	const char *path;

	if (folder == NULL)
		remove_at_exit(folder = make_folder());
	path = formatted("%s/%u-%s", folder, ++count, name);
	remove_at_exit(path);
	return path;
}

int
run_with(const char *const *command, const char *const streams[STREAMS])
{
	int saved[STREAMS], status;

	for (int i = 0; i < STREAMS; i++) {
		const int mode =
		    i == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
		int opened;

		if (streams[i] == NULL)
			continue;
		saved[i] = dup(i);
		if ((opened = open(streams[i], mode, 0600)) < 0)
			DIE(streams[i], ": ", strerror(errno));
		if (opened != i) {
			dup2(opened, i);
			close(opened);
		}
	}
	status = run(command);
	for (int i = 0; i < STREAMS; i++)
		if (streams[i] != NULL) {
			dup2(saved[i], i);
			close(saved[i]);
		}
	return status;
}
