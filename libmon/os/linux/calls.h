/*
 * System calls that do not go through libc.  ISO C lets a program have its own
 * write, read or close, and libc's are cancellation points.
 */
#ifndef MON_CALLS_H
#define MON_CALLS_H

#include <signal.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/utsname.h>
#include <time.h>

#include "kernel.h"

/* MON_CALL(name, argument ...) returns -errno if it fails, and sets nothing. */
#define MON_CALL(...) MON_CALL_PADDED(SYS_##__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define MON_CALL_PADDED(number, a, b, c, d, e, f, ...)                      \
	mon_kernel_call(number, (long)(a), (long)(b), (long)(c), (long)(d), \
	    (long)(e), (long)(f))

/* 32-bit musl has other names for the calls that take this structure. */
struct mon_kernel_time {
	long seconds, nanoseconds;
};

#ifndef SYS_clock_gettime
#define SYS_clock_gettime SYS_clock_gettime32
#define SYS_clock_getres SYS_clock_getres_time32
#define SYS_timer_settime SYS_timer_settime32
#endif

/* These are as POSIX has them. */
#define MON_SYS(name) mon_sys_##name

int mon_sys_open(const char *path, int flags, mode_t mode);
int mon_sys_close(int descriptor);
ssize_t mon_sys_read(int descriptor, void *data, size_t size);
ssize_t mon_sys_write(int descriptor, const void *data, size_t size);
ssize_t mon_sys_pread(int descriptor, void *data, size_t size, off_t offset);
ssize_t mon_sys_pwrite(
    int descriptor, const void *data, size_t size, off_t offset);
int mon_sys_ftruncate(int descriptor, off_t size);
int mon_sys_flock(int descriptor, int operation);
int mon_sys_fcntl(int descriptor, int command, intptr_t argument);
int mon_sys_isatty(int descriptor);

/* Only the device, inode, mode, links, owner, sizes and mtim are set. */
int mon_sys_fstat(int descriptor, struct stat *status);
int mon_sys_lstat(const char *path, struct stat *status);
int mon_sys_stat(const char *path, struct stat *status);

int mon_sys_link(const char *path, const char *new_path);
int mon_sys_unlink(const char *path);
char *mon_sys_getcwd(char *path, size_t size);

void *mon_sys_mmap(void *place, size_t size, int access, int flags,
    int descriptor, off_t offset);
int mon_sys_munmap(void *memory, size_t size);
int mon_sys_madvise(void *memory, size_t size, int advice);
int mon_sys_getpagesize(void);
/* The increment must be 0. */
void *mon_sys_sbrk(intptr_t increment);

pid_t mon_sys_getpid(void);
int mon_sys_uname(struct utsname *names);
int mon_sys_kill(pid_t pid, int number);
int mon_sys_waitid(int type, id_t id, siginfo_t *info, int options);

int mon_sys_clock_gettime(clockid_t clock, struct timespec *now);
/* The time that is left is not reported. */
int mon_sys_nanosleep(const struct timespec *length, struct timespec *left);

int mon_sys_sigaltstack(const stack_t *stack, stack_t *old);
int mon_sys_sigemptyset(sigset_t *set);
int mon_sys_sigaddset(sigset_t *set, int number);
int mon_sys_sigismember(const sigset_t *set, int number);
int mon_sys_sigpending(sigset_t *set);
int mon_sys_sigwait(const sigset_t *set, int *number);

#endif
