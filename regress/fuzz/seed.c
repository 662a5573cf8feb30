/*
 * A short run whose profiles seed the fuzzers.  An argument leaves it
 * unfinished.  SMALL spares the fuzzer a large histogram.
 */
#include <time.h>
#include <unistd.h>

#ifdef SMALL
#include <mon.h>
#endif

static void
work(int depth)
{
	if (depth > 0)
		work(depth - 1);
	while (clock() < CLOCKS_PER_SEC / 50)
		continue;
}

int
main(int argc, char **argv)
{
#ifdef SMALL
	static WORD buffer[64];
	extern char etext[];

	monitor(2, etext, buffer, 64, 1);
#endif
	(void)argv;
	work(3);
	if (argc > 1)
		_exit(0);
	return 0;
}
