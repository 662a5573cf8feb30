/*
 * Changes to preprocessed source, for the few things that hooks would break and
 * that no flag can protect.  moncc compiles the result in place of the file.
 */
#ifndef MONCC_AMEND_H
#define MONCC_AMEND_H

#include "words.h"

/* Those that return text return the same one if nothing needs to change. */

/* A naked function has no frame, and saves nothing around a hook. */
const char *spare_naked_functions(const char *text);

/* gcc cannot call the hook for a return in a function with a musttail call. */
const char *spare_tail_callers(const char *text);

/*
 * Whether an asm statement names .text.  It then takes that for its function's
 * section, and clang would move the rest of the function there without a word.
 */
bool returns_to_text(const char *text);

/*
 * A C99 inline function has no code of its own unless some file declares it
 * extern, nor has GNU C's extern inline unless some file defines it again.
 * Many programs lack that and link all the same, because every call is inlined.
 * With --timed the hooks need the function's address, and with --every-call its
 * code.
 */
struct words inline_names(const char *text); /* with some other words */
const char *define_inlines(const char *text, const struct words *names);

#endif
