/* For a build without unwinding tables: a leaf, below a chain of frames. */
#include "scenario.h"

#define APART __attribute__((noinline))

static volatile long sink;

static APART void
leaf(long turns)
{
	for (long i = 0; i < turns; i++)
		sink = i;
}

static APART void
inner(long own_turns)
{
	leaf(1000000 - own_turns);
	for (long i = 0; i < own_turns; i++)
		sink = i;
	sink = 0;
}

static APART void
outer(void)
{
	SPEND (50)
		inner(sink);
	SPEND (50)
		inner(sink + 1000000);
}

int
main(void)
{
	outer();
	return 0;
}
