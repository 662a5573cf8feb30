/* AIX's ways to name several ranges. */
#include "work.h"

struct frag { char *p_low, *p_high; } frags[3];
struct prof {
	char *p_low, *p_high;
	unsigned short *p_buff;
	int p_bufsize;
	unsigned p_scale;
} profs[3];
extern struct monglobal { int prof_type; } _mondata;
unsigned short counters[2][2000];

first() { }
second() { burn(100); }
third() { }
fourth() { }

main(argc, argv)
	char **argv;
{
	int i, result;

	frags[0].p_low = (char *)first;
	frags[0].p_high = (char *)second;
	frags[1].p_low = (char *)third;
	frags[1].p_high = (char *)fourth;
	for (i = 0; i < 2; i++) {
		profs[i].p_low = frags[i].p_low;
		profs[i].p_high = frags[i].p_high;
		profs[i].p_buff = counters[i];
		profs[i].p_bufsize = 2000;
	}
	_mondata.prof_type = -1;
	fourth();
	if (is("monitor"))
		result = monitor(first, fourth, profs, -1, 100);
	else if (is("monstartup"))
		result = monstartup((char *)-1, frags);
	else
		result = monstartup(-1, 0);
	first();
	second();
	third();
	third();
	fourth();
	monitor(0);
	exit(result);
}
