/*
 * A member of libmon.a that does the work of gcrt1.o where there is none.
 * Link with -u mon_start_always.
 */
#include <stdint.h>

void __monstartup(uintptr_t low, uintptr_t high);
void mon_start_always(void) __attribute__((constructor(101)));

void
mon_start_always(void)
{
	__monstartup(0, 0);
}
