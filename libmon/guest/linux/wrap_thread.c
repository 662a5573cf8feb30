/* Catches each thread as it starts, profiled code or not. */
#include <errno.h>
#include <pthread.h>

#include "entries/process.h"
#include "guest/linux/linux.h"
#include "os/memory.h"

typedef void *routine_function(void *);
typedef int create_function(
    pthread_t *, const pthread_attr_t *, routine_function *, void *);

/* The results of thrd_create; not every libc has <threads.h>. */
enum {
	C11_SUCCESS = 0,
	C11_ERROR = 2,
	C11_NO_MEMORY = 3
};

struct launch {
	routine_function *routine;
	void *argument;
	bool lets_through;
	size_t stack_size; /* 0 for the default */
	struct launch *next_spare;
};

static struct launch *spares;
static mon_function *real_create;

/* dlsym needs much stack, so it is called here too. */
static void
take_launch(void *result)
{
	struct launch **launch = result;
	struct mon_os_guard guard;

	mon_unix_wrapped(&real_create, "pthread_create", MON_STATIC_CREATE);
	if (real_create == NULL || !mon_enter(&guard))
		return;
	if ((*launch = spares) != NULL)
		spares = spares->next_spare;
	else
		*launch = mon_keep(sizeof(**launch));
	mon_leave(&guard);
}

static void
release_launch(void *argument)
{
	struct launch *launch = argument;
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	launch->next_spare = spares;
	spares = launch;
	mon_leave(&guard);
}

/* It gets its signal stack even if no recording has started yet. */
static void
introduce_thread(void *launch)
{
	struct mon_os_guard guard;

	if (mon_enter(&guard)) {
		mon_os_watch_thread();
		mon_thread_begins();
		mon_leave(&guard);
	}
	release_launch(launch);
}

/* This ends in a tail call, and so is not seen in the thread's stacks. */
static void *
begin_thread(void *argument)
{
	const struct launch launch = *(struct launch *)argument;

	mon_self()->routine = (uintptr_t)launch.routine;
	mon_linux_note_stack_size(launch.stack_size);
	mon_linux_begin_mask(launch.lets_through);
	mon_os_aside(introduce_thread, argument);
	return launch.routine(launch.argument);
}

static int
create_thread(pthread_t *thread, const pthread_attr_t *attributes,
    routine_function *routine, void *argument)
{
	struct launch *launch = NULL;
	create_function *real;
	int error;

	mon_os_aside(take_launch, &launch);
	if ((real = (create_function *)real_create) == NULL)
		return EAGAIN;
	if (launch == NULL)
		return real(thread, attributes, routine, argument);
	*launch = (struct launch){
	    routine, argument, mon_linux_lets_through(), 0, NULL};
	if (attributes != NULL)
		pthread_attr_getstacksize(attributes, &launch->stack_size);
	if ((error = real(thread, attributes, begin_thread, launch)) != 0)
		mon_os_aside(release_launch, launch);
	return error;
}

MON_PUBLIC int
pthread_create(pthread_t *restrict thread,
    const pthread_attr_t *restrict attributes, routine_function *routine,
    void *restrict argument)
{
	MON_COUNT_WRAPPED();
	return create_thread(thread, attributes, routine, argument);
}

#if !defined(__GLIBC__) || __GLIBC__ > 2 || __GLIBC_MINOR__ >= 28
/*
 * libc's own does not call pthread_create by that name.  The routine returns an
 * int, in the register that thrd_join cuts down to an int again.
 */
static int
create_c11_thread(pthread_t *thread, mon_function *routine, void *argument)
{
	const int error =
	    create_thread(thread, NULL, (routine_function *)routine, argument);

	if (error == 0)
		return C11_SUCCESS;
	return error == ENOMEM ? C11_NO_MEMORY : C11_ERROR;
}

MON_PUBLIC int thrd_create(pthread_t *, mon_function *, void *);

MON_PUBLIC int
thrd_create(pthread_t *thread, mon_function *routine, void *argument)
{
	MON_COUNT_WRAPPED();
	return create_c11_thread(thread, routine, argument);
}

#if MON_HAS_LIBPTHREAD
/* A static libpthread's own beats a weak one, so moncc redirects the name. */
MON_PUBLIC int __wrap_thrd_create(pthread_t *, mon_function *, void *)
    __attribute__((alias("thrd_create")));
#endif
#endif

/* In a static link, only such a reference brings in pthread_create's twin. */
#ifndef __GLIBC__
extern mon_function thrd_exit;
__attribute__((used)) static mon_function *const anchor = thrd_exit;
#elif !MON_HAS_LIBPTHREAD
extern mon_function mq_notify;
__attribute__((used)) static mon_function *const anchor = mq_notify;
#endif
