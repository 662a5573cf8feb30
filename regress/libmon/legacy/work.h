/* Something for the old programs to do. */
#include <stdio.h>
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

burn(ms)
{
	clock_t end = clock() + ms * (CLOCKS_PER_SEC / 1000);
	volatile int i;

	while (clock() < end)
		for (i = 0; i < 50000; i++)
			;
}
