/*
 * Lets a live file fill further after its process has lost the right to open
 * it.  The file is made long at first, as one hole, and mremap maps more of it.
 */
#include <sys/mman.h>

#include "os/linux/linux.h"

enum {
	BLOCK_SIZE = 512,
	USUAL_ROOM = 2 * 1024 * 1024,
	/* Root may give up its rights for good.  This holds full tables. */
	ROOTS_ROOM = 64 * 1024 * 1024
};

/* The first length shows whether the file system has holes. */
uint64_t
mon_unix_more_room(int descriptor, uint64_t room)
{
	struct stat status;

	if (room == 0)
		return USUAL_ROOM;
	return room == USUAL_ROOM && mon_sys_fstat(descriptor, &status) == 0 &&
		status.st_uid == 0 &&
		status.st_blocks < USUAL_ROOM / BLOCK_SIZE / 2 ?
	    ROOTS_ROOM :
	    room;
}

/* With 0 for the old size, mremap makes a second mapping from that page on. */
void *
mon_os_map_further(
    const struct mon_os_file *file, void *end, uint64_t offset, size_t size)
{
	const size_t page = mon_os_page_size();
	long start;

	if (offset + size > file->room)
		return NULL;
	start = MON_CALL(
	    mremap, (char *)end - page, 0, page + size, MREMAP_MAYMOVE);
	if (mon_call_failed(start))
		return NULL;
	mon_os_unmap((void *)start, page);
	mon_unix_share((char *)start + page, size);
	return (char *)start + page;
}
