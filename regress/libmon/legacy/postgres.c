/* As PostgreSQL: changes directory to steer the file. */
#include "work.h"

main()
{
	work(100);
	mkdir("backend", 0777);
	exit(chdir("backend"));
}
