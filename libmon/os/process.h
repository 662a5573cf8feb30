/* The process, its settings and its clocks; see os.h. */
#ifndef MON_OS_PROCESS_H
#define MON_OS_PROCESS_H

#include "hook.h"
#include "system.h"

/*
 * Called without the lock before each start; does its work once.  False while
 * the process is too young for libc to be used.
 */
bool mon_os_prepare(void);

uint64_t mon_os_pid(void);
bool mon_os_is_running(uint64_t pid);
/* Whether it has children that it has not waited for. */
bool mon_os_has_children(void);
/* Tells this machine from others that may share a directory.  Never 0. */
uint64_t mon_os_host(void);

/* When the process was created.  exec changes neither; 0 if unknown. */
struct mon_os_birth {
	uint64_t mark; /* only to be compared */
	uint64_t earliest_date_ns;
};

/* Within mon_os_with_files(). */
struct mon_os_birth mon_os_birth(void);

const char *mon_os_program_name(void);
/* NULL if it is not set, or if the program runs with privileges. */
const char *mon_os_setting(const char *name);
/* The end of the heap that sbrk() grows, or 0. */
uintptr_t mon_os_break(void);

uint64_t mon_os_process_cpu_ns(void);
uint64_t mon_os_monotonic_ns(void); /* needs no lock */
uint64_t mon_os_date_ns(void);
/* For less than a second. */
void mon_os_sleep(uint32_t ns);

#endif
