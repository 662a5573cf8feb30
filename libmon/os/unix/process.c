/* The process: its beginning, its end, its identity and its clocks. */
#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "arch.h"
#include "os/os.h"
#include "recording.h"

/* The reserved priority runs before, and after, any of the program's. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif

static bool constructed, prepared;

bool
mon_os_prepare(void)
{
	int saved_errno;

	if (prepared)
		return true;
	if ((!constructed && !mon_unix_is_usable_early()) || mon_local.inside)
		return false;
	saved_errno = errno;
	mon_local.inside = true; /* these may call a profiled malloc */
	mon_arch_prepare();
	mon_unix_note_stderr();
	mon_unix_prepare_threads();
	mon_unix_watch_forks();
	mon_unix_prepare_system();
	mon_local.inside = false;
	prepared = true;
	errno = saved_errno;
	return true;
}

/* gcrt1.o has registered _mcleanup by now, so mon_exiting will precede it. */
__attribute__((constructor(1))) static void
construct(void)
{
	constructed = true;
	mon_os_prepare();
	atexit(mon_exiting);
	mon_ready();
}

__attribute__((destructor(1))) static void
destruct(void)
{
	mon_unix_exit_last();
}

uint64_t
mon_os_pid(void)
{
	return (uint64_t)getpid();
}

bool
mon_os_is_running(uint64_t pid)
{
	return pid > 0 && pid <= INT32_MAX &&
	    (kill((pid_t)pid, 0) == 0 || errno == EPERM);
}

uintptr_t
mon_os_break(void)
{
	uintptr_t end = (uintptr_t)sbrk(0);

	return end == UINTPTR_MAX ? 0 : end;
}

uint64_t
mon_unix_clock_ns(clockid_t clock)
{
	struct timespec now = {0};

	clock_gettime(clock, &now);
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

bool
mon_os_on_signal_stack(void)
{
	stack_t stack;

	return sigaltstack(NULL, &stack) == 0 &&
	    (stack.ss_flags & SS_ONSTACK) != 0;
}
