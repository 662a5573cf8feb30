/* A program with a malloc of its own, which is profiled like the rest. */
#include "scenario.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static max_align_t heap[1 << 16];
static atomic_size_t used;
static atomic_long mallocs;

void *
malloc(size_t size)
{
	const size_t units = size / sizeof(heap[0]) + 1;
	const size_t at = atomic_fetch_add(&used, units);

	mallocs++;
	CHECK(at + units < COUNT(heap) / 2);
	return &heap[at];
}

void *
calloc(size_t nmemb, size_t size)
{
	return malloc(nmemb * size);
}

void *
realloc(void *ptr, size_t size)
{
	void *moved = malloc(size);

	return ptr == NULL ? moved : memmove(moved, ptr, size);
}

void
free(void *ptr)
{
	(void)ptr;
}

static void *
allocate(void *unused)
{
	REPEAT (500)
		free(malloc(10));
	return unused;
}

static __attribute__((constructor(101))) void
earliest(void)
{
	allocate(NULL);
}

/* Prints how often malloc had been called on entry, and in all. */
int
main(void)
{
	const long before_main = mallocs;
	pthread_t thread;
	char line[50];

	CHECK(pthread_create(&thread, NULL, allocate, NULL) == 0);
	CHECK(pthread_join(thread, NULL) == 0);
	spin(20);
	snprintf(line, sizeof(line), "%ld %ld\n", before_main, (long)mallocs);
	return write(STDOUT_FILENO, line, strlen(line)) < 0;
}
