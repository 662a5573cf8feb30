/* The small things that Linux does in its own way. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/linux/linux.h"
#include "recording.h"

/* Only a static libc has the first; only glibc has the second. */
extern mon_function __pthread_create __attribute__((weak));
extern char __libc_single_threaded __attribute__((weak));

int __cxa_atexit(void (*function)(void *), void *argument, void *owner);

static char program_path[MON_PATH_SIZE];

void
mon_unix_prepare_system(void)
{
	if (readlink("/proc/self/exe", program_path, MON_PATH_SIZE - 1) < 0)
		program_path[0] = '\0';
	mon_linux_prepare_signals();
}

/* An ifunc resolver runs before a dynamic libc has set environ. */
bool
mon_unix_is_usable_early(void)
{
	return __pthread_create == NULL && environ != NULL;
}

const char *
mon_unix_program_path(void)
{
	return program_path[0] != '\0' ? program_path : mon_os_program_name();
}

const char *
mon_os_program_name(void)
{
	return program_invocation_short_name ? program_invocation_short_name :
					       "";
}

const char *
mon_os_setting(const char *name)
{
	return secure_getenv(name);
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

/* The kernel reads the mask before it finds that -1 is no way to set one. */
bool
mon_os_readable(uintptr_t address)
{
	const int saved_errno = errno;
	bool readable = address != 0 &&
	    syscall(
		SYS_rt_sigprocmask, -1, address, NULL, MON_KERNEL_MASK_SIZE) &&
	    errno == EINVAL;

	errno = saved_errno;
	return readable;
}

void
mon_unix_wipe_on_fork(void *page, size_t size)
{
	madvise(page, size, MADV_WIPEONFORK);
}

bool
mon_unix_is_vdso(const struct dl_phdr_info *info)
{
	const int saved_errno = errno;
	uintptr_t vdso = getauxval(AT_SYSINFO_EHDR);

	errno = saved_errno;
	return vdso != 0 &&
	    (uintptr_t)info->dlpi_phdr - vdso < mon_os_page_size();
}

uint64_t
mon_os_thread_id(void)
{
	return (uint64_t)syscall(SYS_gettid);
}

void
mon_os_thread_name(char name[MON_LIVE_NAME_SIZE])
{
	prctl(PR_GET_NAME, name);
}

/* opendir would call malloc. */
void
mon_os_list_threads(void (*found)(uint64_t id))
{
	static struct dirent entries[8];
	int directory;
	long size;

	if (&__libc_single_threaded != NULL && __libc_single_threaded)
		return;
	directory = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (directory < 0)
		return;
	while ((size = syscall(
		    SYS_getdents64, directory, entries, sizeof(entries))) > 0)
		for (long at = 0; at < size;) {
			const struct dirent *entry =
			    (void *)((char *)entries + at);

			if (entry->d_name[0] != '.')
				found(strtoul(entry->d_name, NULL, 10));
			at += entry->d_reclen;
		}
	close(directory);
}

static void
exit_in_order(void *unused)
{
	(void)unused;
	mon_exit(true);
}

/* glibc runs a handler that a destructor adds after every library's. */
void
mon_unix_exit_last(void)
{
#ifdef __GLIBC__
	if (__cxa_atexit(exit_in_order, NULL, NULL) == 0)
		return;
#endif
	exit_in_order(NULL);
}

void
mon_unix_exit_now(int status)
{
	for (;;)
		syscall(SYS_exit_group, status);
}
