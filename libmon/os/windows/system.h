/* Windows, with mingw-w64; see os/os.h. */
#ifndef MON_SYSTEM_H
#define MON_SYSTEM_H

#include "hook.h"
#include "windows/storage.h"

/* mon.def and rules.mk say what is public. */
#define MON_PUBLIC
#define MON_OS_FIRST_MAPPING (2 * 1024 * 1024)

/* Nothing that the runtime calls can change errno. */
struct mon_os_guard {
	unsigned long last_error;
};

struct mon_os_file {
	uint64_t volume, index;
};

struct mon_os_timer {
	void *thread; /* a handle; NULL unless it is open */
	void *held;   /* another, while mon_windows_hold_threads() lasts */
};

/*
 * gcc's _Thread_local calls malloc, so the loader's own storage is used.  It
 * gives each thread a copy of the image's .tls section.
 */
extern struct mon_local mon_first_local;
extern char _tls_start;
extern unsigned long _tls_index;

static inline struct mon_local *
mon_self(void)
{
	return (struct mon_local *)(mon_machine_thread_storage()[_tls_index] +
	    ((uintptr_t)&mon_first_local - (uintptr_t)&_tls_start));
}

#endif
