/*
 * With -flto, gcc makes its object in the middle of the link.  To get at it,
 * moncc has gcc run moncc in place of the assembler.  That one runs the real
 * assembler, just as it was asked to, and then treats the output.
 */
#ifndef MONCC_ASSEMBLER_H
#define MONCC_ASSEMBLER_H

#include "flags.h"
#include "object/treat.h"

bool can_stand_in(
    const struct compiler *compiler, const struct request *request);
void stand_in(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const struct treatment *treatment);

/* The whole of moncc, when it is run under the name "as". */
int assemble(const char *const *arguments);

#endif
