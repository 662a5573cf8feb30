/* How to compile with hooks: the flags, and what to do with the object. */
#ifndef MONCC_PLAN_H
#define MONCC_PLAN_H

#include "flags.h"
#include "object/treat.h"

/* What moncc does for the sake of a source that would not compile otherwise. */
enum concession {
	NO_COMMON_SYMBOLS = 1,
	NO_SECTIONS = 2, /* one for each function */
	NO_ROOM = 4,
	NO_IMPLIED_CALLS = 8,
	OWN_HOOKS = 16, /* the compiler only leaves room for them */
	NO_HOOKS = 32,
	OLD_C = 64
};

struct plan {
	struct additions flags;
	struct treatment treatment;
	const char *obstacle; /* why there can be no hooks; or NULL */

	bool is_c;
	bool has_sections; /* now or in the link, each function gets one */

	/* See amend.h. */
	bool spares_naked, spares_tail_callers, defines_inlines;
};

struct plan plan_compile(const struct compiler *compiler,
    const struct request *request, const struct input *input,
    unsigned concessions);

/* For the code that gcc makes in a link, if any object was made with -flto. */
struct plan plan_link(
    const struct compiler *compiler, const struct request *request);

void keep_every_call(struct words *flags, const struct compiler *compiler);

#endif
