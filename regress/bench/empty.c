/* The loop whose calls are measured, in the program or in a library. */
#define EMPTY(name)                                                   \
	static __attribute__((noinline, aligned(64))) void name(void) \
	{                                                             \
		__asm__ volatile("");                                 \
	}

EMPTY(first)
EMPTY(second)
EMPTY(third)
EMPTY(fourth)

void *call_empty_functions(void *calls);

__attribute__((aligned(64))) void *
call_empty_functions(void *calls)
{
	for (long left = *(const long *)calls; left > 0; left -= 4) {
		first();
		second();
		third();
		fourth();
	}
	return 0;
}
