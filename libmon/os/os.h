/*
 * What the runtime needs of a system, a header to each concern.
 * os/SYSTEM/system.h adds:
 *
 *	struct mon_os_guard, mon_os_timer, mon_os_file	opaque to the rest
 *	mon_self()		the calling thread's struct mon_local
 *	MON_PUBLIC		marks a definition that programs may use
 *	MON_OS_FIRST_MAPPING	bytes of the live file that are mapped at once
 *	MON_OS_SETS_TIMERS	defined if it has all of timers.h
 *
 * Unless it says otherwise, a function is called between mon_enter() and
 * mon_leave(), perhaps from a signal handler or the program's own malloc.  So
 * none may allocate with malloc, take another lock or keep a descriptor.
 *
 * In return the system calls what entries.h declares, and nothing else above.
 */
#ifndef MON_OS_H
#define MON_OS_H

#include "os/files.h"
#include "os/images.h"
#include "os/lock.h"
#include "os/pages.h"
#include "os/process.h"
#include "os/threads.h"
#include "os/timers.h"

#endif
