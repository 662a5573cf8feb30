#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/os.h"

static void *
map_zeros(void *place, size_t size, int flags)
{
	void *memory = MON_SYS(mmap)(
	    place, size, PROT_READ | PROT_WRITE, MAP_ANON | flags, -1, 0);

	return memory == MAP_FAILED ? NULL : memory;
}

void *
mon_os_map(size_t size)
{
	return map_zeros(NULL, size, MAP_PRIVATE);
}

void *
mon_os_map_for_family(size_t size)
{
	return map_zeros(NULL, size, MAP_SHARED);
}

bool
mon_os_map_over(void *memory, size_t size)
{
	return map_zeros(memory, size, MAP_PRIVATE | MAP_FIXED) != NULL;
}

void
mon_os_unmap(void *memory, size_t size)
{
	MON_SYS(munmap)(memory, size);
}

size_t
mon_os_page_size(void)
{
	return (size_t)MON_SYS(getpagesize)();
}

/*
 * On a full disk a store into a new page raises SIGBUS, but a system call
 * that stores there only fails.  Any such call would do.
 */
bool
mon_os_commit(void *memory, size_t size)
{
	const size_t page = mon_os_page_size();

	for (size_t at = 0; at < size; at += page) {
		sigset_t *start = (void *)((uint8_t *)memory + at);

		if (MON_SYS(sigpending)(start) != 0)
			return false;
		memset(start, 0, sizeof(*start));
	}
	return true;
}
