/* As System V's sh: a monitor of its own, on profil(2). */
#include "work.h"

extern char etext;
unsigned short buckets[4096];

monitor(low, buf, size)
	char *low;
	unsigned short *buf;
{
	profil(buf, (long)size, low, low ? 0x10000 : 0);
}

main()
{
	int i, ticks = 0;

	monitor((char *)leaf, buckets, sizeof buckets);
	work(100);
	burn(300);
	monitor((char *)0, buckets, 0);
	for (i = 0; i < 4096; i++)
		ticks += buckets[i];
	printf("%d\n", ticks);
	exit(0);
}
