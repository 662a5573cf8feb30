/* calls COUNT [threads | outside | paused]: makes COUNT calls in all. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *call_empty_functions(void *calls);
int monstartup(uintptr_t low, uintptr_t high);
int moncontrol(int mode);

int
main(int argc, char **argv)
{
	const char *mode = argc > 2 ? argv[2] : "";
	long calls = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
	pthread_t other;

	if (strcmp(mode, "outside") == 0)
		monstartup((uintptr_t)main, (uintptr_t)main + 1);
	if (strcmp(mode, "paused") == 0)
		moncontrol(0);
	if (strcmp(mode, "threads") != 0)
		return call_empty_functions(&calls) != NULL;
	calls /= 2;
	if (pthread_create(&other, NULL, call_empty_functions, &calls) != 0)
		return 1;
	call_empty_functions(&calls);
	return pthread_join(other, NULL);
}
