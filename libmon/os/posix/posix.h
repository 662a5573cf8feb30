/* What the plain back end gives its wrappers. */
#ifndef MON_POSIX_H
#define MON_POSIX_H

#include "os/os.h"

/* Whether ITIMER_PROF runs as the sampler set it, or as the program did. */
bool mon_posix_owns_timer(void);
bool mon_posix_program_has_timer(void);
/* Stop and start it for the calling process, which may be a child of vfork. */
void mon_posix_stop_timer(void);
bool mon_posix_start_timer(void);

/* Whether a signal woke the thread from a system call. */
bool mon_posix_was_asleep(const ucontext_t *context);

#endif
