/* The process: its preparation, its identity and its clocks. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "arch.h"
#include "entries.h"
#include "os/text.h"
#include "os/unix/elf.h"

enum {
	/* Of Linux's /proc/self/stat. */
	BIRTH_FIELD = 22,
	STAT_TICK_NS = 10000000
};

static bool constructed, prepared;

void
mon_unix_note_construction(void)
{
	constructed = true;
}

bool
mon_os_prepare(void)
{
	int saved_errno;

	if (prepared)
		return true;
	if ((!constructed && !mon_unix_is_usable_early()) || mon_local.inside ||
	    !mon_is_own_libc())
		return false;
	saved_errno = errno;
	mon_local.inside = true; /* these may call a profiled malloc */
	mon_arch_prepare();
	mon_unix_note_stderr();
	mon_unix_prepare_threads();
	mon_unix_watch_forks();
	mon_unix_prepare_system();
	mon_unix_find_program();
	mon_prepare_guest();
	mon_local.inside = false;
	prepared = true;
	errno = saved_errno;
	return true;
}

uint64_t
mon_os_pid(void)
{
	return (uint64_t)MON_SYS(getpid)();
}

bool
mon_os_is_running(uint64_t pid)
{
	return pid > 0 && pid <= INT32_MAX &&
	    (MON_SYS(kill)((pid_t)pid, 0) == 0 || errno == EPERM);
}

bool
mon_os_has_children(void)
{
	siginfo_t info;

	return MON_SYS(waitid)(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) ==
	    0;
}

uint64_t
mon_os_host(void)
{
	static struct utsname names;

	MON_SYS(uname)(&names);
	return UINT64_C(1) << 32 |
	    mon_crc32(0, names.nodename, strlen(names.nodename));
}

#ifdef __linux__
/*
 * qemu makes up /proc/self/stat, with a birth that exec changes.  The first
 * thread's is true, but a container may have the host's /proc, without its id.
 */
static int
open_stat(void)
{
	static struct mon_text path;
	int descriptor;

	mon_text_set(&path, "/proc/self/task/");
	mon_text_add_number(&path, mon_os_pid());
	mon_text_add(&path, "/stat");
	descriptor = MON_SYS(open)(path.data, O_RDONLY | O_CLOEXEC, 0);
	if (descriptor < 0)
		descriptor =
		    MON_SYS(open)("/proc/self/stat", O_RDONLY | O_CLOEXEC, 0);
	return descriptor;
}

/* The name, in the second field, may hold spaces and parentheses. */
static uint64_t
birth_in_ticks(void)
{
	static char text[1024];
	const int descriptor = open_stat();
	uint64_t ticks = 0;
	const char *at;
	ssize_t size;

	if (descriptor < 0)
		return 0;
	size = MON_SYS(read)(descriptor, text, sizeof(text) - 1);
	MON_SYS(close)(descriptor);
	text[size > 0 ? size : 0] = '\0';
	at = strrchr(text, ')');
	for (int field = 2; at != NULL && field < BIRTH_FIELD; field++)
		at = strchr(at + 1, ' ');
	while (at != NULL && *++at >= '0' && *at <= '9')
		ticks = ticks * 10 + (uint64_t)(*at - '0');
	return ticks;
}

struct mon_os_birth
mon_os_birth(void)
{
	const uint64_t ticks = birth_in_ticks(), date = mon_os_date_ns();
	const uint64_t age =
	    mon_unix_clock_ns(CLOCK_BOOTTIME) - ticks * STAT_TICK_NS;

	return (struct mon_os_birth){
	    ticks, ticks != 0 && age < date ? date - age : 0};
}
#else
struct mon_os_birth
mon_os_birth(void)
{
	return (struct mon_os_birth){0};
}
#endif

uintptr_t
mon_os_break(void)
{
	uintptr_t end = (uintptr_t)MON_SYS(sbrk)(0);

	return end == UINTPTR_MAX ? 0 : end;
}

uint64_t
mon_unix_clock_ns(clockid_t clock)
{
	struct timespec now = {0};

	MON_SYS(clock_gettime)(clock, &now);
	return (uint64_t)now.tv_sec * MON_SECOND_NS + (uint64_t)now.tv_nsec;
}

uint64_t
mon_os_process_cpu_ns(void)
{
	return mon_unix_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

uint64_t
mon_os_monotonic_ns(void)
{
	return mon_unix_clock_ns(CLOCK_MONOTONIC);
}

uint64_t
mon_os_date_ns(void)
{
	return mon_unix_clock_ns(CLOCK_REALTIME);
}

void
mon_os_sleep(uint32_t ns)
{
	const struct timespec length = {.tv_nsec = (long)ns};

	MON_SYS(nanosleep)(&length, NULL);
}

bool
mon_os_on_signal_stack(void)
{
	stack_t stack;

	return MON_SYS(sigaltstack)(NULL, &stack) == 0 &&
	    (stack.ss_flags & SS_ONSTACK) != 0;
}
