/*
 * Generates two functions of x86-64, names them in a perf map, and spends time
 * in the inner one and in what that calls.  A child does the same at the same
 * addresses, with other names.
 */
#include "scenario.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

typedef void entry(void (*callee)(void), long turns);

static const unsigned char code[] = {
    /* outer: push %rbp; mov %rsp,%rbp; call inner; leave; ret */
    0x55, 0x48, 0x89, 0xe5, 0xe8, 2, 0, 0, 0, 0xc9, 0xc3,
    /* inner: 1: dec %rsi; jnz 1b; push %rbp; mov %rsp,%rbp; call *%rdi; ... */
    0x48, 0xff, 0xce, 0x75, 0xfb, 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d,
    0xc3};

enum {
	OUTER_SIZE = 11
};

static __attribute__((noinline)) void
idle(void)
{
	__asm__ volatile("");
}

static __attribute__((noinline)) void
compiled(void)
{
	for (volatile int i = 0; i < 1000000; i++)
		continue;
}

static void
write_map(const char *start, const char *owner)
{
	char path[64];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%ld.map", (long)getpid());
	umask(022);
	unlink(path);
	CHECK((map = fopen(path, "wx")) != NULL);
	fprintf(map, "%p %x %s_outer\n%p %zx %s_inner\n", (const void *)start,
	    OUTER_SIZE, owner, (const void *)(start + OUTER_SIZE),
	    sizeof(code) - OUTER_SIZE, owner);
	CHECK(fclose(map) == 0);
	puts(path);
}

int
main(void)
{
	char *start = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE,
	    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	entry *outer = (entry *)start;
	pid_t child;

	CHECK(start != MAP_FAILED);
	memcpy(start, code, sizeof(code));
	CHECK(mprotect(start, sizeof(code), PROT_READ | PROT_EXEC) == 0);
	CHECK((child = fork()) >= 0);
	write_map(start, child == 0 ? "child" : "parent");
	SPEND (50)
		outer(idle, 1000000);
	SPEND (50)
		outer(compiled, 1);
	CHECK(child == 0 || wait(NULL) == child);
	return 0;
}
