/*
 * The runtime's lock.  It names its owner, because ExitProcess kills the other
 * threads wherever they are and only then runs the destructors of DLLs.
 */
#include "os/windows/win32.h"

enum {
	QUICK_TRIES = 256
};

struct mon_local mon_first_local __attribute__((section(".tls$MON"))) = {
    .table = (struct mon_live_arcs *)mon_no_table};

static volatile LONG owner;

static bool
is_dead(LONG thread_id)
{
	HANDLE thread = mon_windows_open_thread((DWORD)thread_id);
	bool dead;

	if (thread == NULL)
		return GetLastError() == ERROR_INVALID_PARAMETER;
	dead = mon_windows_has_ended(thread);
	CloseHandle(thread);
	return dead;
}

/* Only a sleep gives way to an owner of lower priority. */
static void
lock(void)
{
	const LONG self = (LONG)GetCurrentThreadId();
	LONG other;

	for (uint64_t tries = 0;
	     (other = InterlockedCompareExchange(&owner, self, 0)) != 0;
	     tries++) {
		if (tries < QUICK_TRIES)
			SwitchToThread();
		else if (other != self && !is_dead(other))
			Sleep(1);
		else if (InterlockedCompareExchange(&owner, self, other) ==
		    other)
			return;
	}
}

bool
mon_enter(struct mon_os_guard *guard)
{
	struct mon_local *self = mon_self();

	if (self->inside)
		return false;
	self->inside = true;
	guard->last_error = GetLastError();
	lock();
	return true;
}

void
mon_leave(struct mon_os_guard *guard)
{
	InterlockedExchange(&owner, 0);
	SetLastError(guard->last_error);
	mon_self()->inside = false;
}
