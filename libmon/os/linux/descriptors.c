/*
 * Keeps the runtime's descriptors out of the program's way.  open() always
 * takes the lowest free number, which another thread may have just closed in
 * order to open it again.  So files are opened by a short-lived thread that has
 * a table of its own.  libc does not know of that thread, which uses the
 * thread-local storage of the one that waits for it.
 */
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>

#include "os/linux/linux.h"

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

enum {
	CLOSE_AND_UNSHARE = 2,
	REMEMBERED = 32,
	/* A directory's own two links, and one for the caller's folder. */
	LINKS_OF_ONE_THREAD = 3,
	/* Sandboxes may accept only the flags that libc uses. */
	THREAD_FLAGS = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND |
	    CLONE_THREAD | CLONE_SYSVSEM | CLONE_CHILD_CLEARTID
};

/* Since glibc 2.32. */
extern char __libc_single_threaded __attribute__((weak));

static void (*job)(void *);
static void *job_argument;
static MON_THREAD_LOCAL bool is_working;

/* The last few, since /proc may still list one that has done its work. */
static uint64_t workers[REMEMBERED];
static size_t worker_count;

bool
mon_linux_is_worker(uint64_t thread)
{
	for (size_t i = 0; i < REMEMBERED; i++)
		if (workers[i] == thread)
			return true;
	return false;
}

bool
mon_linux_is_only_thread(void)
{
	struct stat threads;

	return (&__libc_single_threaded != NULL && __libc_single_threaded) ||
	    (mon_sys_stat("/proc/self/task", &threads) == 0 &&
		threads.st_nlink == LINKS_OF_ONE_THREAD);
}

/* Before Linux 5.9 the table can only be copied, with all that is in it. */
static void
do_job(void)
{
	if (MON_CALL(close_range, 0, ~0U, CLOSE_AND_UNSHARE) != 0)
		MON_CALL(unshare, CLONE_FILES);
	workers[worker_count++ % REMEMBERED] = mon_os_thread_id();
	job(job_argument);
	for (;;)
		MON_CALL(exit, 0);
}

static bool
do_job_in_thread(void)
{
	static char *stack;
	static int is_alive;
	mon_mask mask;
	long thread;

	if (stack == NULL &&
	    (stack = mon_linux_new_stack(MON_STACK_SIZE)) == NULL)
		return false;
	is_alive = 1;
	mon_change_mask(SIG_SETMASK, UINT64_MAX, &mask);
	thread = mon_kernel_clone(
	    THREAD_FLAGS, stack + MON_STACK_SIZE, &is_alive, do_job);
	while (thread > 0 && __atomic_load_n(&is_alive, __ATOMIC_ACQUIRE))
		MON_CALL(futex, &is_alive, MON_FUTEX_WAIT, 1, NULL);
	mon_change_mask(SIG_SETMASK, mask, NULL);
	return thread > 0;
}

/*
 * valgrind has one table of its own for all threads.  qemu, which refuses to
 * speak of seccomp, dies if the child of a threaded process starts a thread.
 * And a program that has locked itself in with seccomp may be killed for that.
 */
static bool
may_start_thread(void)
{
	return !mon_is_under_valgrind() &&
	    MON_CALL(prctl, PR_GET_SECCOMP) != -EINVAL &&
	    !mon_linux_is_newly_filtered();
}

void
mon_unix_with_descriptors(void (*work)(void *), void *argument)
{
	if (is_working) {
		work(argument);
		return;
	}
	is_working = true;
	job = work;
	job_argument = argument;
	if (mon_linux_is_only_thread() || !may_start_thread() ||
	    !do_job_in_thread())
		work(argument);
	is_working = false;
}

/* opendir would call malloc. */
bool
mon_unix_list_directory(const char *path,
    void (*found)(const char *name, void *argument), void *argument)
{
	struct entry {
		uint64_t inode, offset;
		uint16_t size;
		uint8_t type;
		char name[];
	};
	const int directory =
	    mon_sys_open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
	uint64_t entries[512];
	long size;

	if (directory < 0)
		return false;
	while ((size = MON_CALL(
		    getdents64, directory, entries, sizeof(entries))) > 0)
		for (long at = 0; at < size;) {
			const struct entry *entry =
			    (void *)((char *)entries + at);

			found(entry->name, argument);
			at += entry->size;
		}
	mon_sys_close(directory);
	return size == 0;
}
