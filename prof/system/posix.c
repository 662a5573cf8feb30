#define _GNU_SOURCE /* for flock(), which every Unix has */

#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>

#ifdef __linux__
#include <sys/auxv.h>
#endif

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "format/elf.h"
#include "system/system.h"

#ifndef __linux__
extern char **environ;
#endif

const char directory_separators[] = "/";
const char path_list_separator[] = ":";

static uint64_t
ns_of(struct timespec time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

uint64_t
modification_time(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? ns_of(status.st_mtim) : 0;
}

uint64_t
date_ns(void)
{
	struct timespec now = {0};

	clock_gettime(CLOCK_REALTIME, &now);
	return ns_of(now);
}

uint64_t
steady_ns(void)
{
	struct timespec now = {0};

	clock_gettime(CLOCK_MONOTONIC, &now);
	return ns_of(now);
}

void
pause_for(uint64_t ns)
{
	nanosleep(&(struct timespec){.tv_nsec = (long)ns}, NULL);
}

/* Only on Linux does a lock last for as long as its file is mapped. */
bool
runs_unlocked(uint64_t pid)
{
#ifdef __linux__
	(void)pid;
	return false;
#else
	return pid > 0 && pid <= INT32_MAX &&
	    (kill((pid_t)pid, 0) == 0 || errno == EPERM);
#endif
}

bool
is_in_use(const char *path)
{
	const int descriptor = open(path, O_RDONLY | O_NONBLOCK);
	const bool is_locked = descriptor >= 0 &&
	    flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;

	if (descriptor >= 0)
		close(descriptor);
	return is_locked;
}

bool
is_same_file(const char *one, const char *other)
{
	struct stat a, b;

	return stat(one, &a) == 0 && stat(other, &b) == 0 &&
	    a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

const char *
real_path(const char *path, struct arena *arena)
{
	char *real = realpath(path, NULL);

	if (real != NULL)
		path = arena_printf(arena, "%s", real);
	free(real);
	return path;
}

bool
seek_to(FILE *file, uint64_t offset)
{
	return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

bool
is_terminal(FILE *stream)
{
	return isatty(fileno(stream)) != 0;
}

FILE *
open_own_vdso(void)
{
#ifdef __linux__
	uint8_t *start = (uint8_t *)getauxval(AT_SYSINFO_EHDR);
	struct mon_elf elf;

	/* The table of sections comes last. */
	if (start != NULL &&
	    mon_elf_open(mon_elf_mapped, start, &elf) == MON_OK &&
	    elf.section_count > 0)
		return fmemopen(start,
		    (size_t)(elf.sections.data - start) + elf.sections.size,
		    "r");
#endif
	return NULL;
}

void
set_binary(FILE *stream)
{
	(void)stream;
}

static mode_t
mode_for(const char *path)
{
	struct stat status;
	mode_t mask = umask(0);

	umask(mask);
	return stat(path, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask;
}

static bool
write_and_close(int descriptor, mode_t mode, struct mon_bytes contents)
{
	bool written = fchmod(descriptor, mode) == 0;

	while (written && contents.size > 0) {
		ssize_t size = write(descriptor, contents.data, contents.size);

		written = size > 0;
		if (written) {
			contents.data += size;
			contents.size -= (size_t)size;
		}
	}
	written = written && fsync(descriptor) == 0;
	return close(descriptor) == 0 && written;
}

bool
replace_file(const char *path, struct mon_bytes contents)
{
	struct arena memory = {0};
	char *draft = path_beside(&memory, path, ".prof.XXXXXX");
	int descriptor = mkstemp(draft);
	bool replaced;
	int error;

	/* A limit on file size is to be an error, not a death. */
	signal(SIGXFSZ, SIG_IGN);
	replaced = descriptor >= 0 &&
	    write_and_close(descriptor, mode_for(path), contents) &&
	    rename(draft, path) == 0;
	error = errno;
	if (!replaced && descriptor >= 0)
		unlink(draft);
	arena_free(&memory);
	errno = error;
	return replaced;
}

bool
is_directory(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool
is_writable(const char *path)
{
	return access(path, W_OK) == 0;
}

FILE *
open_temporary(void)
{
	return tmpfile();
}

const char *
temporary_directory(void)
{
	const char *directory = getenv("TMPDIR");

	return directory != NULL && *directory != '\0' ? directory : "/tmp";
}

/* In a directory of its own, as a tool may remove the file and make another. */
const char *
make_private_path(struct arena *arena)
{
	char *directory =
	    arena_printf(arena, "%s/prof.XXXXXX", temporary_directory());

	if (mkdtemp(directory) == NULL)
		return NULL;
	return arena_printf(arena, "%s/file", real_path(directory, arena));
}

void
remove_private_path(const char *path)
{
	struct arena memory = {0};

	unlink(path);
	rmdir(path_beside(&memory, path, ""));
	arena_free(&memory);
}

bool
run_tool(const char *const *arguments, FILE *input, FILE *output)
{
	posix_spawn_file_actions_t actions;
	pid_t child;
	int status = -1;

	if (input != NULL && (fflush(input) != 0 || !seek_to(input, 0)))
		return false;
	if (posix_spawn_file_actions_init(&actions) != 0)
		return false;
	if ((input == NULL ||
		posix_spawn_file_actions_adddup2(
		    &actions, fileno(input), STDIN_FILENO) == 0) &&
	    posix_spawn_file_actions_addopen(
		&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
	    posix_spawn_file_actions_adddup2(&actions,
		output != NULL ? fileno(output) : STDERR_FILENO,
		STDOUT_FILENO) == 0 &&
	    posix_spawnp(&child, arguments[0], &actions, NULL,
		(char *const *)arguments, environ) == 0)
		waitpid(child, &status, 0);
	posix_spawn_file_actions_destroy(&actions);
	if (output != NULL)
		rewind(output);
	return status == 0;
}
