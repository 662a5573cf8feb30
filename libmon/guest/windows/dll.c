/* The part of mon.dll that libmon.a leaves out. */
#include <stdlib.h>

#include "os/windows/win32.h"

BOOL WINAPI DllMain(HINSTANCE image, DWORD event, void *loaded_at_start);

static int
before_threads_are_killed(void)
{
	mon_windows_end_looks();
	return 0;
}

/*
 * A DLL's atexit handlers run after ExitProcess has killed the sampler, and
 * wine 8 loses the exit status if it dies while it reads a thread's clock.
 * _onexit adds to the program's own handlers, and the first added runs last.
 * After LoadLibrary ours would not be the first, and the rest would go
 * unsampled.
 */
BOOL WINAPI
DllMain(HINSTANCE image, DWORD event, void *loaded_at_start)
{
	(void)image;
	if (event == DLL_PROCESS_ATTACH && loaded_at_start != NULL)
		_onexit(before_threads_are_killed);
	return TRUE;
}
