#include <sys/syscall.h>
#include <unistd.h>

#include "guest/posix/posix.h"

static mon_function *real_exit;

void
mon_unix_prepare_wrappers(void)
{
	mon_unix_wrapped(&real_exit, "_exit", NULL);
	mon_posix_prepare_signals();
}

void
mon_unix_adopt_mask(void)
{
}

#if MON_OS_WRAPS_EXIT
#ifndef SYS_exit_group
#define SYS_exit_group SYS_exit
#endif

void
mon_unix_exit_now(int status)
{
	if (real_exit != NULL)
		((void (*)(int))real_exit)(status);
	for (;;)
		syscall(SYS_exit_group, status);
}
#endif
