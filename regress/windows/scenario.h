/* What the Windows test programs share; include it first. */
#ifndef WINDOWS_SCENARIO_H
#define WINDOWS_SCENARIO_H

#include "../libmon/scenario.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

HELPER HANDLE
start(LPTHREAD_START_ROUTINE routine)
{
	HANDLE thread = CreateThread(NULL, 0, routine, NULL, 0, NULL);

	CHECK(thread != NULL);
	return thread;
}

HELPER void
join(HANDLE thread)
{
	CHECK(WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0);
	CHECK(CloseHandle(thread));
}

/* Defines a function that a thread may start in. */
#define THREAD(name) \
	static DWORD WINAPI name(__attribute__((unused)) void *unused)

#endif
