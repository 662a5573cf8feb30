/* What link.c, linker.c, libraries.c and runtime.c share. */
#ifndef MONCC_LINK_H
#define MONCC_LINK_H

#include "flags.h"

/*
 * Makes -lX of -lX_p, and drops other systems' profiling libraries, unless a
 * library by that name exists.  Comes before the other steps of a link.
 */
void adapt_libraries(const struct compiler *compiler, struct request *request);

/* Exits if the program cannot link because dir's runtime needs a newer glibc.
 */
void check_glibc(const struct additions *additions,
    const struct compiler *compiler, const struct request *request,
    const char *dir);

enum linker {
	GNU_LD,
	MOLD,
	OTHER_LINKER
};

/*
 * It asks the linker, since -B, PATH or "mold -run" may choose it too.  A
 * choice of moncc's own, if any, follows the user's.
 */
enum linker find_linker(const struct compiler *compiler,
    const struct request *request, const char *choice);

/* Whether a version script or --exclude-libs applies to libmon.a's symbols. */
bool may_hide_runtime(
    const struct compiler *compiler, const struct request *request);

/* Whether a script of the user's lays out the whole output. */
bool replaces_default_script(
    const struct compiler *compiler, const struct request *request);

/* Before glibc 2.34, threads, dlsym and timers had libraries of their own. */
static inline bool
has_libc_in_parts(const struct compiler *compiler)
{
	return compiler->glibc_minor > 0 && compiler->glibc_minor < 34;
}

#endif
