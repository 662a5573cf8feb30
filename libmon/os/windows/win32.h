/*
 * What the files of the Windows back end share.  Paths in the runtime are UTF-8
 * with forward slashes.
 *
 * Locks are taken in this order: the loader's, the runtime's, and then those
 * of the process block and the heap, which file operations need.  A suspended
 * thread may hold any but the runtime's, so until it is resumed nothing is
 * called but the kernel.
 */
#ifndef MON_WIN32_H
#define MON_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "os/looks.h"

enum {
	MON_FILETIME_NS = 100
};

typedef void mon_function(void);

/* NULL if this Windows lacks it.  Takes the loader's lock. */
static inline mon_function *
mon_windows_function(const char *library, const char *name)
{
	return (mon_function *)GetProcAddress(GetModuleHandleA(library), name);
}

static inline uint64_t
mon_windows_ns(FILETIME time)
{
	return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) *
	    MON_FILETIME_NS;
}

/* paths.c.  Each leaves an empty string if the result does not fit. */
const WCHAR *mon_windows_widen(const char *text, WCHAR wide[MON_PATH_SIZE]);
void mon_windows_narrow_path(const WCHAR *wide, char path[MON_PATH_SIZE]);

/* files.c.  These return INVALID_HANDLE_VALUE if they fail. */
HANDLE mon_windows_open(const WCHAR *path, DWORD access, DWORD disposition);
HANDLE mon_windows_reopen(const char *path, const struct mon_os_file *file);
void mon_windows_note_stderr(void);

/* images.c */
void mon_windows_watch_images(void);
const char *mon_windows_program_path(void);

/* threads.c */
void mon_windows_prepare_threads(void);
/* NULL unless the thread is one of this process's. */
HANDLE mon_windows_open_thread(uint64_t id);
bool mon_windows_has_ended(HANDLE thread);
void mon_windows_name_thread(HANDLE thread, char name[MON_LIVE_NAME_SIZE]);

/* suspend.c */
bool mon_windows_prepare_suspension(void);
bool mon_windows_await_suspension(HANDLE thread, CONTEXT *context);
/* Suspends every other thread that may use the arena without the lock. */
void mon_windows_hold_threads(void);
void mon_windows_release_threads(void);

/* timers.c */
bool mon_windows_is_sampler(uint64_t thread_id);
uint64_t mon_windows_sampler_cpu_ns(void);
/* Waits for a look in progress; no other follows. */
void mon_windows_end_looks(void);

/* look.c */
void mon_windows_prepare_looks(void);

/* process.c.  A second copy of the runtime is left unprepared. */
void mon_windows_prepare(void);

#endif
