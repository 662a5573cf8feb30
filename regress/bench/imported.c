/*
 * With LOOP, calls an empty function as often as its argument says.  With
 * FUNCTION, defines that.  With JUMP as well, each call takes one more jump.
 */
#include <stdlib.h>

void empty(void);

#ifdef FUNCTION
__attribute__((noinline, aligned(64))) void
empty(void)
{
#ifdef JUMP
	__asm__ volatile("jmp 1f; .p2align 6; 1:");
#else
	__asm__ volatile("");
#endif
}
#endif

#ifdef LOOP
__attribute__((aligned(64))) int
main(int argc, char **argv)
{
	for (long left = strtol(argv[argc - 1], NULL, 10); left > 0;
	     left -= 4) {
		empty();
		empty();
		empty();
		empty();
	}
	return 0;
}
#endif
