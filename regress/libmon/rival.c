/* Replaces the new live file at the worst moment, as another run might. */
#include "scenario.h"

#include <fcntl.h>
#include <sys/syscall.h>

/* The runtime calls this in place of the C library's. */
UNHOOKED int
close(int fd)
{
	static bool replaced;
	const int result = (int)syscall(SYS_close, fd);

	if (!replaced && unlink("mon.out.live") == 0) {
		replaced = true;
		CHECK(creat("mon.out.live", 0666) >= 0);
	}
	return result;
}

int
main(void)
{
	return 0;
}
