/* How a system without CPU timers looks at a thread; see os.h. */
#ifndef MON_OS_LOOKS_H
#define MON_OS_LOOKS_H

#include "os/os.h"
#include "os/windows/machine.h"
#include "sample/looks.h"

bool mon_os_has_ended(const struct mon_os_timer *timer);
void mon_os_name_thread(
    const struct mon_os_timer *timer, char name[MON_LIVE_NAME_SIZE]);

/*
 * Gives its innermost frame.  False, with nothing to resume, if it has ended or
 * is suspended already.
 */
bool mon_os_suspend(const struct mon_os_timer *timer, struct mon_walk *walk);
void mon_os_resume(const struct mon_os_timer *timer);

/* The rest may be called while a thread is suspended. */

enum mon_activity mon_os_activity(uintptr_t pc);
/* NULL outside every image's code. */
const struct mon_code *mon_os_code_at(uintptr_t address);
/* The end of the readable pages at an address, or 0. */
uintptr_t mon_os_readable_end(uintptr_t address);

#endif
