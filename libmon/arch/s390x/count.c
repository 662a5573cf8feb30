/* The C half of the hooks for s390x. */
#include "os/os.h"

MON_PUBLIC void mcount(void);

/* clang's hook is an ordinary function, and is given no call site. */
MON_PUBLIC void
mcount(void)
{
	mon_hook(0, (uintptr_t)__builtin_return_address(0));
}
