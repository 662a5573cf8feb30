/* As dash and ash: lowpc 4, a size in bytes, too few slots, no prototype. */
#include "work.h"

#define TEN(m, x) m(x##0) m(x##1) m(x##2) m(x##3) m(x##4) \
	m(x##5) m(x##6) m(x##7) m(x##8) m(x##9)
#define SIXTY(m) TEN(m, f0) TEN(m, f1) TEN(m, f2) TEN(m, f3) TEN(m, f4) TEN(m, f5)
#define DEFINE(f) f() { }
#define CALL(f) f();

SIXTY(DEFINE)

extern int etext();
struct {
	short buf[1024];
	char guard[4096];
} profile;

main(argc, argv)
	char **argv;
{
	int i, pid;

	monitor(4, etext, profile.buf, sizeof profile.buf, 50);
	SIXTY(CALL)
	work(100);
	if (is("burn"))
		burn(200);
	if (is("exit"))
		exit(0);
	if (is("_exit"))
		_exit(0);
	if (is("junk"))
		monitor(0, -1, 1, -1, -1);
	else if (is("subshell") && fork() == 0) {
		/* Outlives its parent's stop. */
		while (access("mon.out", 0) != 0)
			usleep(1000);
		work(7);
		monitor(0);
		printf("%d\n", getpid());
		fflush(stdout);
		_exit(0);
	} else
		monitor(0);
	wait((int *)0);
	for (i = 0; i < sizeof profile.guard; i++)
		if (profile.guard[i] != 0)
			_exit(1);
	if (is("exec"))
		execlp("true", "true", (char *)0);
	_exit(0);
}
