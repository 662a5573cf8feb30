/* What the wrappers of the plain back end share. */
#ifndef MON_GUEST_POSIX_H
#define MON_GUEST_POSIX_H

#include "guest/unix/unix.h"
#include "os/posix/posix.h"

/* Finds libc's functions behind the wrappers. */
void mon_posix_prepare_signals(void);

#endif
