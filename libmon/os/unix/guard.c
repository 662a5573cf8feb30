/* The runtime's lock, and what becomes of it in a child. */
#include <errno.h>
#include <pthread.h>

#include "os/os.h"
#include "recording.h"

MON_THREAD_LOCAL struct mon_local mon_local = {
    .table = (struct mon_live_arcs *)mon_no_table};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* 0 in a child, even one from _Fork or clone, which run no handlers. */
static volatile int *is_same_process;
static MON_THREAD_LOCAL sigset_t mask_at_fork;

/* The kernel kills a thread that faults with the fault's signal blocked. */
static void
block_signals(sigset_t *old)
{
	sigset_t mask;

	sigfillset(&mask);
	sigdelset(&mask, SIGSEGV);
	sigdelset(&mask, SIGBUS);
	sigdelset(&mask, SIGSYS);
	mon_unix_set_mask(SIG_BLOCK, &mask, old);
}

bool
mon_enter(struct mon_os_guard *guard)
{
	bool is_new_child;

	if (mon_local.inside)
		return false;
	guard->saved_errno = errno;
	block_signals(&guard->mask);
	mon_local.inside = true;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard->cancel_state);
	is_new_child = is_same_process != NULL && !*is_same_process;
	if (is_new_child) {
		*is_same_process = true;
		pthread_mutex_init(&lock, NULL);
	}
	pthread_mutex_lock(&lock);
	if (is_new_child)
		mon_forked();
	return true;
}

void
mon_leave(struct mon_os_guard *guard)
{
	pthread_mutex_unlock(&lock);
	mon_local.inside = false;
	pthread_setcancelstate(guard->cancel_state, NULL);
	mon_unix_set_mask(SIG_SETMASK, &guard->mask, NULL);
	errno = guard->saved_errno;
}

/*
 * A signal would restart the fork of a large process, for ever.  The lock is
 * not held: fork waits for malloc's, whose holder may be taking a sample.
 */
static void
before_fork(void)
{
	block_signals(&mask_at_fork);
}

static void
after_fork(void (*action)(void))
{
	struct mon_os_guard guard;

	if (mon_enter(&guard)) {
		if (action != NULL)
			action();
		mon_leave(&guard);
	}
	mon_unix_set_mask(SIG_SETMASK, &mask_at_fork, NULL);
}

static void
in_parent(void)
{
	after_fork(mon_count_child);
}

static void
in_child(void)
{
	*is_same_process = false;
	after_fork(NULL);
}

void
mon_unix_watch_forks(void)
{
	static int unwiped;
	int *word = mon_os_map(mon_os_page_size());

	if (word != NULL)
		mon_unix_wipe_on_fork(word, mon_os_page_size());
	else
		word = &unwiped;
	*word = true;
	is_same_process = word;
	pthread_atfork(before_fork, in_parent, in_child);
}
