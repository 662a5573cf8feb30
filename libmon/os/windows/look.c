/* What can be seen of another thread. */
#include "os/windows/win32.h"

/* The system calls of ntdll that do nothing but wait. */
static struct {
	const char *name;
	uintptr_t address;
} waits[] = {{.name = "NtDelayExecution"}, {.name = "NtRemoveIoCompletion"},
    {.name = "NtRemoveIoCompletionEx"},
    {.name = "NtSignalAndWaitForSingleObject"},
    {.name = "NtWaitForAlertByThreadId"}, {.name = "NtWaitForKeyedEvent"},
    {.name = "NtWaitForMultipleObjects"}, {.name = "NtWaitForSingleObject"},
    {.name = "NtWaitForWorkViaWorkerFactory"}};

void
mon_windows_prepare_looks(void)
{
	for (size_t i = 0; i < sizeof(waits) / sizeof(waits[0]); i++)
		waits[i].address =
		    (uintptr_t)mon_windows_function("ntdll.dll", waits[i].name);
}

enum mon_activity
mon_os_activity(uintptr_t pc)
{
	const struct mon_code *code = mon_os_code_at(pc);
	const uintptr_t call = code ? mon_machine_system_call(code, pc) : 0;

	if (call == 0)
		return MON_IN_USER_CODE;
	for (size_t i = 0; i < sizeof(waits) / sizeof(waits[0]); i++)
		if (waits[i].address == call)
			return MON_IN_WAIT;
	return MON_IN_SYSTEM_CALL;
}

struct mon_clocks
mon_os_read_clocks(const struct mon_os_timer *timer, unsigned readings)
{
	struct mon_clocks clocks = {.wall_ns = mon_os_monotonic_ns()};
	FILETIME unused, kernel, user;

	(void)readings;
	if (GetThreadTimes(timer->thread, &unused, &unused, &kernel, &user)) {
		clocks.ticked_user_ns = mon_windows_ns(user);
		clocks.ticked_ns =
		    mon_windows_ns(kernel) + mon_windows_ns(user);
		clocks.cpu_ns = clocks.ticked_ns;
	}
	return clocks;
}

bool
mon_os_has_ended(const struct mon_os_timer *timer)
{
	return mon_windows_has_ended(timer->thread);
}

void
mon_os_name_thread(
    const struct mon_os_timer *timer, char name[MON_LIVE_NAME_SIZE])
{
	mon_windows_name_thread(timer->thread, name);
}
