/* gcc -O2 makes scale.constprop.0, and puts it next to a function run once. */
#include "scenario.h"

static volatile long total;

static __attribute__((noinline)) void
scale(long value, long factor)
{
	total += value * factor;
}

static __attribute__((noinline)) void
once(void)
{
	total = 0;
}

int
main(void)
{
	once();
	REPEAT (190000)
		scale(left, 3);
	return 0;
}
