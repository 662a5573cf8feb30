#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/os.h"

/* Elsewhere a flock ends with its descriptor, although the file is mapped. */
#ifdef __linux__
#define MAPPING_HOLDS_LOCK true
#else
#define MAPPING_HOLDS_LOCK false
#endif

enum {
	OPEN_FLAGS = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY,
	BLOCK_SIZE = 4096,
	/* Others hold a new file's lock only while they look at it. */
	LOCK_TRIES = 500,
	LOCK_WAIT_NS = 1000000
};

static struct mon_os_file first_stderr;
static int just_created = -1; /* it has the lock, until the file is mapped */
static int last_error;

void
mon_os_with_files(void (*work)(void *), void *argument)
{
	mon_unix_with_descriptors(work, argument);
}

static enum mon_os_outcome
failed(void)
{
	last_error = errno;
	return errno == EEXIST ? MON_OS_NAME_TAKEN : MON_OS_FAILED;
}

static bool
is_denial(int error)
{
	return error == EACCES || error == EPERM || error == EROFS;
}

struct mon_os_failure
mon_os_failure(void)
{
	return (struct mon_os_failure){.text = mon_unix_error_text(last_error),
	    .is_denial = is_denial(last_error),
	    .is_absence = last_error == ENOENT};
}

static struct mon_os_file
identity(int descriptor)
{
	struct stat status = {0};

	MON_SYS(fstat)(descriptor, &status);
	return (struct mon_os_file){status.st_dev, status.st_ino, 0};
}

static bool
is_same(struct mon_os_file a, struct mon_os_file b)
{
	return a.device == b.device && a.inode == b.inode;
}

static bool
names(const char *path, struct mon_os_file file)
{
	struct stat status;

	return MON_SYS(lstat)(path, &status) == 0 &&
	    is_same(
		(struct mon_os_file){status.st_dev, status.st_ino, 0}, file);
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
	    MON_SYS(sigismember)(pending_before, number) ||
	    MON_SYS(sigpending)(&set) != 0 ||
	    !MON_SYS(sigismember)(&set, number))
		return;
	MON_SYS(sigemptyset)(&set);
	MON_SYS(sigaddset)(&set, number);
	MON_SYS(sigwait)(&set, &taken);
	errno = error;
}

/* With -1 for the offset, at the descriptor's own. */
static bool
write_all(int descriptor, const uint8_t *data, size_t size, off_t offset)
{
	sigset_t pending;

	MON_SYS(sigpending)(&pending);
	for (size_t done = 0; done < size;) {
		const ssize_t written = offset < 0 ?
		    MON_SYS(write)(descriptor, data + done, size - done) :
		    MON_SYS(pwrite)(descriptor, data + done, size - done,
			offset + (off_t)done);

		if (written < 0 && errno == EINTR)
			continue;
		if (written <= 0) {
			withdraw_signal(&pending);
			return false;
		}
		done += (size_t)written;
	}
	return true;
}

static bool
extend(int descriptor, uint64_t size)
{
	sigset_t pending;

	MON_SYS(sigpending)(&pending);
	if (MON_SYS(ftruncate)(descriptor, (off_t)size) == 0)
		return true;
	withdraw_signal(&pending);
	return false;
}

static int
open_old(const char *path, int access)
{
	return MON_SYS(open)(path, access | OPEN_FLAGS, 0);
}

static int
open_new(const char *path, mode_t mode)
{
	return MON_SYS(open)(
	    path, O_RDWR | O_CREAT | O_EXCL | OPEN_FLAGS, mode);
}

/* 0 if it has the lock now, or else the error. */
static int
try_lock(int descriptor, int kind)
{
	return MON_SYS(flock)(descriptor, kind | LOCK_NB) == 0 ? 0 : errno;
}

/* A daemon has no umask, and the file is its memory. */
enum mon_os_outcome
mon_os_create(const char *path, struct mon_os_file *file)
{
	const int descriptor = open_new(path, 0644);

	if (descriptor < 0)
		return failed();
	*file = identity(descriptor);
	for (int tries = 1;
	     try_lock(descriptor, LOCK_EX) == EWOULDBLOCK && tries < LOCK_TRIES;
	     tries++)
		mon_os_sleep(LOCK_WAIT_NS);
	/* Before it was locked, another process may have removed it as stale.
	 */
	if (!names(path, *file)) {
		MON_SYS(close)(descriptor);
		return MON_OS_NAME_TAKEN;
	}
	for (uint64_t room;
	     (room = mon_unix_more_room(descriptor, file->room)) > file->room &&
	     extend(descriptor, room);)
		file->room = room;
	just_created = descriptor;
	return MON_OS_DONE;
}

/*
 * If MAP_FIXED fails, it may still have unmapped the old memory.  So first
 * check that the file can be mapped at some other address.
 */
static void *
map_part(int descriptor, off_t offset, size_t size, struct mon_bytes contents)
{
	const int access = PROT_READ | PROT_WRITE;
	void *memory =
	    MON_SYS(mmap)(NULL, size, access, MAP_SHARED, descriptor, offset);

	if (memory != MAP_FAILED && contents.data != NULL) {
		MON_SYS(munmap)(memory, size);
		if (!write_all(
			descriptor, contents.data, contents.size, offset))
			return NULL;
		memory = MON_SYS(mmap)(contents.data, size, access,
		    MAP_SHARED | MAP_FIXED, descriptor, offset);
	}
	if (memory == MAP_FAILED)
		return NULL;
	/*
	 * Without this, the first page fault would read ahead through megabytes
	 * of the empty file.
	 */
	MON_SYS(madvise)(memory, size, MADV_RANDOM);
	return memory;
}

void *
mon_os_map_file(const char *path, const struct mon_os_file *file,
    uint64_t offset, size_t size, struct mon_bytes contents)
{
	const int descriptor =
	    just_created >= 0 ? just_created : open_old(path, O_RDWR);
	void *memory = NULL;

	just_created = -1;
	if (descriptor < 0)
		return NULL;
	if (is_same(identity(descriptor), *file) &&
	    (offset + size <= file->room || extend(descriptor, offset + size)))
		memory = map_part(descriptor, (off_t)offset, size, contents);
	MON_SYS(close)(descriptor);
	return memory;
}

enum mon_os_use
mon_os_probe(const char *path, struct mon_bytes start)
{
	const int descriptor = open_old(path, O_RDONLY);
	bool is_read;
	int error;

	memset(start.data, 0, start.size);
	if (descriptor < 0)
		return MON_OS_UNREADABLE;
	error = try_lock(descriptor, LOCK_SH);
	is_read = MON_SYS(pread)(descriptor, start.data, start.size, 0) >= 0;
	MON_SYS(close)(descriptor);
	if (!is_read)
		return MON_OS_UNREADABLE;
	if (error == EWOULDBLOCK)
		return MON_OS_IN_USE;
	return error == 0 && MAPPING_HOLDS_LOCK ? MON_OS_UNUSED :
						  MON_OS_USE_UNKNOWN;
}

/* NFS gives an exclusive lock only to a writer. */
void
mon_os_remove_unused(const char *path)
{
	int descriptor = open_old(path, O_RDWR);

	if (descriptor < 0 && (descriptor = open_old(path, O_RDONLY)) < 0)
		return;
	if (try_lock(descriptor, LOCK_EX) != EWOULDBLOCK &&
	    names(path, identity(descriptor)))
		MON_SYS(unlink)(path);
	MON_SYS(close)(descriptor);
}

/* A mapping outlives the name of its file. */
void
mon_os_let_go(struct mon_bytes contents, size_t size)
{
	(void)contents;
	(void)size;
}

bool
mon_os_remove(const char *path, const struct mon_os_file *file)
{
	errno = 0;
	if (file == NULL || names(path, *file))
		MON_SYS(unlink)(path);
	return !is_denial(errno);
}

/* Passes over the blocks that are all zeros, or over those that are not. */
static size_t
skip_blocks(struct mon_bytes bytes, size_t at, bool of_zeros)
{
	while (at < bytes.size) {
		const uint8_t *block = bytes.data + at;
		const size_t size =
		    bytes.size - at < BLOCK_SIZE ? bytes.size - at : BLOCK_SIZE;

		if ((block[0] == 0 &&
			memcmp(block, block + 1, size - 1) == 0) != of_zeros)
			break;
		at += size;
	}
	return at;
}

static bool
write_sparsely(int descriptor, struct mon_bytes contents)
{
	size_t from, to = 0;

	while ((from = skip_blocks(contents, to, true)) < contents.size) {
		to = skip_blocks(contents, from, false);
		if (!write_all(descriptor, contents.data + from, to - from,
			(off_t)from))
			return false;
	}
	return to == contents.size || extend(descriptor, contents.size);
}

enum mon_os_outcome
mon_os_write(const char *path, struct mon_bytes contents)
{
	const int descriptor = open_new(path, 0666);
	enum mon_os_outcome outcome = MON_OS_DONE;

	if (descriptor < 0)
		return failed();
	if (!write_sparsely(descriptor, contents))
		outcome = failed();
	if (MON_SYS(close)(descriptor) != 0 && outcome == MON_OS_DONE)
		outcome = failed();
	if (outcome != MON_OS_DONE)
		MON_SYS(unlink)(path);
	return outcome;
}

struct mon_bytes
mon_os_view(const char *path)
{
	const int descriptor = open_old(path, O_RDONLY);
	struct stat status = {0};
	void *data = MAP_FAILED;

	if (descriptor < 0)
		return (struct mon_bytes){0};
	if (MON_SYS(fstat)(descriptor, &status) == 0 &&
	    S_ISREG(status.st_mode) && status.st_size <= PTRDIFF_MAX)
		data = MON_SYS(mmap)(NULL, (size_t)status.st_size, PROT_READ,
		    MAP_PRIVATE, descriptor, 0);
	MON_SYS(close)(descriptor);
	if (data == MAP_FAILED)
		return (struct mon_bytes){0};
	MON_SYS(madvise)(data, (size_t)status.st_size, MADV_RANDOM);
	return (struct mon_bytes){data, (size_t)status.st_size};
}

void
mon_os_close_view(struct mon_bytes view)
{
	if (view.data != NULL)
		MON_SYS(munmap)(view.data, view.size);
}

void
mon_os_list_directory(const char *path,
    void (*found)(const char *name, void *argument), void *argument)
{
	mon_unix_list_directory(path, found, argument);
}

/* Where there are no hard links, the name may be taken after the check. */
enum mon_os_outcome
mon_os_move(const char *from, const char *to, bool replace)
{
	if (!replace) {
		if (MON_SYS(link)(from, to) == 0) {
			MON_SYS(unlink)(from);
			return MON_OS_DONE;
		}
		if (errno == EEXIST || mon_os_kind_of(to) != MON_OS_ABSENT) {
			errno = EEXIST;
			return failed();
		}
	}
	if (rename(from, to) == 0)
		return MON_OS_DONE;
	failed();
	return MON_OS_FAILED;
}

enum mon_os_kind
mon_os_kind_of(const char *path)
{
	struct stat status;

	if (MON_SYS(lstat)(path, &status) != 0)
		return MON_OS_ABSENT;
	return S_ISREG(status.st_mode) ? MON_OS_PLAIN_FILE : MON_OS_OTHER;
}

bool
mon_os_is_absolute(const char *path)
{
	return path[0] == '/';
}

void
mon_os_directory(char path[MON_PATH_SIZE])
{
	if (MON_SYS(getcwd)(path, MON_PATH_SIZE) == NULL) {
		path[0] = '.';
		path[1] = '\0';
	}
}

void
mon_unix_note_stderr(void)
{
	first_stderr = identity(STDERR_FILENO);
}

/*
 * A program that closed descriptor 2 may have its data there now.  A terminal
 * or a file that is opened for appending is taken to be a log.
 */
void
mon_os_complain(const char *line, size_t size)
{
	const int flags = MON_SYS(fcntl)(STDERR_FILENO, F_GETFL, 0);

	if (flags != -1 &&
	    ((flags & O_APPEND) != 0 || MON_SYS(isatty)(STDERR_FILENO) ||
		is_same(identity(STDERR_FILENO), first_stderr)))
		write_all(STDERR_FILENO, (const uint8_t *)line, size, -1);
}
