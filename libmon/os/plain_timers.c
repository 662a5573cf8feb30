/* For a system whose timers only start and stop, and that has no events. */
#include "os/os.h"

#ifndef MON_OS_SETS_TIMERS
uint64_t
mon_os_set_timer(
    const struct mon_os_timer *timer, uint64_t first_ns, uint64_t interval_ns)
{
	(void)timer, (void)first_ns, (void)interval_ns;
	return 0;
}

enum mon_os_event
mon_os_open_event(struct mon_os_timer *timer, uint64_t period_ns, bool dares)
{
	(void)timer, (void)period_ns, (void)dares;
	return MON_OS_EVENT_FAILED;
}

void
mon_os_close_event(struct mon_os_timer *timer)
{
	(void)timer;
}

bool
mon_os_is_first_thread(const struct mon_os_timer *timer)
{
	(void)timer;
	return false;
}

bool
mon_os_blocks_samples(const struct mon_os_timer *timer)
{
	(void)timer;
	return false;
}

uint64_t
mon_os_waited_ns(const struct mon_os_timer *timer)
{
	(void)timer;
	return 0;
}
#endif
