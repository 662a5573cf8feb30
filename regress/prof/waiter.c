/*
 * Blocks in several ways, under prof --wall --run.  Each wait lasts until prof
 * has looked at it, and must end as it would have without prof.
 */
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <alloca.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEPT __attribute__((noinline))

enum {
	ENOUGH_LOOKS = 12
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int ends[2], ready[2];
static long prof;
static volatile int sink = 200;

static long
status_of(long pid, const char *field)
{
	char line[256];
	long value = -1;
	FILE *file;

	snprintf(line, sizeof(line), "/proc/%ld/status", pid);
	if ((file = fopen(line, "r")) == NULL)
		abort();
	while (fgets(line, sizeof(line), file) != NULL)
		if (strncmp(line, field, strlen(field)) == 0)
			value = strcmp(field, "State:") == 0 ?
			    line[strlen(field) + 1] :
			    strtol(line + strlen(field), NULL, 10);
	fclose(file);
	return value;
}

/* prof sleeps between its looks, so this counts its sleeps. */
static void
let_it_be_seen(long pid)
{
	long enough;

	while (status_of(pid, "State:") != 'S')
		usleep(1000);
	enough = status_of(prof, "voluntary_ctxt_switches:") + ENOUGH_LOOKS;
	while (status_of(prof, "voluntary_ctxt_switches:") < enough)
		usleep(5000);
}

static void
put_byte(int descriptor)
{
	if (write(descriptor, "", 1) != 1)
		abort();
}

static void *
release(void *unused)
{
	pthread_mutex_lock(&mutex);
	put_byte(ready[1]);
	while (sink != 0)
		usleep(1000);
	let_it_be_seen(getpid());
	put_byte(ends[1]);
	pthread_mutex_unlock(&mutex);
	return unused;
}

/* Leaves return addresses where a later frame will have its variables. */
static KEPT int
litter(int depth)
{
	return depth == 0 ? 0 : litter(depth - 1) + sink;
}

KEPT int
in_read(void)
{
	char bytes[300];

	sink = 0;
	return read(ends[0], bytes, 1) == 1; /* the line of the read */
}

KEPT int
in_alloca(void)
{
	char *bytes = alloca((size_t)sink);

	sink = 0;
	return read(ends[0], bytes, 1) == 1;
}

KEPT int
in_lock(void)
{
	sink = 0;
	return pthread_mutex_lock(&mutex) == 0 &&
	    pthread_mutex_unlock(&mutex) == 0 && in_read();
}

KEPT int
in_epoll(void)
{
	struct epoll_event event = {.events = EPOLLIN};
	const int set = epoll_create1(0);

	epoll_ctl(set, EPOLL_CTL_ADD, ends[0], &event);
	sink = 0;
	return epoll_wait(set, &event, 1, -1) == 1 &&
	    status_of(getpid(), "Threads:") <= 3 && in_read();
}

/* Makes and names x86-64 code that calls its argument. */
KEPT int
in_generated_code(void)
{
	static const unsigned char code[] = {
	    0x55, 0x48, 0x89, 0xe5, /* push %rbp; mov %rsp,%rbp */
	    0xff, 0xd7, 0x5d, 0xc3  /* call *%rdi; pop %rbp; ret */
	};
	void *page =
	    mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
		MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int (*generated)(int (*)(void));
	char path[64];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%ld.map", (long)getpid());
	if (page == MAP_FAILED || (map = fopen(path, "w")) == NULL)
		abort();
	fprintf(map, "%lx %zx made_here\n", (unsigned long)page, sizeof(code));
	fclose(map);
	fprintf(stderr, "%s\n", path);
	memcpy(page, code, sizeof(code));
	memcpy(&generated, &page, sizeof(page));
	return generated(in_read) == 1;
}

static int (*volatile by_pointer)(void) = in_read;

KEPT void
handle(int way)
{
	pthread_t thread;
	char byte;
	int is_good;

	sink = 200;
	pthread_create(&thread, NULL, release, NULL);
	if (read(ready[0], &byte, 1) != 1)
		abort();
	litter(50);
	is_good = way == 0 ? by_pointer() :
	    way == 1	   ? in_alloca() :
	    way == 2	   ? in_lock() :
	    way == 3	   ? in_epoll() :
			     in_generated_code();
	if (!is_good || pthread_join(thread, NULL) != 0)
		exit(1);
}

static inline __attribute__((always_inline)) void
doze(void)
{
	pause();
}

KEPT void *
stay_idle(void *unused)
{
	for (;;)
		doze();
	return unused;
}

/* With an argument, it does all that in a child that has exec'd. */
int
main(int argc, char **argv)
{
	const char *given = getenv("PROF_PID");
	pthread_t thread;
	int status = 1;

	prof = given != NULL ? strtol(given, NULL, 10) : getppid();
	if (argc > 1) {
		char number[32];

		snprintf(number, sizeof(number), "%ld", prof);
		setenv("PROF_PID", number, 1);
		if (fork() == 0)
			execl(argv[1], argv[1], (char *)NULL);
		wait(&status);
		return status != 0;
	}
	if (pipe(ends) != 0 || pipe(ready) != 0)
		return 1;
	pthread_create(&thread, NULL, stay_idle, NULL);
	for (int way = 0; way < 4; way++)
		handle(way);
	if (getenv("GENERATE") != NULL)
		handle(4);
	return 0;
}
