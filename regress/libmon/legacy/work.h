/* Something for the old programs to do. */
#include <stdio.h>
#include "../../spend.h"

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
	spin(ms);
}
