/* Catches each thread as it starts, profiled code or not. */
#include <errno.h>
#include <pthread.h>

#include "memory.h"
#include "os/linux/linux.h"
#include "recording.h"

typedef int create_function(
    pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

struct launch {
	void *(*routine)(void *);
	void *argument;
	bool lets_through;
	struct launch *next_spare;
};

extern mon_function __pthread_create __attribute__((weak));

static struct launch *spares;

static struct launch *
take_launch(void)
{
	struct mon_os_guard guard;
	struct launch *launch;

	if (!mon_enter(&guard))
		return NULL;
	mon_expect_thread();
	if ((launch = spares) != NULL)
		spares = launch->next_spare;
	else
		launch = mon_keep(sizeof(*launch));
	mon_leave(&guard);
	return launch;
}

/* Not inlined, or its guard would keep begin_thread from being a tail call. */
static __attribute__((noinline)) void
release_launch(struct launch *launch, bool is_new_thread)
{
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	if (is_new_thread && mon_has_started())
		mon_track_self();
	launch->next_spare = spares;
	spares = launch;
	mon_leave(&guard);
}

static void *
begin_thread(void *argument)
{
	const struct launch launch = *(struct launch *)argument;

	mon_linux_lets_through = launch.lets_through;
	release_launch(argument, true);
	return launch.routine(launch.argument);
}

MON_PUBLIC int
pthread_create(pthread_t *restrict thread,
    const pthread_attr_t *restrict attributes, void *(*routine)(void *),
    void *restrict argument)
{
	static mon_function *cache;
	create_function *real = (create_function *)mon_unix_wrapped(
	    &cache, "pthread_create", __pthread_create);
	struct launch *launch;
	int error;

	if (real == NULL)
		return EAGAIN;
	if ((launch = take_launch()) == NULL)
		return real(thread, attributes, routine, argument);
	*launch =
	    (struct launch){routine, argument, mon_linux_lets_through, NULL};
	if ((error = real(thread, attributes, begin_thread, launch)) != 0)
		release_launch(launch, false);
	return error;
}

/* In a static link, only this brings in the twin of pthread_create. */
extern mon_function thrd_create;
__attribute__((used)) static mon_function *const anchor = thrd_create;
