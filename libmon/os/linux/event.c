/*
 * A perf event that signals one thread.  It counts user mode only, which needs
 * no privilege, and it lives on after its descriptor while a page is mapped.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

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

void *
mon_linux_open_event(pid_t thread, uint64_t period_ns)
{
	struct event_attributes attributes = {.type = TYPE_SOFTWARE,
	    .size = sizeof(attributes),
	    .config = TASK_CLOCK,
	    .sample_period = period_ns,
	    .exclude_kernel = 1,
	    .exclude_hypervisor = 1};
	const struct f_owner_ex owner = {F_OWNER_TID, thread};
	const int event = (int)syscall(SYS_perf_event_open, &attributes, thread,
	    ANY_CPU, NO_GROUP, (unsigned long)CLOSE_ON_EXEC);
	void *page = MAP_FAILED;

	if (event < 0)
		return NULL;
	if (fcntl(event, F_SETSIG, MON_SAMPLE_SIGNAL) == 0 &&
	    fcntl(event, F_SETOWN_EX, &owner) == 0 &&
	    fcntl(event, F_SETFL, O_ASYNC) == 0)
		page = mmap(
		    NULL, mon_os_page_size(), PROT_READ, MAP_SHARED, event, 0);
	close(event);
	return page == MAP_FAILED ? NULL : page;
}
