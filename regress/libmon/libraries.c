/* A host for the libraries made from plugin.c. */
#include "scenario.h"

#include <dlfcn.h>
#include <mon.h>
#include <stdint.h>

/* Lets the program link without libmon too. */
#pragma weak monstartup

typedef void entry(long calls, long ms);

static entry *
find(void *library, const char *name)
{
	entry *function = (entry *)dlsym(library, name);

	CHECK(function != NULL);
	return function;
}

/* Linked libraries, by name. */
static void
linked(void)
{
	for (char **name = arguments; *name != NULL; name++)
		find(RTLD_DEFAULT, *name)(
		    100, 100 / (long)(name - arguments + 1));
}

/* load FILE NAME CALLS MS open|close ...: prints where each function was. */
static void
load(void)
{
	for (char **step = arguments; *step != NULL; step += 5) {
		void *library = dlopen(step[0], RTLD_NOW);

		if (library == NULL)
			fputs(dlerror(), stderr);
		CHECK(library != NULL);
		find(library, step[1])(number(step[2]), number(step[3]));
		printf("%p\n", dlsym(library, step[1]));
		if (strcmp(step[4], "close") == 0)
			CHECK(dlclose(library) == 0);
	}
}

/* load_apart deep|apart open|close: too briefly for a sample. */
static void
load_apart(void)
{
#ifdef __GLIBC__
	void *library = strcmp(arguments[0], "deep") == 0 ?
	    dlopen("./red.so", RTLD_NOW | RTLD_DEEPBIND) :
	    dlmopen(LM_ID_NEWLM, "./red.so", RTLD_NOW);

	CHECK(library != NULL);
	find(library, "red")(100, 0);
	if (strcmp(arguments[1], "close") == 0)
		CHECK(dlclose(library) == 0);
#endif
}

static void
load_then_move(void)
{
	void *library = dlopen("./red.so", RTLD_NOW);

	CHECK(library != NULL && chdir("elsewhere") == 0);
	find(library, "red")(100, 100);
}

static void
load_then_die(void)
{
	load();
	abort();
}

/* range SIZE: covers only red(), which has that size. */
static void
range(void)
{
	entry *red = find(dlopen("./red.so", RTLD_NOW), "red");
	const uintptr_t end = (uintptr_t)red + (uintptr_t)number(arguments[0]);

	CHECK(monstartup(red, end) == 0);
	red(100, 100);
	spin(100);
}

static void
in_libc(void)
{
	static char text[1 << 16];

	memset(text, '1', sizeof(text) - 1);
	SPEND (300)
		CHECK(strtoul(text, NULL, 10) != 0);
}

static void
in_vdso(void)
{
	SPEND_WHOLE (300)
		REPEAT (10000)
			seconds(CLOCK_MONOTONIC);
}

MAIN(SCENARIO(linked), SCENARIO(load), SCENARIO(load_apart),
    SCENARIO(load_then_move), SCENARIO(load_then_die), SCENARIO(range),
    SCENARIO(in_libc), SCENARIO(in_vdso))
