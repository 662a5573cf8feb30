/* Runs a command with something taken away: confine WHAT COMMAND ... */
#include "scenario.h"

#include <stdint.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

/* Of seccomp's filters; not every libc comes with the kernel's headers. */
enum {
	LOAD_CALL_NUMBER = 0x20,
	JUMP_IF_EQUAL = 0x15,
	RETURN = 0x06,
	WITH_ERRNO = 0x00050000,
	ALLOWED = 0x7fff0000,
	FILTER_MODE = 2
};

enum {
	NOBODY = 65534
};

struct instruction {
	uint16_t code;
	uint8_t if_true, if_false;
	uint32_t operand;
};

static void
refuse(uint32_t call)
{
	const struct instruction code[] = {{LOAD_CALL_NUMBER, 0, 0, 0},
	    {JUMP_IF_EQUAL, 0, 1, call}, {RETURN, 0, 0, WITH_ERRNO | EPERM},
	    {RETURN, 0, 0, ALLOWED}};
	const struct {
		unsigned short length;
		const struct instruction *code;
	} filter = {COUNT(code), code};

	if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
	    prctl(PR_SET_SECCOMP, (long)FILTER_MODE, &filter) != 0)
		skip("seccomp is not to be had");
}

static void
run(void)
{
	execvp(arguments[0], arguments);
	CHECK(false);
}

static void
perf_events(void)
{
	refuse(SYS_perf_event_open);
	run();
}

static void
timers(void)
{
	refuse(SYS_timer_create);
	refuse(SYS_setitimer);
	perf_events();
}

static void
privileges(void)
{
	if (geteuid() == 0)
		CHECK(setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
	run();
}

MAIN(SCENARIO(perf_events), SCENARIO(timers), SCENARIO(privileges))
