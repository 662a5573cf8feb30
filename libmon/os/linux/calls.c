#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "os/linux/linux.h"

#define CHECKED(...) mon_linux_checked(MON_CALL(__VA_ARGS__))

/* A 32-bit CPU takes an offset as two words, and has other calls for it. */
#ifdef SYS_mmap2
#ifdef MON_KERNEL_ALIGNS_PAIRS
#define OFFSET(offset) 0, (offset), (offset) >> 32
#else
#define OFFSET(offset) (offset), (offset) >> 32
#endif

struct kernel_status {
	uint64_t st_dev;
	uint32_t padding[2], st_mode, st_nlink, st_uid, st_gid;
	uint64_t st_rdev;
	uint32_t more_padding;
	int64_t st_size;
	uint32_t st_blksize;
	uint64_t st_blocks;
	struct {
		long tv_sec, tv_nsec;
	} st_atim, st_mtim, st_ctim;
	uint64_t st_ino;
};

#define SYS_ftruncate_large SYS_ftruncate64
#define SYS_fstat_large SYS_fstat64
#define SYS_fstatat_large SYS_fstatat64
#else
#define OFFSET(offset) (offset)
#define kernel_status stat
#define SYS_ftruncate_large SYS_ftruncate
#define SYS_fstat_large SYS_fstat
#define SYS_fstatat_large SYS_newfstatat
#endif

enum {
	MMAP2_UNIT = 4096,
	TERMIOS_WORDS = 16
};

int
mon_sys_open(const char *path, int flags, mode_t mode)
{
	return (int)CHECKED(openat, AT_FDCWD, path, flags | O_LARGEFILE, mode);
}

int
mon_sys_close(int descriptor)
{
	return (int)CHECKED(close, descriptor);
}

ssize_t
mon_sys_read(int descriptor, void *data, size_t size)
{
	return CHECKED(read, descriptor, data, size);
}

ssize_t
mon_sys_write(int descriptor, const void *data, size_t size)
{
	return CHECKED(write, descriptor, data, size);
}

ssize_t
mon_sys_pread(int descriptor, void *data, size_t size, off_t offset)
{
	return CHECKED(pread64, descriptor, data, size, OFFSET(offset));
}

ssize_t
mon_sys_pwrite(int descriptor, const void *data, size_t size, off_t offset)
{
	return CHECKED(pwrite64, descriptor, data, size, OFFSET(offset));
}

int
mon_sys_ftruncate(int descriptor, off_t size)
{
	return (int)CHECKED(ftruncate_large, descriptor, OFFSET(size));
}

int
mon_sys_flock(int descriptor, int operation)
{
	return (int)CHECKED(flock, descriptor, operation);
}

int
mon_sys_fcntl(int descriptor, int command, intptr_t argument)
{
	return (int)CHECKED(fcntl, descriptor, command, argument);
}

int
mon_sys_isatty(int descriptor)
{
	uint32_t settings[TERMIOS_WORDS];

	return CHECKED(ioctl, descriptor, TCGETS, settings) == 0;
}

static int
get_status(int descriptor, const char *path, int flags, struct stat *status)
{
	struct kernel_status found = {0};

	if ((path == NULL ? CHECKED(fstat_large, descriptor, &found) :
			    CHECKED(fstatat_large, descriptor, path, &found,
				flags)) != 0)
		return -1;
	*status = (struct stat){.st_dev = found.st_dev,
	    .st_ino = found.st_ino,
	    .st_mode = found.st_mode,
	    .st_nlink = found.st_nlink,
	    .st_uid = found.st_uid,
	    .st_size = found.st_size,
	    .st_blocks = (blkcnt_t)found.st_blocks};
	status->st_mtim.tv_sec = found.st_mtim.tv_sec;
	status->st_mtim.tv_nsec = found.st_mtim.tv_nsec;
	return 0;
}

int
mon_sys_fstat(int descriptor, struct stat *status)
{
	return get_status(descriptor, NULL, 0, status);
}

int
mon_sys_lstat(const char *path, struct stat *status)
{
	return get_status(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, status);
}

int
mon_sys_stat(const char *path, struct stat *status)
{
	return get_status(AT_FDCWD, path, 0, status);
}

int
mon_sys_link(const char *path, const char *new_path)
{
	return (int)CHECKED(linkat, AT_FDCWD, path, AT_FDCWD, new_path, 0);
}

int
mon_sys_unlink(const char *path)
{
	return (int)CHECKED(unlinkat, AT_FDCWD, path, 0);
}

/* Outside the process's root, the kernel's answer is no path. */
char *
mon_sys_getcwd(char *path, size_t size)
{
	return CHECKED(getcwd, path, size) > 0 && path[0] == '/' ? path : NULL;
}

void *
mon_sys_mmap(void *place, size_t size, int access, int flags, int descriptor,
    off_t offset)
{
#ifdef SYS_mmap2
	void *memory = (void *)CHECKED(
	    mmap2, place, size, access, flags, descriptor, offset / MMAP2_UNIT);
#else
	void *memory = (void *)CHECKED(
	    mmap, place, size, access, flags, descriptor, offset);
#endif

	if (memory != MAP_FAILED)
		mon_unix_share(memory, size);
	return memory;
}

int
mon_sys_munmap(void *memory, size_t size)
{
	return (int)CHECKED(munmap, memory, size);
}

int
mon_sys_madvise(void *memory, size_t size, int advice)
{
	return (int)CHECKED(madvise, memory, size, advice);
}

int
mon_sys_getpagesize(void)
{
	return (int)mon_linux_auxiliary(AT_PAGESZ);
}

void *
mon_sys_sbrk(intptr_t increment)
{
	(void)increment;
	return (void *)MON_CALL(brk, 0);
}

pid_t
mon_sys_getpid(void)
{
	return (pid_t)MON_CALL(getpid);
}

int
mon_sys_uname(struct utsname *names)
{
	return (int)CHECKED(uname, names);
}

int
mon_sys_kill(pid_t pid, int number)
{
	return (int)CHECKED(kill, pid, number);
}

int
mon_sys_waitid(int type, id_t id, siginfo_t *info, int options)
{
	return (int)CHECKED(waitid, type, id, info, options, NULL);
}

int
mon_sys_nanosleep(const struct timespec *length, struct timespec *left)
{
	const struct mon_kernel_time time = {
	    (long)length->tv_sec, length->tv_nsec};

	(void)left;
	return (int)CHECKED(nanosleep, &time, NULL);
}

int
mon_sys_sigaltstack(const stack_t *stack, stack_t *old)
{
	return (int)CHECKED(sigaltstack, stack, old);
}

int
mon_sys_sigemptyset(sigset_t *set)
{
	memset(set, 0, sizeof(*set));
	return 0;
}

int
mon_sys_sigaddset(sigset_t *set, int number)
{
	mon_put_mask(set, mon_mask_of(set) | MON_BIT(number));
	return 0;
}

int
mon_sys_sigismember(const sigset_t *set, int number)
{
	return (mon_mask_of(set) & MON_BIT(number)) != 0;
}

int
mon_sys_sigpending(sigset_t *set)
{
	return (int)CHECKED(rt_sigpending, set, sizeof(mon_mask));
}

int
mon_sys_sigwait(const sigset_t *set, int *number)
{
	*number =
	    (int)CHECKED(rt_sigtimedwait, set, NULL, NULL, sizeof(mon_mask));
	return *number < 0 ? errno : 0;
}
