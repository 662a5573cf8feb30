#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/os.h"

enum {
	OPEN_FLAGS = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY
};

static struct mon_os_file first_stderr;

/*
 * A new file stays open until it is mapped.  Otherwise a rival could take it
 * for a stale one, and make its own with the same name and inode number.
 */
static int just_created = -1;

static struct mon_os_file
identity(const struct stat *status)
{
	return (struct mon_os_file){status->st_dev, status->st_ino};
}

static bool
is_same(const struct stat *status, const struct mon_os_file *file)
{
	return status->st_dev == file->device && status->st_ino == file->inode;
}

/*
 * A write that fails may also raise a signal, which is blocked for now and
 * must not be left for the program.
 */
static void
withdraw_signal(const sigset_t *pending_before)
{
	const int error = errno, number = error == EPIPE ? SIGPIPE : SIGXFSZ;
	sigset_t set;
	int taken;

	if ((error != EPIPE && error != EFBIG) ||
	    sigismember(pending_before, number) || sigpending(&set) != 0 ||
	    !sigismember(&set, number))
		return;
	sigemptyset(&set);
	sigaddset(&set, number);
	sigwait(&set, &taken);
	errno = error;
}

static bool
write_all(int descriptor, const void *data, size_t size)
{
	sigset_t pending;

	sigpending(&pending);
	while (size > 0) {
		ssize_t written = write(descriptor, data, size);

		if (written < 0 && errno == EINTR)
			continue;
		if (written <= 0) {
			withdraw_signal(&pending);
			return false;
		}
		data = (const uint8_t *)data + written;
		size -= (size_t)written;
	}
	return true;
}

static bool
extend(int descriptor, uint64_t size)
{
	sigset_t pending;

	sigpending(&pending);
	if (ftruncate(descriptor, (off_t)size) == 0)
		return true;
	withdraw_signal(&pending);
	return false;
}

static int
create(const char *path)
{
	return open(path, O_RDWR | O_CREAT | O_EXCL | OPEN_FLAGS, 0666);
}

bool
mon_os_create(const char *path, struct mon_os_file *file)
{
	struct stat status = {0};

	if ((just_created = create(path)) < 0)
		return false;
	fstat(just_created, &status);
	*file = identity(&status);
	return true;
}

/* A failed MAP_FIXED may unmap what was there, so it is tried elsewhere. */
static void *
map_part(int descriptor, off_t offset, size_t size, struct mon_bytes contents)
{
	const int access = PROT_READ | PROT_WRITE;
	void *memory = mmap(NULL, size, access, MAP_SHARED, descriptor, offset);

	if (memory != MAP_FAILED && contents.data != NULL) {
		munmap(memory, size);
		if (lseek(descriptor, offset, SEEK_SET) != offset ||
		    !write_all(descriptor, contents.data, contents.size))
			return NULL;
		memory = mmap(contents.data, size, access,
		    MAP_SHARED | MAP_FIXED, descriptor, offset);
	}
	if (memory == MAP_FAILED)
		return NULL;
	/* Or the first fault reads ahead through megabytes of hole. */
	posix_madvise(memory, size, POSIX_MADV_RANDOM);
	return memory;
}

void *
mon_os_map_file(const char *path, const struct mon_os_file *file,
    uint64_t offset, size_t size, struct mon_bytes contents)
{
	const int descriptor =
	    just_created >= 0 ? just_created : open(path, O_RDWR | OPEN_FLAGS);
	struct stat status;
	void *memory = NULL;

	just_created = -1;
	if (descriptor < 0)
		return NULL;
	if (fstat(descriptor, &status) == 0 && is_same(&status, file) &&
	    extend(descriptor, offset + size))
		memory = map_part(descriptor, (off_t)offset, size, contents);
	close(descriptor);
	return memory;
}

/* A mapping outlives the name of its file. */
void
mon_os_let_go(struct mon_bytes contents, size_t size)
{
	(void)contents;
	(void)size;
}

void
mon_os_remove(const char *path, const struct mon_os_file *file)
{
	struct stat status;

	if (file == NULL ||
	    (lstat(path, &status) == 0 && is_same(&status, file)))
		unlink(path);
}

bool
mon_os_read(const char *path, struct mon_bytes bytes)
{
	int descriptor = open(path, O_RDONLY | OPEN_FLAGS);
	bool whole;

	if (descriptor < 0)
		return false;
	whole = read(descriptor, bytes.data, bytes.size) == (ssize_t)bytes.size;
	close(descriptor);
	return whole;
}

const char *
mon_os_replace(
    const char *path, const char *temporary, struct mon_bytes contents)
{
	int descriptor = create(temporary), error = 0;

	if (descriptor < 0 && errno == EEXIST && unlink(temporary) == 0)
		descriptor = create(temporary);
	if (descriptor < 0)
		return mon_unix_error_text(errno);
	if (!write_all(descriptor, contents.data, contents.size))
		error = errno;
	if (close(descriptor) != 0 && error == 0)
		error = errno;
	if (error == 0 && rename(temporary, path) != 0)
		error = errno;
	if (error == 0)
		return NULL;
	unlink(temporary);
	return mon_unix_error_text(error);
}

bool
mon_os_exists(const char *path)
{
	struct stat status;

	return lstat(path, &status) == 0;
}

bool
mon_os_is_absolute(const char *path)
{
	return path[0] == '/';
}

void
mon_os_directory(char path[MON_PATH_SIZE])
{
	if (getcwd(path, MON_PATH_SIZE) == NULL) {
		path[0] = '.';
		path[1] = '\0';
	}
}

void
mon_unix_note_stderr(void)
{
	struct stat status;

	if (fstat(STDERR_FILENO, &status) == 0)
		first_stderr = identity(&status);
}

/*
 * A program that closed descriptor 2 may have its data there now.  A terminal
 * or a file that is opened for appending is taken to be a log.
 */
void
mon_os_complain(const char *line, size_t size)
{
	struct stat status;

	if (fstat(STDERR_FILENO, &status) == 0 &&
	    (is_same(&status, &first_stderr) || isatty(STDERR_FILENO) ||
		(fcntl(STDERR_FILENO, F_GETFL) & O_APPEND) != 0))
		write_all(STDERR_FILENO, line, size);
}
