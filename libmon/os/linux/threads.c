/* What the kernel knows of the process's threads. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "os/linux/linux.h"

uint64_t
mon_os_thread_id(void)
{
	return (uint64_t)MON_CALL(gettid);
}

void
mon_os_thread_name(char name[MON_LIVE_NAME_SIZE])
{
	MON_CALL(prctl, PR_GET_NAME, name);
}

struct listing {
	void (*found)(uint64_t id);
};

static void
list_thread(const char *name, void *argument)
{
	const struct listing *listing = argument;
	const uint64_t id = strtoul(name, NULL, 10);

	if (id != 0 && !mon_linux_is_worker(id))
		listing->found(id);
}

static void
list_threads(void *listing)
{
	mon_unix_list_directory("/proc/self/task", list_thread, listing);
}

void
mon_os_list_threads(void (*found)(uint64_t id))
{
	if (!mon_linux_is_only_thread())
		mon_unix_with_descriptors(
		    list_threads, &(struct listing){.found = found});
}

struct schedule {
	pid_t thread;
	uint64_t waited_ns;
};

/* The file has the time on a CPU, then the time spent waiting for one. */
static void
read_schedule(void *argument)
{
	static const char folder[] = "/proc/self/task/", file[] = "/schedstat";
	struct schedule *schedule = argument;
	char buffer[64], text[64] = "", *path, *second;
	int descriptor;

	path = buffer + sizeof(buffer) - sizeof(file);
	memcpy(path, file, sizeof(file));
	for (pid_t rest = schedule->thread; rest > 0; rest /= 10)
		*--path = (char)('0' + rest % 10);
	path -= sizeof(folder) - 1;
	memcpy(path, folder, sizeof(folder) - 1);
	if ((descriptor = mon_sys_open(path, O_RDONLY | O_CLOEXEC, 0)) < 0)
		return;
	if (mon_sys_read(descriptor, text, sizeof(text) - 1) > 0 &&
	    (second = strchr(text, ' ')) != NULL)
		schedule->waited_ns = strtoull(second, NULL, 10);
	mon_sys_close(descriptor);
}

/* A filter that the program has added may kill for opening a file. */
uint64_t
mon_os_waited_ns(const struct mon_os_timer *timer)
{
	struct schedule schedule = {timer->thread, 0};

	if (!mon_linux_is_newly_filtered())
		mon_unix_with_descriptors(read_schedule, &schedule);
	return schedule.waited_ns;
}
