/*
 * A system call that a signal cuts short either fails with EINTR, or is set to
 * be made again.  One that was busy comes to its end first, and does neither.
 */
#include <errno.h>
#include <string.h>

#include "machine.h"
#include "os/posix/posix.h"

#ifdef MON_MACHINE_RESULT
static bool
is_system_call(uintptr_t address)
{
	uint8_t code[MON_MACHINE_CALL_SIZE];

	if (!mon_os_readable(address) ||
	    !mon_os_readable(address + sizeof(code) - 1))
		return false;
	memcpy(code, (const void *)address, sizeof(code));
	return mon_machine_is_system_call(code);
}

/* Linux negates an error, and the others set a flag. */
bool
mon_posix_was_asleep(const ucontext_t *context)
{
	const uintptr_t pc = mon_machine_registers(context).pc;
	const intptr_t result = (intptr_t)MON_MACHINE_RESULT(context);

	return is_system_call(pc) ||
	    ((result == EINTR || result == -EINTR) &&
		is_system_call(pc - MON_MACHINE_CALL_SIZE));
}
#else
bool
mon_posix_was_asleep(const ucontext_t *context)
{
	(void)context;
	return false;
}
#endif
