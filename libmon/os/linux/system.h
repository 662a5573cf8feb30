/* Linux, with glibc or musl; see os/os.h. */
#ifndef MON_SYSTEM_H
#define MON_SYSTEM_H

#include <stdbool.h>

#include "os/linux/calls.h"

/* The kernel's own set of signals, with signal 1 in the lowest bit. */
typedef uint64_t mon_mask;

#define MON_OS_CALLS_KERNEL 1

struct mon_unix_hold {
	mon_mask mask;
	bool was_held;
};

#include "os/unix/unix.h"

/* glibc 2.35 has _dl_find_object, which takes no lock.  musl never unloads. */
#ifdef __GLIBC__
#define MON_LIBC_FINDS_IMAGES (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 35)
#define MON_OS_UNLOADS 1
#else
#define MON_LIBC_FINDS_IMAGES 0
#define MON_OS_UNLOADS 0
#endif
/* Small, since mlockall counts every page against its limit. */
#define MON_OS_FIRST_MAPPING (256 * 1024)
#define MON_OS_WRAPS_EXIT 1
#define MON_OS_SETS_TIMERS 1

struct mon_os_timer {
	pid_t thread;
	int timer;
	void *event; /* the page that keeps a perf event alive */
};

#endif
