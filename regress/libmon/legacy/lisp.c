/*
 * As Franz Lisp and Elk: 2 up to the break, many times over, and perhaps from
 * a module.
 */
#ifdef MODULE
extern char *sbrk();
static short buf[20000];

profile(on)
{
	if (on)
		monitor(2, sbrk(0L), buf, 20000, 300);
	else
		monitor(0);
}
#endif

#ifdef HOST
#include <dlfcn.h>
#include "work.h"

extern char *sbrk();

main(argc, argv)
	char **argv;
{
	int (*profile)(), i;

	profile = (int (*)())dlsym(dlopen(argv[1], RTLD_NOW), "profile");
	sbrk(800L << 20);
	for (i = 0; i < 50; i++) {
		(*profile)(1);
		work(10);
		(*profile)(0);
		work(1000);
	}
	exit(0);
}
#endif
