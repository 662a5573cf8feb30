#include "guest/linux/linux.h"

void
mon_unix_prepare_wrappers(void)
{
	mon_linux_prepare_signals();
	mon_linux_begin_mask(false);
}

void
mon_unix_exit_now(int status)
{
	for (;;)
		MON_CALL(exit_group, status);
}
