/* Only in libmon.so, which may not be the process's only source of hooks. */
#include <dlfcn.h>
#include <errno.h>

#include "control/settings.h"
#include "entries/process.h"
#include "guest/unix/unix.h"
#include "os/text.h"

/* The image in which the program finds a symbol, whatever our own scope is. */
static const void *
home_of(const char *name)
{
	void *program = dlopen(NULL, RTLD_LAZY);
	void *address = program != NULL ? dlsym(program, name) : NULL;
	Dl_info info;

	if (address == NULL) {
		dlerror(); /* or the program would get it */
		return NULL;
	}
	return dladdr(address, &info) ? info.dli_fbase : NULL;
}

/*
 * A program at a fixed address may export its PLT entry for a function that it
 * only calls.  So another runtime must have several of the names.
 */
static bool
holds_runtime(const void *home)
{
	return home == home_of("moncontrol") &&
	    home == home_of("__cyg_profile_func_exit");
}

bool
mon_unix_is_spare_copy(void)
{
	const void *home = home_of("__monstartup");
	Dl_info own;

	return home != NULL && dladdr(&mon_gate, &own) &&
	    home != own.dli_fbase && home != home_of("sigemptyset") &&
	    holds_runtime(home);
}

/*
 * The loader runs a preloaded library's constructors after those of the
 * program's own.  But glibc's start files have each library call this first.
 */
MON_PUBLIC void __gmon_start__(void);

MON_PUBLIC void
__gmon_start__(void)
{
	static bool is_done;
	const int saved_errno = errno;

	if (!is_done && mon_os_prepare()) {
		is_done = true;
		if (mon_is_under_prof())
			mon_ready(mon_unix_is_spare_copy());
	}
	errno = saved_errno;
}

static void
complain(void *parts)
{
	const char *const *part = parts;
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	mon_complain("libmon: calls are not counted", part[0], part[1], NULL);
	mon_leave(&guard);
}

/*
 * Loaded after libc, as a plugin's dependency is, our hook loses to libc's own,
 * which counts nothing.  And before glibc 2.35 the copy that records cannot
 * find what dlmopen has loaded, so the copy that came with that must speak.
 */
__attribute__((constructor(101))) static void
check_hook(void)
{
	Dl_info hook, libc, own;

	if (!mon_is_own_libc() ||
	    !dladdr(dlsym(RTLD_DEFAULT, "__cyg_profile_func_enter"), &hook) ||
	    !dladdr(dlsym(RTLD_NEXT, "sigemptyset"), &libc) ||
	    !dladdr(&mon_gate, &own))
		return;
	if (hook.dli_fbase == libc.dli_fbase)
		mon_os_aside(complain,
		    (const char *[]){", because the program was not linked "
				     "with libmon; run it with LD_PRELOAD=",
			own.dli_fname});
	else if (!MON_LIBC_FINDS_IMAGES && mon_unix_is_spare_copy() &&
	    home_of("sigemptyset") != libc.dli_fbase)
		mon_os_aside(complain,
		    (const char *[]){
			" in a library that dlmopen loads; load it with dlopen",
			""});
}
