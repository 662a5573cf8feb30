/* Keeps the list of processes, and decides when to look at what. */
#include "waits/watcher.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define COMMON 0.1

enum {
	/*
	 * The errors are at the ends of waits.  So while short waits are
	 * common, the pause is a small part of the youngest one's age.
	 */
	AGE_PER_PAUSE = 24,
	QUICK_PAUSE_NS = 500000,
	LEAST_PAUSE_PER_COST = 16,
	SLOW_PAUSE_NS = 10000000,
	SHORT_WAIT_NS = SLOW_PAUSE_NS * AGE_PER_PAUSE,
	MEMORY = 8, /* in looks */
	SEARCH_PAUSE_PER_COST = 200,

	/* Among many threads, one that has long been blocked is left longer. */
	REST_PER_THREAD_NS = 100000,
	AGE_PER_REST = 64
};

const bool can_watch_waits = true;

bool
may_watch(uint64_t pid, struct refusal *why)
{
	char text[256];

	if (read_proc(text, sizeof(text), "/proc/%" PRIu64 "/syscall", pid))
		return true;
	return refuse(why,
	    "process %" PRIu64
	    ": --wall cannot see where it waits: %s; run prof "
	    "as root, or start the program with prof --wall --run",
	    pid, strerror(errno));
}

struct watcher *
start_watching(struct refusal *why)
{
	static const char *const files[] = {"syscall", "schedstat"};
	struct watcher *watcher;
	char text[256];

	for (size_t i = 0; i < COUNT_OF(files); i++)
		if (!read_proc(text, sizeof(text), "/proc/self/%s", files[i])) {
			set_refusal(why,
			    "/proc/self/%s: %s, and --wall needs it; to see "
			    "waits here, build with moncc --timed",
			    files[i], strerror(errno));
			return NULL;
		}
	watcher = allocate(1, sizeof(*watcher));
	watcher->by_pid.pids.width = watcher->by_own_pid.pids.width = 1;
	watcher->short_waits = 1;
	watcher->last_wait_began = steady_ns();
	watcher->walker = new_walker(&watcher->files);
	return watcher;
}

static void
free_threads(struct watched_threads *threads)
{
	for (size_t i = 0; i < threads->count; i++)
		free_ledger(&threads->items[i].ledger);
	free(threads->items);
}

void
free_watcher(struct watcher *watcher)
{
	for (size_t i = 0; i < watcher->process_count; i++) {
		free_threads(&watcher->processes[i].live);
		free_threads(&watcher->processes[i].ended);
		free(watcher->processes[i].space.mappings);
	}
	free(watcher->processes);
	table_free(&watcher->by_pid.pids);
	table_free(&watcher->by_own_pid.pids);
	free(watcher->by_pid.latest);
	free(watcher->by_own_pid.latest);
	free(watcher->live);
	free_walker(watcher->walker);
	free_code_files(&watcher->files);
	free(watcher);
}

static uint64_t
cpu_ns(void)
{
	return (uint64_t)clock() * (1000000000 / CLOCKS_PER_SEC);
}

/* The last word of /proc/loadavg changes whenever a task is made. */
bool
is_search_due(struct watcher *watcher)
{
	const uint64_t now = steady_ns(), before = watcher->searched_at;
	char text[128];
	const char *word;
	uint64_t newest;

	if (now < watcher->next_search)
		return false;
	word = read_proc(text, sizeof(text), "/proc/loadavg") ?
	    strrchr(text, ' ') :
	    NULL;
	newest = word == NULL ? 0 : strtoull(word, NULL, 10);
	watcher->searched_at = now;
	watcher->born_at = before == 0 ? 0 : before + (now - before) / 2;
	/* A task has its number a little before it is listed. */
	watcher->is_searching =
	    newest == 0 || newest != watcher->newest_task || watcher->had_news;
	watcher->had_news = newest != watcher->newest_task;
	watcher->newest_task = newest;
	watcher->search_began = cpu_ns();
	return watcher->is_searching;
}

size_t
latest_process(const struct pid_index *index, uint64_t pid)
{
	uint32_t number;

	return table_find(&index->pids, &pid, &number) ? index->latest[number] :
							 0;
}

static void
set_latest(struct pid_index *index, uint64_t pid, size_t link)
{
	uint32_t number;

	if (table_add(&index->pids, &pid, &number))
		index->latest = make_room(index->latest, number, sizeof(link));
	index->latest[number] = link;
}

static struct watched_process *
add_process(struct watcher *watcher, uint64_t pid)
{
	const size_t index = watcher->process_count++;
	const uint64_t own_pid = own_id_of(pid);

	watcher->processes =
	    make_room(watcher->processes, index, sizeof(*watcher->processes));
	watcher->processes[index] =
	    (struct watched_process){pid, own_pid, .is_live = true,
		.earlier = latest_process(&watcher->by_own_pid, own_pid)};
	set_latest(&watcher->by_pid, pid, index + 1);
	set_latest(&watcher->by_own_pid, own_pid, index + 1);
	watcher->live =
	    resize(watcher->live, watcher->live_count + 1, sizeof(size_t));
	watcher->live[watcher->live_count++] = index;
	return &watcher->processes[index];
}

void
watch_process(struct watcher *watcher, uint64_t pid)
{
	const size_t link = latest_process(&watcher->by_pid, pid);

	list_threads(link != 0 && watcher->processes[link - 1].is_live ?
		&watcher->processes[link - 1] :
		add_process(watcher, pid),
	    watcher->born_at);
}

static bool
is_due(const struct watcher *watcher, const struct ledger *ledger, uint64_t now)
{
	const uint64_t rest = now - ledger->last.now_ns;

	return ledger->last.state != BLOCKED ||
	    rest >= (now - ledger->wait_began) / AGE_PER_REST ||
	    rest >= watcher->thread_count * REST_PER_THREAD_NS;
}

/* A process that is ending, or has not been waited for, has no memory. */
static bool
is_going_on(const struct watched_process *process)
{
	char text[64];

	return read_proc(text, sizeof(text), "/proc/%" PRIu64 "/statm",
		   process->pid) &&
	    *text != '0';
}

/* After an exec, the process goes on under a new record. */
static void
look_at_process(struct watcher *watcher, size_t index, bool is_last)
{
	struct watched_process *process = &watcher->processes[index];
	struct watched_threads *live = &process->live;
	const uint64_t now = steady_ns();
	bool has_execed = false;
	size_t kept = 0;

	for (size_t i = 0; i < live->count; i++) {
		struct watched_thread *thread = &live->items[i];
		enum sighting sighting = SEEN;

		if (is_last || is_due(watcher, &thread->ledger, now))
			sighting = look_at_thread(watcher, process, thread);
		watcher->saw_short_wait |=
		    thread->ledger.last.state == BLOCKED &&
		    thread->ledger.wait_began + SHORT_WAIT_NS > now;
		if (thread->ledger.wait_began > watcher->last_wait_began)
			watcher->last_wait_began = thread->ledger.wait_began;
		has_execed |= sighting == IN_ANOTHER_PROGRAM;
		if (sighting == SEEN && kept++ != i)
			live->items[kept - 1] = *thread;
		if (sighting == SEEN)
			continue;
		enter_end(&thread->ledger, now);
		end_thread(process, thread, is_going_on(process));
	}
	live->count = kept;
	if (kept > 0 && !is_last && !has_execed)
		return;
	for (size_t i = 0; i < live->count; i++) {
		live->items[i].is_cut_short = !has_execed;
		end_thread(process, &live->items[i], false);
	}
	free(live->items);
	*live = (struct watched_threads){0};
	process->is_live = false;
	if (has_execed)
		list_threads(add_process(watcher, process->pid), 0);
}

/* It varies, so that no loop of the program stays in step with the looks. */
static uint64_t
choose_pause(struct watcher *watcher, uint64_t cost_ns)
{
	uint64_t ns = (steady_ns() - watcher->last_wait_began) / AGE_PER_PAUSE;

	if (ns > SLOW_PAUSE_NS || watcher->short_waits < COMMON)
		ns = SLOW_PAUSE_NS;
	if (ns < QUICK_PAUSE_NS)
		ns = QUICK_PAUSE_NS;
	if (ns < cost_ns * LEAST_PAUSE_PER_COST)
		ns = cost_ns * LEAST_PAUSE_PER_COST;
	return ns / 2 + ns * (uint64_t)(rand_r(&watcher->seed) % 1024) / 1024;
}

uint64_t
look_at_threads(struct watcher *watcher, bool is_last)
{
	const uint64_t before = watcher->cpu_ns;
	size_t kept = 0, threads = 0;

	if (watcher->is_searching)
		watcher->next_search = steady_ns() +
		    (cpu_ns() - watcher->search_began) * SEARCH_PAUSE_PER_COST;
	watcher->is_searching = watcher->saw_short_wait = false;
	for (size_t i = 0; i < watcher->live_count; i++) {
		const size_t index = watcher->live[i];

		look_at_process(watcher, index, is_last);
		threads += watcher->processes[index].live.count;
		if (watcher->processes[index].is_live)
			watcher->live[kept++] = index;
	}
	watcher->live_count = kept;
	watcher->thread_count = threads;
	watcher->short_waits +=
	    (watcher->saw_short_wait - watcher->short_waits) / MEMORY;
	watcher->cpu_ns = cpu_ns();
	return choose_pause(
	    watcher, before == 0 ? 0 : watcher->cpu_ns - before);
}
