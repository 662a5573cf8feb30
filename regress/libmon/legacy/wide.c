/* What an unprototyped call leaves above an int is anybody's guess. */
#include "work.h"

#define WIDE(n) ((long)(0x5a5a5a5aLL << 32 | (n)))

extern char etext;
short buf[4000];

main()
{
	monitor(2L, &etext, buf, WIDE(4000), WIDE(500));
	work(100);
	exit(0);
}
