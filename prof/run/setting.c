/* What the command is given: the runtime, a directory and an environment. */
#define _XOPEN_SOURCE 700

#include <sys/stat.h>

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "format/run.h"
#include "run/job.h"
#include "system/system.h"

#define RUNTIME "libmon.so.1"

/* LD_PRELOAD splits its list at the first two, and expands the third. */
#define SPECIAL_TO_LOADER " :$"

/* The build tree is laid out as an installation is. */
bool
find_runtime(struct job *job, struct refusal *why)
{
	struct arena *arena = &job->memory;
	const char *beside;
	char *real;

	job->prof = find_program("/proc/self/exe", arena);
	if (job->prof == NULL || mon_is_named_as_loader(job->prof))
		job->prof = find_program(job->options->prof_name, arena);
	if (job->prof == NULL)
		return refuse(why,
		    "%s: cannot tell where it is installed; run it by its full "
		    "path",
		    job->options->prof_name);
	beside = path_beside(arena, job->prof, "../lib/" RUNTIME);
	if ((real = realpath(beside, NULL)) == NULL)
		return refuse(why,
		    "%s: %s; --run needs the runtime that was installed with "
		    "prof",
		    beside, strerror(errno));
	job->runtime = arena_printf(arena, "%s", real);
	free(real);
	return true;
}

const char *
make_spare_file(struct arena *arena)
{
	char *path =
	    arena_printf(arena, "%s/mon.XXXXXX", temporary_directory());
	const int descriptor = mkstemp(path);

	return descriptor >= 0 && close(descriptor) == 0 ? path : NULL;
}

static const char *
make_inside(struct job *job, const char *parent, mode_t mode)
{
	char *path = arena_printf(&job->memory, "%s/prof.XXXXXX", parent);

	if (mkdtemp(path) == NULL)
		return NULL;
	/* Some file systems have no modes; the owner can still write. */
	chmod(path, mode);
	return path;
}

static bool
link_runtime(struct job *job, struct refusal *why)
{
	const char *link =
	    arena_printf(&job->memory, "%s/" RUNTIME, job->profiles);

	if (strpbrk(link, SPECIAL_TO_LOADER) != NULL)
		return refuse(why,
		    "%s: a space, colon or $ cannot be in LD_PRELOAD; set "
		    "TMPDIR to a directory without one",
		    job->runtime);
	if (symlink(job->runtime, link) != 0)
		return refuse(why, "%s: %s", link, strerror(errno));
	job->runtime = link;
	return true;
}

/*
 * A server's workers may become another user, so anyone may write in the inner
 * directory.  The outer one cannot be listed, so only the job knows its name.
 */
bool
make_directory(struct job *job, struct refusal *why)
{
	const char *parent = temporary_directory();
	char *real;

	if ((real = realpath(parent, NULL)) != NULL)
		job->directory = make_inside(job, real, 0711);
	if (job->directory != NULL)
		job->profiles = make_inside(job, job->directory, 01777);
	if (job->profiles == NULL)
		set_refusal(why,
		    "%s: %s; set TMPDIR to a directory that can hold the "
		    "profiles",
		    parent, strerror(errno));
	free(real);
	return job->profiles != NULL &&
	    (strpbrk(job->runtime, SPECIAL_TO_LOADER) == NULL ||
		link_runtime(job, why));
}

/* What the user put in the list stays first. */
static bool
append_to_variable(struct job *job, const char *name, const char *item)
{
	const char *old = getenv(name);

	if (old != NULL && *old != '\0')
		item = arena_printf(&job->memory, "%s:%s", old, item);
	return setenv(name, item, 1) == 0;
}

/*
 * PROFRANGE lets a program that calls monitor() be added to the others.
 * AddressSanitizer would refuse to start behind a preloaded library.
 */
bool
set_environment(struct job *job)
{
	return setenv("PROFRUN", "1", 1) == 0 &&
	    setenv("PROFDIR", job->profiles, 1) == 0 &&
	    setenv("PROFRANGE", "all", 0) == 0 &&
	    (job->runtime == NULL ||
		(append_to_variable(job, "LD_PRELOAD", job->runtime) &&
		    append_to_variable(
			job, "ASAN_OPTIONS", "verify_asan_link_order=0")));
}

/* Renames it, so that processes which outlive the command cannot add files. */
void
close_directory(struct job *job)
{
	const char *closed =
	    arena_printf(&job->memory, "%s.closed", job->profiles);

	if (rename(job->profiles, closed) == 0)
		job->profiles = closed;
}

void
remove_directory(struct job *job)
{
	DIR *directory = job->profiles == NULL ? NULL : opendir(job->profiles);
	const struct dirent *entry;

	if (directory != NULL) {
		while ((entry = readdir(directory)) != NULL)
			if (entry->d_name[0] != '.')
				unlink(arena_printf(&job->memory, "%s/%s",
				    job->profiles, entry->d_name));
		closedir(directory);
		rmdir(job->profiles);
	}
	if (job->directory != NULL && rmdir(job->directory) != 0 &&
	    errno != ENOENT)
		advise(job->advice, "%s: cannot be removed: %s", job->directory,
		    strerror(errno));
}
