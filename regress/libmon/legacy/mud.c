/* As DikuMUD and ircd: monstartup, and a signal that turns profiling on or off. */
#include <signal.h>
#include "work.h"

extern char etext;
int on = 1;

void
toggle()
{
	moncontrol(on = !on);
	signal(SIGUSR1, toggle);
}

main(argc, argv)
	char **argv;
{
	monstartup(atoi(argv[1]), &etext);
	signal(SIGUSR1, toggle);
	work(100);
	kill(getpid(), SIGUSR1);
	work(1000);
	kill(getpid(), SIGUSR1);
	work(20);
	monitor(0);
	work(1000);
	exit(0);
}
