/* For a build without unwinding tables: a leaf, below a chain of frames. */
#include "scenario.h"

#define APART __attribute__((noinline))

static volatile long sink;

static APART void
leaf(void)
{
	for (long i = 0; i < 1000000; i++)
		sink = i;
}

static APART void
inner(void)
{
	leaf();
	sink = 0;
}

static APART void
outer(void)
{
	SPEND (50)
		inner();
}

int
main(void)
{
	outer();
	return 0;
}
