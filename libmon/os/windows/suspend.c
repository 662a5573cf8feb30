/*
 * Suspends other threads.  ExitProcess kills every thread but its caller, so it
 * could kill this one while that caller is suspended, and nobody would resume
 * it.  ExitProcess first takes the lock of the process block, so holding that
 * lock keeps it off.
 */
#include "entries.h"
#include "os/windows/win32.h"
#include "windows/registers.h"

static mon_function *hold_off_exit, *allow_exit;

bool
mon_windows_prepare_suspension(void)
{
	hold_off_exit = mon_windows_function("ntdll.dll", "RtlAcquirePebLock");
	allow_exit = mon_windows_function("ntdll.dll", "RtlReleasePebLock");
	return hold_off_exit != NULL && allow_exit != NULL;
}

/* SuspendThread only asks; reading the registers waits for it to happen. */
bool
mon_windows_await_suspension(HANDLE thread, CONTEXT *context)
{
	context->ContextFlags = CONTEXT_CONTROL;
	context->ContextFlags |= CONTEXT_INTEGER;
	return GetThreadContext(thread, context);
}

bool
mon_os_suspend(const struct mon_os_timer *timer, struct mon_walk *walk)
{
	CONTEXT context;
	DWORD earlier;

	hold_off_exit();
	earlier = SuspendThread(timer->thread);
	if (earlier == 0 &&
	    mon_windows_await_suspension(timer->thread, &context)) {
		mon_machine_begin_walk(walk, &context);
		return true;
	}
	if (earlier != MAXDWORD)
		ResumeThread(timer->thread);
	allow_exit();
	return false;
}

void
mon_os_resume(const struct mon_os_timer *timer)
{
	ResumeThread(timer->thread);
	allow_exit();
}

static HANDLE
hold(uint64_t id)
{
	HANDLE thread = mon_windows_open_thread(id);
	CONTEXT context;

	if (thread == NULL)
		return NULL;
	if (SuspendThread(thread) == MAXDWORD) {
		CloseHandle(thread);
		return NULL;
	}
	mon_windows_await_suspension(thread, &context);
	return thread;
}

/* A thread that has ended for the runtime may still count its destructors. */
void
mon_windows_hold_threads(void)
{
	struct mon_os_timer *timer = NULL;
	uint64_t id;

	hold_off_exit();
	while ((timer = mon_next_timer(timer, &id)) != NULL)
		if (id != 0 && id != mon_os_thread_id())
			timer->held = hold(id);
}

void
mon_windows_release_threads(void)
{
	struct mon_os_timer *timer = NULL;
	uint64_t id;

	while ((timer = mon_next_timer(timer, &id)) != NULL) {
		if (timer->held == NULL)
			continue;
		ResumeThread(timer->held);
		CloseHandle(timer->held);
		timer->held = NULL;
	}
	allow_exit();
}
