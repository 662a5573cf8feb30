/* What the wrappers of the plain back end share. */
#ifndef MON_GUEST_POSIX_H
#define MON_GUEST_POSIX_H

#include "guest/unix/unix.h"
#include "os/posix/posix.h"

/* These find libc's functions behind the wrappers. */
void mon_posix_prepare_signals(void);
void mon_posix_prepare_exec(void);

/* Throws away a SIGPROF that is waiting because it is blocked. */
void mon_posix_discard_signal(void);

#endif
