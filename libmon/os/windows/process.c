/* The process: its preparation, identity, environment and clocks. */
#include <string.h>

#include "arch.h"
#include "entries.h"
#include "os/text.h"
#include "os/windows/win32.h"

#define FILETIME_OF_1970 UINT64_C(116444736000000000)

static bool prepared;

bool
mon_os_prepare(void)
{
	return prepared;
}

/* Two copies would each write mon.out, and one profile would be lost. */
static bool
is_only_copy(void)
{
	static const WCHAR mark[] = L"libmon is in this process";
	struct mon_os_guard guard;

	if (FindAtomW(mark) == 0) {
		AddAtomW(mark);
		return true;
	}
	if (mon_enter(&guard)) {
		mon_complain("libmon: some calls are not counted, because the "
			     "process has two copies of libmon; link the "
			     "program and its DLLs with -lmon",
		    NULL);
		mon_leave(&guard);
	}
	return false;
}

/* The sampler runs this image's code, so it must outlast FreeLibrary. */
void
mon_windows_prepare(void)
{
	HMODULE image;

	mon_windows_note_stderr();
	if (!is_only_copy() || !mon_windows_prepare_suspension())
		return;
	GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
		GET_MODULE_HANDLE_EX_FLAG_PIN,
	    (const void *)&prepared, &image);
	mon_arch_prepare();
	mon_windows_prepare_threads();
	mon_windows_prepare_looks();
	mon_windows_watch_images();
	prepared = true;
	mon_prepare_guest();
}

uint64_t
mon_os_pid(void)
{
	return GetCurrentProcessId();
}

/* Windows has no exec, so a file with our pid is from an earlier process. */
bool
mon_os_is_running(uint64_t pid)
{
	HANDLE process;
	bool running;

	if (pid == mon_os_pid() || pid > MAXDWORD)
		return false;
	if ((process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)pid)) == NULL)
		return GetLastError() == ERROR_ACCESS_DENIED;
	running = !mon_windows_has_ended(process);
	CloseHandle(process);
	return running;
}

/* Windows keeps no list of them. */
bool
mon_os_has_children(void)
{
	return false;
}

/* A file's use is known across a network, so hosts need not be told apart. */
uint64_t
mon_os_host(void)
{
	return 1;
}

struct mon_os_birth
mon_os_birth(void)
{
	FILETIME created = {0}, unused;

	GetProcessTimes(
	    GetCurrentProcess(), &created, &unused, &unused, &unused);
	return (struct mon_os_birth){.mark = mon_windows_ns(created)};
}

void
mon_os_sleep(uint32_t ns)
{
	Sleep(ns / (MON_SECOND_NS / 1000));
}

/* Without its suffix, or a profile in PROFDIR would pass for a program. */
const char *
mon_os_program_name(void)
{
	static struct mon_text name;
	const char *slash = strrchr(mon_windows_program_path(), '/');
	char *suffix;

	mon_text_set(&name, slash != NULL ? slash + 1 : "a.exe");
	if ((suffix = strrchr(name.data, '.')) != NULL)
		*suffix = '\0';
	return name.data;
}

/* The result lasts until the next call. */
const char *
mon_os_setting(const char *name)
{
	static WCHAR wide_name[MON_PATH_SIZE], wide[MON_PATH_SIZE];
	static char value[MON_PATH_SIZE];

	mon_windows_widen(name, wide_name);
	wide[0] = L'\0';
	SetLastError(ERROR_SUCCESS);
	if (GetEnvironmentVariableW(wide_name, wide, MON_PATH_SIZE) == 0 &&
	    GetLastError() == ERROR_ENVVAR_NOT_FOUND)
		return NULL;
	mon_windows_narrow_path(wide, value);
	return value;
}

uintptr_t
mon_os_break(void)
{
	return 0;
}

/*
 * Leaves out the sampler thread's time.  Its clock and the process's advance at
 * different moments.
 */
uint64_t
mon_os_process_cpu_ns(void)
{
	static uint64_t latest;
	const uint64_t own = mon_windows_sampler_cpu_ns();
	FILETIME unused, kernel = {0}, user = {0};
	uint64_t all;

	GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
	all = mon_windows_ns(kernel) + mon_windows_ns(user);
	if (all > latest + own)
		latest = all - own;
	return latest;
}

uint64_t
mon_os_monotonic_ns(void)
{
	LARGE_INTEGER ticks, rate;

	QueryPerformanceCounter(&ticks);
	QueryPerformanceFrequency(&rate);
	return mon_scale(
	    (uint64_t)ticks.QuadPart, MON_SECOND_NS, (uint64_t)rate.QuadPart);
}

uint64_t
mon_os_date_ns(void)
{
	FILETIME now;

	GetSystemTimeAsFileTime(&now);
	return mon_windows_ns(now) - FILETIME_OF_1970 * MON_FILETIME_NS;
}
