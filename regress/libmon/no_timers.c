/* Makes the plain back end believe that the system has no CPU-time timers. */
#include "scenario.h"

#include <signal.h>

UNHOOKED int
timer_create(clockid_t clock_id, struct sigevent *evp, timer_t *timerid)
{
	(void)clock_id;
	(void)evp;
	(void)timerid;
	errno = ENOTSUP;
	return -1;
}
