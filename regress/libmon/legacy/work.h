/* Something for the old programs to do. */
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

#define is(word) (strcmp(argv[1], word) == 0)

leaf()
{
}

work(calls)
{
	while (calls-- > 0)
		leaf();
}

/* Reads the CPU clock seldom, for the reason that scenario.h gives. */
burn(ms)
{
	clock_t end = clock() + ms * 1000L, left;
	struct timeval then, now;
	volatile int i;

	while ((left = end - clock()) > 0) {
		gettimeofday(&then, NULL);
		do {
			for (i = 0; i < 50000; i++)
				;
			gettimeofday(&now, NULL);
		} while ((now.tv_sec - then.tv_sec) * 1000000 +
		    now.tv_usec - then.tv_usec < left);
	}
}
