/* In the manner of 1985: no prototypes, implicit int, a shared tentative. */
#include <mon.h>

extern void monitor();
extern etext;
WORD space[4000];
int total;

main(argc, argv)
char **argv;
{
	register i;

	monitor((int (*)())2, &etext, space, sizeof space / sizeof(WORD), 50);
	for (i = 0; i < 70; i++)
		add(i);
	monitor(0);
	printf("%d\n", total);
	exit(0);
}
