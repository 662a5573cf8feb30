/* The flags that moncc adds, for a compiler that has been identified. */
#ifndef MONCC_FLAGS_H
#define MONCC_FLAGS_H

#include "compiler.h"

struct additions {
	struct words first;	/* the user's arguments may override these */
	struct words libraries; /* these go before any -lc */
	struct words last;
};

/* The compiler, with some of the user's arguments among the additions. */
struct words command_with(const struct compiler *compiler,
    const struct request *request, const struct additions *additions,
    const struct words *arguments);

/* The same with all that is left of the request, and the added libraries. */
const char *const *command_line(const struct compiler *compiler,
    const struct request *request, const struct additions *additions);

/* Whether the target is the one that libmon/format/pads.h describes. */
bool has_pads(const struct compiler *compiler);

/*
 * The last option, perhaps one in MONCC, that begins with one of the prefixes
 * and with none of the others; or "".
 */
const char *last_option(const struct compiler *compiler,
    const struct request *request, const char *const *prefixes,
    const char *const *but_not);
bool has_option(const struct compiler *compiler, const struct request *request,
    const char *const *prefixes);

/* The folder of the target's libmon.a, or NULL if there is none. */
const char *find_runtime(
    const struct compiler *compiler, const struct request *request);

void add_runtime(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir);

/* Then asks for enough spare pads for so many imports.  False if it had. */
bool add_import_pads(struct additions *additions, size_t imports);

#endif
