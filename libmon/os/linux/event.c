/*
 * A perf event that signals one thread.  It counts user mode only, which needs
 * no privilege, and it lives on after its descriptor while a page is mapped.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "os/linux/linux.h"

/* The first version of perf_event_attr; musl comes without kernel headers. */
struct event_attributes {
	uint32_t type, size;
	uint64_t config, sample_period, sample_type, read_format;
	unsigned disabled : 1, inherit : 1, pinned : 1, exclusive : 1;
	unsigned exclude_user : 1, exclude_kernel : 1, exclude_hypervisor : 1;
	unsigned other_flags : 25;
	uint32_t more_flags;
	uint64_t unused[2];
};

enum {
	TYPE_SOFTWARE = 1,
	TASK_CLOCK = 1,
	CLOSE_ON_EXEC = 8,
	ANY_CPU = -1,
	NO_GROUP = -1
};

struct request {
	pid_t thread;
	uint64_t period_ns;
	void *page;
};

static bool is_used, is_refused;

static void
open_event(void *argument)
{
	struct request *request = argument;
	struct event_attributes attributes = {.type = TYPE_SOFTWARE,
	    .size = sizeof(attributes),
	    .config = TASK_CLOCK,
	    .sample_period = request->period_ns,
	    .exclude_kernel = 1,
	    .exclude_hypervisor = 1};
	const struct f_owner_ex owner = {F_OWNER_TID, request->thread};
	const int event = (int)MON_CALL(perf_event_open, &attributes,
	    request->thread, ANY_CPU, NO_GROUP, CLOSE_ON_EXEC);

	if (event < 0) {
		is_refused = event != -ESRCH && event != -EMFILE &&
		    event != -ENFILE && event != -ENOMEM;
		return;
	}
	is_used = true;
	if (mon_sys_fcntl(event, F_SETSIG, MON_SAMPLE_SIGNAL) == 0 &&
	    mon_sys_fcntl(event, F_SETOWN_EX, (intptr_t)&owner) == 0 &&
	    mon_sys_fcntl(event, F_SETFL, O_ASYNC) == 0)
		request->page = mon_sys_mmap(
		    NULL, mon_os_page_size(), PROT_READ, MAP_SHARED, event, 0);
	mon_sys_close(event);
}

enum mon_os_event
mon_os_open_event(struct mon_os_timer *timer, uint64_t period_ns, bool dares)
{
	struct request request = {timer->thread, period_ns, MAP_FAILED};

	if (is_refused || (!dares && mon_linux_is_filtered()))
		return MON_OS_EVENT_REFUSED;
	mon_unix_with_descriptors(open_event, &request);
	if (request.page == MAP_FAILED)
		return is_refused ? MON_OS_EVENT_REFUSED : MON_OS_EVENT_FAILED;
	timer->event = request.page;
	return MON_OS_EVENT_OPEN;
}

void
mon_os_close_event(struct mon_os_timer *timer)
{
	mon_os_unmap(timer->event, mon_os_page_size());
}

bool
mon_linux_has_used_events(void)
{
	return is_used;
}
