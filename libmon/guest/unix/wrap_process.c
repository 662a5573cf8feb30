/* Wrappers that tell the runtime of unloaded libraries and of _exit. */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "entries/process.h"
#include "guest/unix/unix.h"

mon_function *
mon_unix_wrapped(
    mon_function **cache, const char *name, mon_function *static_twin)
{
	if (*cache == NULL)
		*cache = static_twin != NULL ?
		    static_twin :
		    (mon_function *)dlsym(RTLD_NEXT, name);
	return *cache;
}

/* dlopen cannot be wrapped: it searches the RUNPATH of its caller. */
#if MON_OS_UNLOADS
extern mon_function __dlclose __attribute__((weak));

MON_PUBLIC int
dlclose(void *handle)
{
	static mon_function *cache;
	int (*real)(void *) =
	    (int (*)(void *))mon_unix_wrapped(&cache, "dlclose", __dlclose);
	int result;

	MON_COUNT_WRAPPED();
	if (real == NULL)
		return -1;
	mon_unloading_begins();
	result = real(handle);
	mon_unloading_ends();
	return result;
}
#endif

#if MON_OS_WRAPS_EXIT
MON_PUBLIC void
_exit(int status)
{
	MON_COUNT_WRAPPED();
	mon_exit(false);
	mon_unix_exit_now(status);
}

MON_PUBLIC void
_Exit(int status)
{
	MON_COUNT_WRAPPED();
	mon_exit(false);
	mon_unix_exit_now(status);
}
#endif
