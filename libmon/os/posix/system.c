/* What POSIX has no way to do is left undone here, or done roughly. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if defined(__FreeBSD__) || defined(__NetBSD__)
#include <sys/sysctl.h>
#endif

#include "os/posix/posix.h"

static char program_path[MON_PATH_SIZE];

/* The BSDs seldom have /proc mounted. */
static bool
ask_kernel_for_path(void)
{
#if defined(__FreeBSD__) || defined(__NetBSD__)
#ifdef __FreeBSD__
	const int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PATHNAME, -1};
#else
	const int name[] = {CTL_KERN, KERN_PROC_ARGS, -1, KERN_PROC_PATHNAME};
#endif
	size_t size = MON_PATH_SIZE - 1;

	return sysctl(name, 4, program_path, &size, NULL, 0) == 0 && size > 1;
#else
	return false;
#endif
}

void
mon_unix_prepare_system(void)
{
	static const char *const links[] = {
	    "/proc/self/path/a.out", "/proc/curproc/file", "/proc/self/exe"};
	Dl_info self;

	if (ask_kernel_for_path())
		return;
	for (size_t i = 0; i < sizeof(links) / sizeof(links[0]); i++)
		if (readlink(links[i], program_path, MON_PATH_SIZE - 1) > 0)
			return;
	if (dladdr(program_path, &self) != 0 && self.dli_fname != NULL)
		memcpy(program_path, self.dli_fname,
		    strnlen(self.dli_fname, MON_PATH_SIZE - 1));
	if (program_path[0] == '\0')
		memcpy(program_path, "a.out", sizeof("a.out"));
}

bool
mon_unix_is_usable_early(void)
{
	return false;
}

const char *
mon_unix_program_path(uintptr_t code)
{
	(void)code;
	return program_path;
}

const char *
mon_os_program_name(void)
{
	const char *slash = strrchr(program_path, '/');

	return slash != NULL ? slash + 1 : program_path;
}

const char *
mon_os_setting(const char *name)
{
	return getuid() == geteuid() && getgid() == getegid() ? getenv(name) :
								NULL;
}

const char *
mon_unix_error_text(int error)
{
	return strerror(error);
}

/*
 * The kernel reads the page as a path, and stops within it: no path is longer.
 * With no directory to start from, it then seldom looks anything up.
 */
bool
mon_os_readable(uintptr_t address)
{
	const int saved_errno = errno;
	const char *page = (const char *)(address & ~(mon_os_page_size() - 1));
	const bool is_readable = page != NULL &&
	    (faccessat(-1, page, F_OK, 0) == 0 || errno == EBADF ||
		errno == ENOENT || errno == ENAMETOOLONG || errno == ENOTDIR ||
		errno == EACCES);

	errno = saved_errno;
	return is_readable;
}

int
mon_os_copy(void *to, uintptr_t from, size_t size)
{
	(void)to, (void)from, (void)size;
	return -1;
}

uint64_t
mon_unix_more_room(int descriptor, uint64_t room)
{
	(void)descriptor;
	return room;
}

void *
mon_os_map_further(
    const struct mon_os_file *file, void *end, uint64_t offset, size_t size)
{
	(void)file, (void)end, (void)offset, (void)size;
	return NULL;
}

void
mon_unix_wipe_on_fork(void *page, size_t size)
{
	(void)page;
	(void)size;
}

void
mon_unix_share(const volatile void *memory, size_t size)
{
	(void)memory, (void)size;
}

uintptr_t
mon_unix_vdso(void)
{
	return 0;
}

bool
mon_unix_is_vdso(const struct dl_phdr_info *info)
{
	return info->dlpi_name != NULL && info->dlpi_name[0] != '\0' &&
	    strchr(info->dlpi_name, '/') == NULL;
}

uint64_t
mon_os_thread_id(void)
{
	static uint64_t threads_seen;

	return ++threads_seen;
}

void
mon_os_thread_name(char name[MON_LIVE_NAME_SIZE])
{
	name[0] = '\0';
}

/* The process's timer finds them. */
void
mon_os_list_threads(void (*found)(uint64_t id))
{
	(void)found;
}
