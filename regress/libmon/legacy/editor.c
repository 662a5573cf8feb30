/*
 * As Perl and Emacs: the BSD calls in any order.  Each letter of the argument
 * is one call, and the nth is followed by 2^n calls of leaf.
 */
#include "work.h"

extern char etext;

main(argc, argv)
	char **argv;
{
	int i;

	for (i = 0; argv[1][i] != 0; i++) {
		switch (argv[1][i]) {
		case '0': moncontrol(0); break;
		case '1': moncontrol(1); break;
		case 's': monstartup(2L, &etext); break;
		case 'c': _mcleanup(); break;
		case 'm': monitor(0); break;
		}
		work(1 << i);
	}
	exit(0);
}
