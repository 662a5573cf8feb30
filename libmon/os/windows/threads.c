/* Finds the threads of the process, and their names. */
#include <string.h>

#include "os/windows/win32.h"

#include <tlhelp32.h>

typedef HRESULT WINAPI describer(HANDLE thread, WCHAR **name);

static describer *get_description; /* since Windows 10 */

void
mon_windows_prepare_threads(void)
{
	get_description = (describer *)mon_windows_function(
	    "kernel32.dll", "GetThreadDescription");
}

uint64_t
mon_os_thread_id(void)
{
	return GetCurrentThreadId();
}

/* The id of a thread that has ended may have gone to another process. */
HANDLE
mon_windows_open_thread(uint64_t id)
{
	HANDLE thread = OpenThread(SYNCHRONIZE | THREAD_QUERY_INFORMATION |
		THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT,
	    FALSE, (DWORD)id);

	if (thread == NULL || GetProcessIdOfThread(thread) == mon_os_pid())
		return thread;
	CloseHandle(thread);
	SetLastError(ERROR_INVALID_PARAMETER);
	return NULL;
}

bool
mon_windows_has_ended(HANDLE thread)
{
	return WaitForSingleObject(thread, 0) == WAIT_OBJECT_0;
}

void
mon_windows_name_thread(HANDLE thread, char name[MON_LIVE_NAME_SIZE])
{
	static char text[MON_PATH_SIZE];
	const char *chosen = mon_os_program_name();
	WCHAR *wide;
	size_t size;

	if (get_description != NULL &&
	    SUCCEEDED(get_description(thread, &wide))) {
		if (WideCharToMultiByte(CP_UTF8, 0, wide, -1, text,
			sizeof(text), NULL, NULL) > 1)
			chosen = text;
		LocalFree(wide);
	}
	/* It is not cut in the middle of a character. */
	size = strnlen(chosen, MON_LIVE_NAME_SIZE - 1);
	while (size > 0 && (chosen[size] & 0xc0) == 0x80)
		size--;
	memcpy(name, chosen, size);
	name[size] = '\0';
}

void
mon_os_thread_name(char name[MON_LIVE_NAME_SIZE])
{
	mon_windows_name_thread(GetCurrentThread(), name);
}

void
mon_os_list_threads(void (*found)(uint64_t id))
{
	HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
	THREADENTRY32 entry = {.dwSize = sizeof(entry)};

	if (list == INVALID_HANDLE_VALUE)
		return;
	for (BOOL more = Thread32First(list, &entry); more;
	     more = Thread32Next(list, &entry))
		if (entry.th32OwnerProcessID == mon_os_pid() &&
		    !mon_windows_is_sampler(entry.th32ThreadID))
			found(entry.th32ThreadID);
	CloseHandle(list);
}

/* Exception handlers run on the stack of the thread. */
bool
mon_os_on_signal_stack(void)
{
	return false;
}

/* guest/windows/start.c hears of every thread. */
void
mon_os_watch_thread(void)
{
}
