/*
 * Recognises the code that starts main() or a thread.  A name alone does not
 * tell: many programs have a thread_start() or a clone() of their own.
 */
#include <string.h>

#include "analysis/steps.h"
#include "base/glob.h"

#define ANY_FILE "*"

/*
 * The names of start-up functions.  A static program has no libc.so to tell the
 * library's from the user's.  There one of these counts as the library's if its
 * source file matches or, where no file is given, if it calls main() or another
 * starter.
 */
static const struct starter {
	const char *name, *file;
} starters[] = {
    {"_start", NULL},
    {"_start_c", NULL},
    {"__libc_start_main", ANY_FILE},
    {"__libc_start_main_impl", ANY_FILE},
    {"__libc_start_call_main", ANY_FILE},
    {"libc_start_main_stage2", NULL},
    {"clone", NULL},
    {"clone3", NULL},
    {"__clone", ANY_FILE},
    {"__clone3", ANY_FILE},
    {"thread_start", NULL},
    {"start_thread", "*pthread_create.[co]"},
    {"begin_thread", "*wrap_thread.c"},
    {"RtlUserThreadStart", ANY_FILE},
    {"BaseThreadInitThunk", ANY_FILE},
    {"mainCRTStartup", NULL},
    {"__tmainCRTStartup", ANY_FILE},
};

static bool
is_system_library(const struct image *image)
{
	static const char *const patterns[] = {"libc.so*", "libc-[0-9]*",
	    "libpthread[.-]*", "ld-*", "libmon.so*", "mon.dll"};

	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if (glob_matches(patterns[i], base_name(image->name)))
			return true;
	return false;
}

static const struct starter *
starter_named(const struct function *function)
{
	for (size_t i = 0; i < COUNT_OF(starters); i++)
		if (strcmp(function->raw_name, starters[i].name) == 0)
			return &starters[i];
	return NULL;
}

/* Whether a function's name and its library or file prove it start-up code. */
static bool
is_starter(const struct report *report, const struct function *function)
{
	const struct starter *starter = starter_named(function);

	return starter != NULL &&
	    (is_system_library(&report->images[function->image]) ||
		(starter->file != NULL &&
		    glob_matches(starter->file,
			function->file == NULL ? "" : function->file)));
}

bool
is_start_up_call(const struct report *report, uint32_t caller, uint32_t callee)
{
	const struct function *function = &report->functions[caller];
	const struct function *called = &report->functions[callee];

	if (is_profiled(report, caller))
		return false;
	if (function->kind == UNNAMED_CODE)
		return strcmp(called->raw_name, "main") == 0;
	if (starter_named(function) == NULL)
		return false;
	return is_starter(report, function) || is_starter(report, called) ||
	    strcmp(called->raw_name, "main") == 0 ||
	    (*function->raw_name == '_' &&
		(starter_named(called) != NULL ||
		    is_system_library(&report->images[called->image])));
}
