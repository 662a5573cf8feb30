/* A Unix with ELF (illumos, the BSDs); see os/os.h. */
#ifndef MON_SYSTEM_H
#define MON_SYSTEM_H

#include "os/unix/unix.h"

#define MON_LIBC_FINDS_IMAGES 0
#define MON_OS_UNLOADS 1
/* Enough for most programs, since mapping more needs the file's path. */
#define MON_OS_FIRST_MAPPING (2 * 1024 * 1024)

/* OpenBSD links profiled programs statically, and has no syscall(). */
#ifdef __OpenBSD__
#define MON_OS_WRAPS_EXIT 0
#else
#define MON_OS_WRAPS_EXIT 1
#endif

/* FreeBSD's newer ports have no break. */
#if defined(__FreeBSD__) && (defined(__aarch64__) || defined(__riscv))
#include <unistd.h>
#define sbrk(increment) ((void *)-1)
#endif

/* All threads share one. */
struct mon_os_timer {
	char unused;
};

#endif
