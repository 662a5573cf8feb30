/* A Unix with ELF and POSIX timers (illumos, the BSDs); see os/os.h. */
#ifndef MON_SYSTEM_H
#define MON_SYSTEM_H

#include "os/unix/unix.h"

#define MON_OS_FINDS_IMAGES 0
#define MON_OS_UNLOADS 1

/* OpenBSD links profiled programs statically, and has no syscall(). */
#ifdef __OpenBSD__
#define MON_OS_WRAPS_EXIT 0
#else
#define MON_OS_WRAPS_EXIT 1
#endif

struct mon_os_timer {
	bool is_armed;
	uint64_t last_cpu_ns; /* 0 before the first sample */
};

#endif
