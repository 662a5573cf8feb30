/* As MacAnova: a constant highpc, from the days when text began at 0. */
#include <mon.h>
#include "work.h"

extern char *malloc();

main()
{
	WORD *buf = (WORD *)malloc(4000L * sizeof(WORD));

	monitor((int (*)())2, (int (*)())30000, buf, 4000, MPROGS0);
	work(100);
	puts("done");
	exit(0);
}
