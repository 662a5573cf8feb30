/* Exits with 0 if profil(2) behaves, and otherwise says how it does not. */
#include <sys/wait.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef __GLIBC__
int profil(unsigned short *, size_t, size_t, unsigned);
#endif

#include "../spend.h"

enum {
	BUCKETS = 256,
	SCALE_16_BYTES = 0x2000,
	LEAD = 16 /* buckets before work */
};

static unsigned short buckets[2 * BUCKETS];

/* Takes a fifth of a second, which is 20 of profil's ticks. */
__attribute__((noinline)) static void
work(void)
{
	spin_away(whole_budget(200));
}

static void
start(size_t count, unsigned scale)
{
	memset(buckets, 0, sizeof(buckets));
	if (profil(buckets, count * sizeof(*buckets),
		(uintptr_t)work - (uintptr_t)16 * LEAD, scale) != 0) {
		perror("profil");
		exit(1);
	}
}

/* Prints the number of ticks, for the caller to measure. */
static void
expect(int from, int to, int has_any, const char *what)
{
	int ticks = 0;

	for (int i = from; i < to; i++)
		ticks += buckets[i];
	if ((ticks > 0) != has_any) {
		fprintf(stderr, "%s: %d ticks\n", what, ticks);
		exit(1);
	}
	if (has_any)
		printf("%d\n", ticks);
	fflush(stdout);
}

int
main(void)
{
	start(BUCKETS, SCALE_16_BYTES);
	work();
	expect(LEAD, BUCKETS, 1, "in work");

	start(LEAD, SCALE_16_BYTES);
	work();
	expect(LEAD, 2 * BUCKETS, 0, "past the buffer");

#ifndef __GLIBC__ /* which samples at a scale of 0, and not in a child */
	int status = 0;

	start(BUCKETS, 0);
	work();
	expect(0, 2 * BUCKETS, 0, "when off");

	start(BUCKETS, SCALE_16_BYTES);
	if (fork() == 0) {
		work();
		expect(LEAD, BUCKETS, 1, "in a child");
		execlp("sh", "sh", "-c",
		    "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done", NULL);
		exit(1);
	}
	if (wait(&status) < 0 || status != 0) {
		fputs(
		    "the child, or the program that it ran, failed\n", stderr);
		return 1;
	}
#endif
	return 0;
}
