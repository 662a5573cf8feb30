/*
 * Only in libmon.so.  Loaded after libc, as a plugin's dependency is, its hook
 * loses to libc's own, which counts nothing.
 */
#include <dlfcn.h>

#include "text.h"

__attribute__((constructor(101))) static void
check_hook(void)
{
	Dl_info hook, libc, own;
	struct mon_os_guard guard;

	if (dladdr(dlsym(RTLD_DEFAULT, "__cyg_profile_func_enter"), &hook) &&
	    dladdr(dlsym(RTLD_NEXT, "sigemptyset"), &libc) &&
	    dladdr(&mon_gate, &own) && hook.dli_fbase == libc.dli_fbase &&
	    mon_enter(&guard)) {
		mon_complain("libmon: calls are not counted, because the "
			     "program was not linked with libmon; run it with "
			     "LD_PRELOAD=",
		    own.dli_fname, NULL);
		mon_leave(&guard);
	}
}
