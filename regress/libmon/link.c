/* Calls from every stage of a program's life, and a little time. */
#include "scenario.h"

#define APART __attribute__((noinline))

static volatile int calls;

static APART void
leaf(void)
{
	calls++;
}

static APART void
burn(void)
{
	spin(100);
}

static __attribute__((constructor)) void
before_main(void)
{
	leaf();
}

static void
at_exit(void)
{
	REPEAT (20)
		leaf();
}

static __attribute__((destructor)) void
after_main(void)
{
	REPEAT (300)
		leaf();
}

int
main(void)
{
	CHECK(atexit(at_exit) == 0);
	REPEAT (4000)
		leaf();
	burn();
	return 0;
}
