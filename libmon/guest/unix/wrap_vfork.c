/*
 * A child of vfork runs in its parent's memory, and must not count its calls
 * there.  It also returns on the parent's stack, so the wrapper cannot be a C
 * function: arch/CPU/wrap_vfork.S calls mon_vfork_begins(), makes the system
 * call and, in the parent, goes on here.
 */
#include <errno.h>

#include "entries/process.h"

int mon_unix_vfork_returns(int result);

int
mon_unix_vfork_returns(int result)
{
	mon_vfork_ends();
	if (result > 0)
		return result;
	errno = -result;
	return -1;
}
