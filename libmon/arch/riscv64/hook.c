/* The call-counting hook for 64-bit RISC-V. */
#include "arch/ordinary_hook.h"

MON_PUBLIC void _mcount(uintptr_t site);

/* C.JALR, or JAL or JALR that links through ra. */
static bool
follows_call(uintptr_t address)
{
	const uint16_t *next = (const uint16_t *)address;

	return address % 2 == 0 &&
	    ((next[-1] & 0xf07f) == 0x9002 || (next[-2] & 0x0ff7) == 0x00e7);
}

/* Below a frame pointer lie the return address and the one before. */
MON_PUBLIC void
_mcount(uintptr_t site)
{
	const uintptr_t *frame = __builtin_frame_address(0);

	count_call(site, (uintptr_t)__builtin_return_address(0),
	    frame[-2] - sizeof(uintptr_t));
}

MON_PUBLIC void mcount(uintptr_t) __attribute__((alias("_mcount")));
