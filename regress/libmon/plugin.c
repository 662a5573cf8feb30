/* A library whose names all begin with NAME, and whose code is always alike. */
#include "scenario.h"

#ifndef NAME
#define NAME plugin
#endif
#define JOIN(first, second) first##second
#define NAMED(first, second) JOIN(first, second)

void NAME(long calls, long ms);

static void
NAMED(NAME, _leaf)(void)
{
}

void
NAME(long calls, long ms)
{
	REPEAT (calls)
		NAMED(NAME, _leaf)();
	spin(ms);
}
