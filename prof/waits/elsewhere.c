/* Other systems do not show a sleeping thread's registers without a stop. */
#include "waits/waits.h"

const bool can_watch_waits = false;

struct watcher *
start_watching(struct refusal *why)
{
	set_refusal(why,
	    "--wall works only on Linux; to see waits here, build with moncc "
	    "--timed");
	return NULL;
}

/* Without a watcher, the rest are never called. */

void
free_watcher(struct watcher *watcher)
{
	(void)watcher;
}

bool
may_watch(uint64_t pid, struct refusal *why)
{
	(void)pid;
	return start_watching(why) != NULL;
}

bool
is_search_due(struct watcher *watcher)
{
	(void)watcher;
	return false;
}

void
watch_process(struct watcher *watcher, uint64_t pid)
{
	(void)watcher, (void)pid;
}

uint64_t
look_at_threads(struct watcher *watcher, bool is_last)
{
	(void)watcher, (void)is_last;
	return UINT64_MAX;
}

void
add_waits(struct watcher *watcher, struct input *input)
{
	(void)watcher, (void)input;
}

void
finish_waits(
    const struct watcher *watcher, struct profile *total, struct advice *advice)
{
	(void)watcher, (void)total, (void)advice;
}
