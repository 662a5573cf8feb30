/* The runtime's lock, and what becomes of it in a child. */
#include <errno.h>
#include <unistd.h>

#include "entries.h"

enum {
	FREE,
	TAKEN,
	AWAITED
};

MON_THREAD_LOCAL struct mon_local mon_local = {
    .table = (struct mon_live_arcs *)mon_no_table};

struct mon_fork_page mon_fork_page;

static bool watches_forks;

static void
lock(int *word)
{
	int expected = FREE;

	if (__atomic_compare_exchange_n(word, &expected, TAKEN, false,
		__ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
		return;
	while (__atomic_exchange_n(word, AWAITED, __ATOMIC_ACQUIRE) != FREE)
		mon_unix_wait(word, AWAITED);
}

static void
unlock(int *word)
{
	if (__atomic_exchange_n(word, FREE, __ATOMIC_RELEASE) == AWAITED)
		mon_unix_wake(word);
}

static void
know_process(void)
{
	mon_fork_page.pid = MON_SYS(getpid)();
	mon_fork_page.is_known = true;
}

bool
mon_enter(struct mon_os_guard *guard)
{
	if (mon_local.inside)
		return false;
	guard->saved_errno = errno;
	mon_unix_hold_signals(&guard->hold);
	mon_local.inside = true;
	lock(&mon_fork_page.lock);
	if (watches_forks && !mon_fork_page.is_known) {
		know_process();
		mon_forked();
	}
	return true;
}

void
mon_leave(struct mon_os_guard *guard)
{
	unlock(&mon_fork_page.lock);
	mon_local.inside = false;
	mon_unix_release_signals(&guard->hold);
	errno = guard->saved_errno;
}

static void
call_locked(void *argument)
{
	mon_function *const *action = argument;
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	if (*action != NULL)
		(*action)();
	mon_leave(&guard);
}

void
mon_unix_call_locked(mon_function *action)
{
	mon_os_aside(call_locked, &action);
}

void
mon_unix_forget_process(void)
{
	mon_fork_page.is_known = false;
	mon_fork_page.lock = FREE;
}

void
mon_unix_watch_forks(void)
{
	mon_unix_wipe_on_fork(&mon_fork_page, sizeof(mon_fork_page));
	know_process();
	watches_forks = true;
}
