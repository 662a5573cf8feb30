/* Learns of each thread's end. */
#include <pthread.h>

#include "recording.h"
#include "track.h"

static pthread_key_t key;
static bool has_key;
static char first_round, second_round;

/* Waits a round, so that the program's own destructors are still timed. */
static void
thread_ends(void *round)
{
	struct mon_os_guard guard;

	if (round == &first_round) {
		pthread_setspecific(key, &second_round);
	} else if (mon_enter(&guard)) {
		mon_track_finish();
		if (mon_is_counting())
			mon_keep_current();
		mon_leave(&guard);
	}
}

/* Setting one of the first keys of a process needs no malloc. */
void
mon_unix_prepare_threads(void)
{
	has_key = pthread_key_create(&key, thread_ends) == 0;
}

void
mon_os_watch_thread(void)
{
	if (has_key)
		pthread_setspecific(key, &first_round);
}
