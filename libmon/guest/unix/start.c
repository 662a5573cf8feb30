/* Has libc tell the runtime of the process's start, its forks and its exit. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "entries/process.h"
#include "guest/unix/unix.h"
#include "os/unix/elf.h"

#define TEXT_OF(value) #value
#define QUOTED(macro) TEXT_OF(macro)

/*
 * glibc's reserved names, which no program may take.  The usual ones would also
 * add objects to the link, which need start files and may lack BTI or IBT.
 */
#ifdef __GLIBC__
int __cxa_atexit(void (*function)(void *), void *argument, void *owner);
int __register_atfork(mon_function *before, mon_function *in_parent,
    mon_function *in_child, void *owner);
#define pthread_atfork(...) __register_atfork(__VA_ARGS__, NULL)
#define atexit(function) __cxa_atexit((void (*)(void *))(function), NULL, NULL)
#endif

/* moncc looks for this text in libmon.a; see compat/moncc/runtime.c. */
#ifdef __GLIBC__
__attribute__((used)) static const char built_for[] =
    "@(#)libmon for glibc 2." QUOTED(__GLIBC_MINOR__);
#endif

static MON_THREAD_LOCAL struct mon_unix_hold hold_at_fork;

/*
 * A signal makes the kernel begin a fork again, so that of a large process
 * might never finish.  The runtime's lock is not taken: fork waits for malloc's
 * lock, and the thread that has that one may need ours for a sample.
 */
static void
before_fork(void)
{
	mon_unix_hold_signals(&hold_at_fork);
}

static void
in_parent(void)
{
	mon_unix_call_locked(mon_count_child);
	mon_unix_release_signals(&hold_at_fork);
}

/* The popen of an old glibc forks, and then execs past the wrappers. */
static void
in_child(void)
{
	mon_unix_forget_process();
	if (!mon_unix_is_spawning())
		mon_unix_call_locked(NULL);
	mon_unix_release_signals(&hold_at_fork);
}

/* The address is read from memory, or the compiler would take it to be set. */
bool
mon_is_own_libc(void)
{
#ifdef __GLIBC__
	int (*const volatile function)(mon_function *, mon_function *,
	    mon_function *, void *) = __register_atfork;

	return function != NULL;
#else
	return true;
#endif
}

void
mon_prepare_guest(void)
{
	pthread_atfork(before_fork, in_parent, in_child);
	if (mon_unix_loader() != NULL) {
		mon_unix_prepare_exec();
		mon_unix_prepare_spawn();
	}
	mon_unix_prepare_wrappers();
}

/* libmon.so has its own; a copy in the program always has the hooks. */
__attribute__((weak)) bool
mon_unix_is_spare_copy(void)
{
	return false;
}

/* gcrt1.o has registered _mcleanup by now, so mon_exiting will precede it. */
__attribute__((used)) static void
construct(void)
{
	const int saved_errno = errno;
	bool is_spare_copy;

	if (!mon_is_own_libc())
		return;
	mon_unix_note_construction();
	mon_os_prepare();
	atexit(mon_exiting);
	is_spare_copy = mon_unix_is_spare_copy();
	mon_ready(is_spare_copy);
	if (!is_spare_copy)
		mon_unix_adopt_mask();
	errno = saved_errno;
}

static void
exit_in_order(void *unused)
{
	(void)unused;
	mon_exit(true);
}

/*
 * glibc runs an exit handler that is added now after the destructors of all
 * libraries, so their calls are counted too.
 */
__attribute__((used)) static void
destruct(void)
{
	if (!mon_is_own_libc())
		return;
	mon_exiting(); /* the handler of libmon.so may not have run yet */
#if defined(__GLIBC__) && MON_OS_CALLS_KERNEL
	if (__cxa_atexit(exit_in_order, NULL, NULL) == 0)
		return;
#endif
	exit_in_order(NULL);
}

/*
 * Priority 1 runs before, and after, any of the program's.  It is reserved, and
 * old compilers cannot be told not to warn of it in an attribute.
 */
#define RUN_FROM(array, function)                                        \
	__asm__(".pushsection ." #array ".00001, \"aw\", %" #array "\n"  \
		".balign " QUOTED(__SIZEOF_POINTER__) "\n"               \
						      ".dc.a " #function \
						      "\n.popsection")

RUN_FROM(init_array, construct);
RUN_FROM(fini_array, destruct);
