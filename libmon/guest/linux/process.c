#include "entries/process.h"
#include "guest/linux/linux.h"
#include "guest/unix/launch.h"

enum {
	BLOCKED_SIGNAL = 1,
	IGNORED_SIGNAL = 2
};

void
mon_unix_prepare_wrappers(void)
{
	mon_linux_prepare_signals();
}

unsigned
mon_unix_yield_signal(bool is_exec)
{
	(void)is_exec;
	return (mon_linux_block_in_earnest() ? BLOCKED_SIGNAL : 0U) |
	    (mon_linux_ignore_in_earnest() ? IGNORED_SIGNAL : 0U);
}

void
mon_unix_retake_signal(unsigned changes)
{
	if ((changes & IGNORED_SIGNAL) != 0) {
		mon_linux_stop_ignoring();
		mon_unix_call_locked(mon_restart_timers);
	}
	if ((changes & BLOCKED_SIGNAL) != 0)
		mon_linux_let_samples_through();
}

void
mon_unix_exit_now(int status)
{
	for (;;)
		MON_CALL(exit_group, status);
}
