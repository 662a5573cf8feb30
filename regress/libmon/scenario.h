/*
 * What the test programs share; include it first.  Nothing here has a hook, so
 * a profile shows only the functions of the program itself.
 */
#ifndef SCENARIO_H
#define SCENARIO_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "../spend.h"

#define UNHOOKED __attribute__((no_instrument_function))
#define HELPER static inline __attribute__((always_inline)) UNHOOKED
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CHECK(truth) check(truth, #truth, __LINE__)
#define REPEAT(times) for (long left = (times); left > 0; left--)

HELPER void
check(bool truth, const char *text, int line)
{
	if (!truth) {
		fprintf(
		    stderr, "line %d: not %s (errno %d)\n", line, text, errno);
		_exit(99);
	}
}

HELPER void
skip(const char *reason)
{
	puts(reason);
	exit(77);
}

HELPER long
number(const char *text)
{
	return strtol(text, NULL, 10);
}

/* Only the plain back end may wake a sleeper; libmon(7) says when. */
HELPER void
nap(long ms)
{
	struct timespec length = {ms / 1000, ms % 1000 * 1000000};

	while (nanosleep(&length, &length) != 0) {
		const char *system = getenv("SYSTEM");

		CHECK(errno == EINTR && system && strcmp(system, "posix") == 0);
	}
}

struct scenario {
	const char *name;
	void (*play)(void);
};

/* clang-format off */
#define SCENARIO(function) {#function, function}
/* clang-format on */

/* What follows the scenario's name on the command line. */
static __attribute__((unused)) char **arguments;

/* Defines a main that plays the scenario named by its first argument. */
#define MAIN(...)                                                   \
	UNHOOKED int main(int argc, char **argv)                    \
	{                                                           \
		static const struct scenario all[] = {__VA_ARGS__}; \
		size_t i = 0;                                       \
                                                                    \
		CHECK(argc > 1);                                    \
		while (strcmp(all[i].name, argv[1]) != 0) {         \
			i++;                                        \
			CHECK(i < COUNT(all));                      \
		}                                                   \
		arguments = argv + 2;                               \
		all[i].play();                                      \
		return 0;                                           \
	}

#endif
