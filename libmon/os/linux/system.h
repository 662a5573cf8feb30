/* Linux, with glibc or musl; see os/os.h. */
#ifndef MON_SYSTEM_H
#define MON_SYSTEM_H

#include "os/unix/unix.h"

/* glibc 2.35 has _dl_find_object, which takes no lock.  musl never unloads. */
#ifdef __GLIBC__
#define MON_OS_FINDS_IMAGES (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 35)
#define MON_OS_UNLOADS 1
#else
#define MON_OS_FINDS_IMAGES 0
#define MON_OS_UNLOADS 0
#endif
#define MON_OS_WRAPS_EXIT 1

struct mon_os_timer {
	bool has_timer;
	int timer;
	void *event; /* the page that keeps a perf event alive */
	uint64_t period_ns;
	uint64_t last_cpu_ns; /* 0 before the first sample */
	uint64_t last_end_ns;
};

#endif
