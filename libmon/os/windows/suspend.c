/*
 * Stops other threads.  If ExitProcess killed this one meanwhile, the thread
 * that called it could stay suspended for ever.  But it takes the lock of the
 * process block first, so that lock is held throughout.
 */
#include "os/windows/win32.h"

static mon_function *hold_off_exit, *allow_exit;

bool
mon_windows_prepare_suspension(void)
{
	hold_off_exit = mon_windows_function("ntdll.dll", "RtlAcquirePebLock");
	allow_exit = mon_windows_function("ntdll.dll", "RtlReleasePebLock");
	return hold_off_exit != NULL && allow_exit != NULL;
}

/* SuspendThread only asks; reading the registers waits for it to happen. */
static bool
await_suspension(HANDLE thread, CONTEXT *context)
{
	context->ContextFlags = CONTEXT_CONTROL;
	context->ContextFlags |= CONTEXT_INTEGER;
	return GetThreadContext(thread, context);
}

bool
mon_windows_suspend(HANDLE thread, CONTEXT *context)
{
	DWORD earlier;

	hold_off_exit();
	earlier = SuspendThread(thread);
	if (earlier == 0 && await_suspension(thread, context))
		return true;
	if (earlier != MAXDWORD)
		ResumeThread(thread);
	allow_exit();
	return false;
}

void
mon_windows_resume(HANDLE thread)
{
	ResumeThread(thread);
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
	await_suspension(thread, &context);
	return thread;
}

/* An idle track's thread may still be counting its last destructors. */
void
mon_windows_hold_threads(void)
{
	hold_off_exit();
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->state != MON_TRACK_LISTED &&
		    track->row->id != mon_os_thread_id())
			track->timer.held = hold(track->row->id);
}

void
mon_windows_release_threads(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next) {
		if (track->timer.held == NULL)
			continue;
		ResumeThread(track->timer.held);
		CloseHandle(track->timer.held);
		track->timer.held = NULL;
	}
	allow_exit();
}
