/* As FluffOS, B News and tcsh: only the stop, from C or C++. */
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
void monitor(int, int, int, int, int);
#endif

void leaf(void) { }

int
main(void)
{
	leaf();
	leaf();
	monitor(0, 0, 0, 0, 0);
	leaf();
	_exit(0);
}

#ifdef __cplusplus
}
#endif
