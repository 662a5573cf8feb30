/* The small things that Linux does in its own way. */
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/uio.h>

#include "os/linux/linux.h"

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif

/* libc's reserved names for what the program may have defined for itself. */
extern char **__environ; /* NOLINT(readability-redundant-declaration) */
extern char *__progname;
#ifdef __GLIBC__
unsigned long __getauxval(unsigned long type);
#define getauxval __getauxval
#endif

/* A copy, as a server writes its title there.  A file's name must hold more. */
static char program_name[200];
static bool began_filtered;
static pid_t first_pid;

void
mon_unix_prepare_system(void)
{
	mon_unix_share(&mon_data_begins,
	    (uintptr_t)&mon_data_ends - (uintptr_t)&mon_data_begins);
	if (__progname != NULL)
		strncpy(program_name, __progname, sizeof(program_name) - 1);
	began_filtered = mon_linux_is_filtered();
	first_pid = mon_sys_getpid();
	mon_linux_prepare_clock();
	mon_linux_note_stack_limit();
}

uintptr_t
mon_linux_auxiliary(unsigned long type)
{
	const int saved_errno = errno;
	const uintptr_t value = getauxval(type);

	errno = saved_errno;
	return value;
}

bool
mon_linux_is_filtered(void)
{
	return MON_CALL(prctl, PR_GET_SECCOMP) > 0;
}

bool
mon_linux_is_newly_filtered(void)
{
	return !began_filtered && mon_linux_is_filtered();
}

bool
mon_linux_is_first_process(void)
{
	return mon_fork_page.pid == first_pid;
}

/*
 * A hook may be called from an ifunc resolver, before libc is ready.  A dynamic
 * libc has not set environ by then; a static one gives no such sign.
 */
bool
mon_unix_is_usable_early(void)
{
	return MON_STATIC_CREATE == NULL && __environ != NULL;
}

const char *
mon_os_program_name(void)
{
	return program_name;
}

const char *
mon_os_setting(const char *name)
{
	return mon_linux_auxiliary(AT_SECURE) == 0 ? getenv(name) : NULL;
}

/* strerror may load a translation, with malloc. */
const char *
mon_unix_error_text(int error)
{
#if __GLIBC__ > 2 || __GLIBC_MINOR__ >= 32
	const char *text = strerrordesc_np(error);
#else
	const char *text = strerror(error);
#endif

	return text ? text : "Unknown error";
}

/* A futex wait reads the word, and returns at once whatever it finds. */
bool
mon_os_readable(uintptr_t address)
{
	static const struct mon_kernel_time no_time;
	const int unlikely_value = 0x6d6f6e3f;
	long result;

	mon_ask_valgrind(MON_VALGRIND_IGNORE_ERRORS, 1, 0);
	result = MON_CALL(futex, address - address % sizeof(int),
	    MON_FUTEX_WAIT | MON_FUTEX_PRIVATE, unlikely_value, &no_time);
	mon_ask_valgrind(MON_VALGRIND_IGNORE_ERRORS, UINTPTR_MAX, 0);
	return result == -EAGAIN || result == -ETIMEDOUT;
}

/* A filter may kill for a call that its program never makes. */
int
mon_os_copy(void *to, uintptr_t from, size_t size)
{
	const struct iovec here = {to, size}, there = {(void *)from, size};
	long thread, result;

	if (mon_linux_is_filtered())
		return -1;
	thread = MON_CALL(gettid);
	result = MON_CALL(process_vm_readv, thread, &here, 1, &there, 1, 0);
	return result >= 0 || result == -EFAULT ? result == (long)size : -1;
}

void
mon_unix_wait(int *word, int value)
{
	MON_CALL(futex, word, MON_FUTEX_WAIT | MON_FUTEX_PRIVATE, value, NULL);
}

void
mon_unix_wake(int *word)
{
	MON_CALL(futex, word, MON_FUTEX_WAKE | MON_FUTEX_PRIVATE, 1);
}

/* A kernel before 4.14 refuses, and only fork() is noticed then. */
void
mon_unix_wipe_on_fork(void *page, size_t size)
{
	MON_CALL(madvise, page, size, MADV_WIPEONFORK);
	mon_unix_share(page, size);
}

/*
 * helgrind and DRD know nothing of the runtime's lock.  If they did, it would
 * hide the program's races.  So they are told to pass over the runtime's
 * memory.
 */
void
mon_unix_share(const volatile void *memory, size_t size)
{
	mon_ask_valgrind(MON_VALGRIND_IGNORE_RACES, (uintptr_t)memory, size);
}

uintptr_t
mon_unix_vdso(void)
{
	return mon_linux_auxiliary(AT_SYSINFO_EHDR);
}

bool
mon_unix_is_vdso(const struct dl_phdr_info *info)
{
	const uintptr_t vdso = mon_unix_vdso();

	return vdso != 0 &&
	    (uintptr_t)info->dlpi_phdr - vdso < mon_os_page_size();
}
