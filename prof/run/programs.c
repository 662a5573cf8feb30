/* Finds programs, and tells why the runtime could not enter one. */
#define _XOPEN_SOURCE 700

#include <sys/stat.h>

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "format/elf.h"
#include "format/run.h"
#include "input/gaps.h"
#include "run/job.h"
#include "symbols/object.h"
#include "system/system.h"

#define STRAYED                                                             \
	"it was started without prof's PROFDIR, as by sudo or env -i; put " \
	"prof --run after that step"

enum {
	NAME_IN_PROC = 15 /* the kernel cuts a process's name to this */
};

void
add_path(struct paths *paths, const char *path, struct arena *arena)
{
	uint32_t number;

	paths->hashes.width = 1;
	if (table_add(&paths->hashes, (uint64_t[]){hash_text(path)}, &number))
		append_string(&paths->list, arena_printf(arena, "%s", path));
}

void
free_paths(struct paths *paths)
{
	table_free(&paths->hashes);
	free(paths->list.items);
}

static const char *
real_program(const char *path, struct arena *arena)
{
	char *real = is_regular_file(path) && access(path, X_OK) == 0 ?
	    realpath(path, NULL) :
	    NULL;

	path = real == NULL ? NULL : arena_printf(arena, "%s", real);
	free(real);
	return path;
}

const char *
find_program(const char *name, struct arena *arena)
{
	const char *list = getenv("PATH"), *found = NULL;

	if (strchr(name, '/') != NULL)
		return real_program(name, arena);
	if (list == NULL)
		list = "/bin:/usr/bin";
	do {
		const int length = (int)strcspn(list, ":");

		found = real_program(arena_printf(arena, "%.*s%s%s", length,
					 list, length > 0 ? "/" : "", name),
		    arena);
		list += length;
	} while (found == NULL && *list++ != '\0');
	return found;
}

/* "" for a static program, and path itself for a loader.  NULL if not ELF. */
static const char *
loader_of(const char *path, struct arena *arena)
{
	struct object object;

	if (!read_elf_identity(path, arena, &object))
		return NULL;
	if (object.interpreter != NULL)
		return object.interpreter;
	return mon_is_named_as_loader(path) ? path : "";
}

/* Another glibc may be too old for the runtime.  One of our size is a copy. */
bool
has_other_loader(const struct job *job, const char *path)
{
	struct arena memory = {0};
	const char *own = loader_of(job->prof, &memory);
	const char *other = loader_of(path, &memory);
	const bool differs = own != NULL && other != NULL && *own != '\0' &&
	    *other != '\0' && strcmp(own, other) != 0 &&
	    file_size(own) != file_size(other);

	arena_free(&memory);
	return differs;
}

static bool
is_static(const char *path)
{
	struct arena memory = {0};
	const char *loader = loader_of(path, &memory);
	const bool has_none = loader != NULL && *loader == '\0';

	arena_free(&memory);
	return has_none;
}

/* NULL if it runs as the user does. */
static const char *
why_privileged(const char *path)
{
	struct stat status = {0};

	stat(path, &status);
	if ((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid())
		return "it is set-user-ID, so prof cannot enter it; run prof "
		       "as its owner, or run a copy without that bit";
	if ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid())
		return "it is set-group-ID, so prof cannot enter it; run prof "
		       "in its group, or run a copy without that bit";
	return NULL;
}

const char *
why_not_entered(const struct job *job, const char *path)
{
	const char *privilege = why_privileged(path);

	if (privilege != NULL)
		return privilege;
	if (is_static(path))
		return "it is statically linked, so prof cannot enter it; link "
		       "it dynamically, or with moncc -p";
	if (has_other_loader(job, path))
		return "it is for another CPU or C library than prof, which "
		       "cannot enter it; use a prof built for that, or link it "
		       "with moncc -p";
	return "it left no profile; if it is started with LD_PRELOAD cleared, "
	       "as by sudo or env -i, put prof --run after that step";
}

/* A path, or the bare name of a process whose path was hidden. */
static bool
was_entered(const struct job *job, const char *program)
{
	const struct paths *entered = &job->entered;
	uint32_t number;

	if (*program == '/')
		return table_find(&entered->hashes,
		    (uint64_t[]){hash_text(program)}, &number);
	for (size_t i = 0; i < entered->list.count; i++)
		if (strncmp(base_name(entered->list.items[i]), program,
			NAME_IN_PROC) == 0)
			return true;
	return false;
}

/*
 * The path of a program that ran but left no profile, or NULL.  A script is
 * exempt, as its interpreter has the profile.  So is a bare name that is not in
 * PATH, as a server may rename itself.
 */
static const char *
unentered_path(const struct job *job, const char *seen, struct arena *arena)
{
	const char *path;

	if (was_entered(job, seen))
		return NULL;
	path = find_program(seen, arena);
	if (path == NULL)
		return *seen == '/' ? seen : NULL;
	if (access(path, R_OK) == 0 && !starts_with(path, MON_ELF_MAGIC))
		return NULL;
	return was_entered(job, path) ? NULL : path;
}

/*
 * After "ld.so program" only the loader is seen, and the profile is under the
 * program's name.  Another loader's program has one only if built to count.
 */
static bool
hides_entered_program(
    struct job *job, const char *path, const struct profile *total)
{
	return loader_of(path, &job->memory) == path &&
	    (!has_other_loader(job, path) ||
		(total->mon.run[MON_FLAGS] & (MON_HOOKED | MON_TIMED)) != 0);
}

/* Adds the programs of which the runtime has left word; see format/run.h. */
static void
read_words(struct job *job, const char *kind, struct paths *paths)
{
	DIR *directory = opendir(job->profiles);
	const struct dirent *entry;
	struct mon_bytes word;

	while (directory != NULL && (entry = readdir(directory)) != NULL) {
		const char *path;

		if (strncmp(entry->d_name, kind, strlen(kind)) != 0 ||
		    !read_file(arena_printf(&job->memory, "%s/%s",
				   job->profiles, entry->d_name),
			MEBIBYTE, &word, NULL))
			continue;
		path = find_program((char *)word.data, &job->memory);
		add_path(paths, path != NULL ? path : (char *)word.data,
		    &job->memory);
		free(word.data);
	}
	if (directory != NULL)
		closedir(directory);
}

/* Had one of the others been built to count, it would have left a profile. */
static bool
may_have_calls(const struct job *job, const char *path)
{
	return why_privileged(path) != NULL ||
	    !(is_static(path) || has_other_loader(job, path));
}

void
mention_unentered(struct job *job, struct profile *total)
{
	struct paths missed = {0};
	size_t strayed;

	read_words(job, MON_STRAYED, &missed);
	strayed = missed.list.count;
	read_words(job, MON_NOT_PRELOADED, &job->seen);
	for (size_t i = 0; i < job->seen.list.count; i++) {
		const char *path =
		    unentered_path(job, job->seen.list.items[i], &job->memory);

		if (path != NULL && !hides_entered_program(job, path, total))
			add_path(&missed, path, &job->memory);
	}
	for (size_t i = 0; i < missed.list.count; i++) {
		const char *path = missed.list.items[i];
		const char *reason =
		    i < strayed ? STRAYED : why_not_entered(job, path);
		const char *line =
		    arena_printf(&job->memory, "%s%s is not in the report: %s",
			i < strayed ? "a run of " : "", path, reason);

		if (i < strayed)
			advise_once(job->advice,
			    "a run of %s is not in the report: " STRAYED, path);
		else
			advise_once(job->advice, "%s is not in the report: %s",
			    path, reason);
		if (i < strayed || may_have_calls(job, path))
			note_left_out(total, 1, line);
	}
	free_paths(&missed);
}
