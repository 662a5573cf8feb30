/*
 * Windows has no timer on a thread's CPU clock, so a thread of the runtime's
 * own looks at each of the others in turn.
 */
#include "entries.h"
#include "os/windows/win32.h"

#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

static HANDLE sampler, alarm;
static DWORD sampler_id;
static bool is_running, looks_have_ended;
static uint64_t earlier_samplers_ns;

static uint64_t round_ns;
static size_t armed_count;
static HANDLE last_disarmed;

bool
mon_windows_is_sampler(uint64_t thread_id)
{
	/* The open handle keeps the id from being used again. */
	return sampler != NULL && thread_id == sampler_id;
}

uint64_t
mon_windows_sampler_cpu_ns(void)
{
	FILETIME unused, kernel = {0}, user = {0};

	if (sampler != NULL)
		GetThreadTimes(sampler, &unused, &unused, &kernel, &user);
	return earlier_samplers_ns + mon_windows_ns(kernel) +
	    mon_windows_ns(user);
}

static void
set_alarm(uint64_t delay_ns)
{
	const LARGE_INTEGER from_now = {
	    .QuadPart = -(LONGLONG)(delay_ns / MON_FILETIME_NS)};

	SetWaitableTimer(alarm, &from_now, 0, NULL, NULL, FALSE);
}

static uint64_t
end_of(HANDLE thread)
{
	FILETIME unused, end;

	if (!mon_windows_has_ended(thread) ||
	    !GetThreadTimes(thread, &unused, &end, &unused, &unused))
		return UINT64_MAX;
	return mon_windows_ns(end);
}

/*
 * Of two threads, keeps the handle of the one that ends later, and closes the
 * other.  The order of arrival will not do: a thread that TerminateThread has
 * ended is noticed long afterwards.
 */
static HANDLE
keep_later(HANDLE older, HANDLE newer)
{
	bool keeps_older;

	if (older == NULL || newer == NULL)
		return older != NULL ? older : newer;
	keeps_older = end_of(older) > end_of(newer);
	CloseHandle(keeps_older ? newer : older);
	return keeps_older ? older : newer;
}

void
mon_windows_end_looks(void)
{
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return;
	looks_have_ended = true;
	mon_leave(&guard);
}

/* Timers are never freed, so the lock can be given up between them. */
static void
look_at_all(void)
{
	struct mon_os_timer *timer = NULL;
	struct mon_os_guard guard;
	uint64_t id;

	do {
		mon_enter(&guard);
		do
			timer = mon_next_timer(timer, &id);
		while (timer != NULL && timer->thread == NULL);
		if (timer != NULL && !looks_have_ended)
			mon_look_at(timer);
		mon_leave(&guard);
	} while (timer != NULL);
}

/*
 * Rests at least as long as the last round took.  With nothing to sample, it
 * waits for a start or for *last to end; false if that has ended.
 */
static bool
await_round(uint64_t spent_ns, HANDLE *last)
{
	struct mon_os_guard guard;
	bool is_idle, goes_on;

	mon_enter(&guard);
	*last = keep_later(*last, last_disarmed);
	last_disarmed = NULL;
	is_idle = armed_count == 0;
	goes_on = is_running = !is_idle || !mon_windows_has_ended(*last);
	if (!is_idle)
		set_alarm(
		    2 * spent_ns < round_ns ? round_ns - spent_ns : spent_ns);
	mon_leave(&guard);
	if (goes_on)
		WaitForMultipleObjects(
		    is_idle ? 2 : 1, (HANDLE[]){alarm, *last}, FALSE, INFINITE);
	return goes_on;
}

/*
 * A process whose threads all end takes the status of the last.  So this one
 * must not outlive the program's, and passes their status on.
 */
static DWORD WINAPI
sample(void *unused)
{
	HANDLE last = NULL;
	uint64_t began;
	DWORD status = 0;

	(void)unused;
	do {
		began = mon_os_monotonic_ns();
		look_at_all();
	} while (await_round(mon_os_monotonic_ns() - began, &last));
	GetExitCodeThread(last, &status);
	CloseHandle(last);
	return status;
}

/*
 * wine prints an error if the process ends while it is still setting up a
 * thread.  Awaiting its suspension waits for that too, and unlike a word from
 * the thread, does not need the loader's lock, which the caller may hold.
 */
static bool
start_sampler(void)
{
	CONTEXT unused;

	if (alarm == NULL)
		alarm = CreateWaitableTimerExW(NULL, NULL,
		    CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
	if (alarm == NULL) /* before Windows 10 */
		alarm = CreateWaitableTimerW(NULL, FALSE, NULL);
	if (alarm == NULL)
		return false;
	earlier_samplers_ns = mon_windows_sampler_cpu_ns();
	if (sampler != NULL)
		CloseHandle(sampler);
	sampler =
	    CreateThread(NULL, 0, sample, NULL, CREATE_SUSPENDED, &sampler_id);
	is_running = sampler != NULL;
	if (!is_running)
		return false;
	SetThreadPriority(sampler, THREAD_PRIORITY_TIME_CRITICAL);
	mon_windows_await_suspension(sampler, &unused);
	ResumeThread(sampler);
	return true;
}

/*
 * The sampler's own thread is passed over.  It gets here if a profiled DLL's
 * DllMain runs in it, as DllMain does in every new thread.
 */
bool
mon_os_open_timer(struct mon_os_timer *timer, uint64_t thread_id,
    uint64_t period_ns, struct mon_clocks *clocks)
{
	if (mon_windows_is_sampler(thread_id))
		return true;
	if ((timer->thread = mon_windows_open_thread(thread_id)) == NULL)
		return GetLastError() == ERROR_INVALID_PARAMETER; /* it ended */
	*clocks = mon_os_read_clocks(timer, MON_READ_ALL);
	round_ns = period_ns;
	armed_count++;
	if (!is_running && !start_sampler()) {
		mon_os_close_timer(timer);
		return false;
	}
	if (armed_count == 1)
		set_alarm(period_ns);
	return true;
}

void
mon_os_close_timer(struct mon_os_timer *timer)
{
	if (timer->thread == NULL)
		return;
	last_disarmed = keep_later(last_disarmed, timer->thread);
	timer->thread = NULL;
	armed_count--;
}

/* The alarm can be set in such steps. */
uint64_t
mon_os_tick_ns(void)
{
	return MON_FILETIME_NS;
}
