/*
 * Runs generated x86-64 code at the end of a page.  The unwinder reads ahead
 * into the next, which another thread keeps taking away.
 */
#include "scenario.h"

#include <sys/mman.h>

#include <pthread.h>

/* 1: dec %rdi; jnz 1b; ret */
static const unsigned char code[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
static size_t page;

static void *
take_away(void *next)
{
	for (;;) {
		mprotect(next, page, PROT_NONE);
		mprotect(next, page, PROT_READ);
	}
	return NULL;
}

int
main(void)
{
	pthread_t thread;
	char *pages, *start;

	page = (size_t)sysconf(_SC_PAGESIZE);
	pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE,
	    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(pages != MAP_FAILED);
	start = memcpy(pages + page - sizeof(code), code, sizeof(code));
	CHECK(mprotect(pages, page, PROT_READ | PROT_EXEC) == 0);
	CHECK(pthread_create(&thread, NULL, take_away, pages + page) == 0);
	while (seconds(CLOCK_THREAD_CPUTIME_ID) < 0.5)
		((void (*)(long))start)(1000000);
	return 0;
}
