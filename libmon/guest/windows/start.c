/* The beginning and the end of the process, and of each thread. */
#include <stdlib.h>

#include "entries/process.h"
#include "os/windows/win32.h"

/* The reserved priority runs before any of the program's. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif

/* Under lld, it is the call of this that brings the file into a link. */
void
mon_prepare_guest(void)
{
	mon_ready(false);
}

static void
finish(void)
{
	static bool finished;

	if (!finished)
		mon_exit(true);
	finished = true;
}

/*
 * A thread that never entered the runtime claims its track now, so that the
 * track can be finished.
 */
static void
note_thread(bool ends)
{
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	if (!mon_windows_is_sampler(mon_os_thread_id()))
		mon_thread_begins();
	if (ends)
		mon_thread_ends();
	mon_leave(&guard);
}

/* The loader calls this under its lock, in a program as in a DLL. */
static void NTAPI
on_event(void *image, DWORD event, void *unused)
{
	const DWORD last_error = GetLastError();

	(void)image;
	(void)unused;
	if (event == DLL_PROCESS_ATTACH)
		mon_windows_prepare();
	else if (event == DLL_PROCESS_DETACH)
		finish();
	else
		note_thread(event == DLL_THREAD_DETACH);
	SetLastError(last_error);
}

/*
 * The linker sorts these sections by name, so this runs after a thread's
 * destructors.
 */
__attribute__((section(".CRT$XLY"),
    used)) static const PIMAGE_TLS_CALLBACK callback = on_event;

/* The first handler runs last, after those of C++'s static objects. */
__attribute__((constructor(1))) static void
construct(void)
{
	atexit(finish);
}
