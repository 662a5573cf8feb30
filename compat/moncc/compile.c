/* Has a compiler emit hooks, and leave functions as they were written. */
#include "flags.h"

enum {
	C17 = 201710
};

/* Undoes the changes of default that have outlawed K&R C. */
static void
accept_old_c(struct words *flags, const struct compiler *compiler,
    const struct request *request)
{
	ADD(flags, "-fcommon");
	if (compiler->c_standard > C17)
		ADD(flags, "-std=gnu17");
	if (compiler->gcc >= 14)
		ADD(flags, "-fpermissive");
	if (compiler->clang && !request->strict)
		ADD(flags, "-Wno-error=implicit-function-declaration",
		    "-Wno-error=implicit-int", "-Wno-error=int-conversion",
		    "-Wno-error=incompatible-pointer-types",
		    "-Wno-error=return-type");
}

static void
keep_every_call(struct words *flags, const struct compiler *compiler,
    const struct request *request)
{
	ADD(flags, "-fno-inline", "-fno-optimize-sibling-calls");
	if (compiler->gcc)
		ADD(flags, "-fno-ipa-pure-const", "-fno-ipa-cp",
		    "-fno-ipa-sra");
	if (compiler->gcc >= 11)
		ADD(flags, "-fno-ipa-modref");
	/* At link time gcc deletes calls in spite of all these. */
	if (compiler->gcc && request->lto &&
	    (request->c_source || request->other_source))
		ADD(flags, "-fno-lto");
	/*
	 * clang deletes a call that has no effect, and has no flag against it.
	 * Its coverage counters are an effect; nothing reads or writes them
	 * out.
	 */
	if (compiler->clang)
		ADD(flags, "-Xclang", "-fprofile-instrument=clang");
}

static void
count_calls(struct words *flags, const struct compiler *compiler,
    const struct request *request)
{
	ADD(flags, "-fno-omit-frame-pointer");
	if (!compiler->clang) {
		ADD(flags, "-p");
		return;
	}
	/* A plain -pg would add a start file, the wrong one for -static-pie. */
	ADD(flags, "-Xclang", "-pg");
	/* There the frame pointer does not lead to the return address. */
	if (compiler->is_windows)
		ADD(flags, "-Xclang", "-mfentry");
	/*
	 * At link time clang inlines functions hook and all, and their calls
	 * then count as the caller's.  A link may need -flto for other inputs.
	 */
	if (request->lto)
		ADD(flags,
		    request->stage == STAGE_LINK ? "-fno-inline" : "-fno-lto");
}

void
add_compile_flags(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	struct words *first = &additions->first, *last = &additions->last;

	/* Some of what follows is of no use to the assembler or the linker. */
	if (compiler->clang)
		ADD(first, "-Qunused-arguments");
	if (request->every_call)
		keep_every_call(last, compiler, request);
	if (!request->counted && !request->timed)
		return;

	if (request->c_source && !request->other_source && !compiler->cxx)
		accept_old_c(first, compiler, request);
	/*
	 * A range is named by two functions, so they must stay in order.  They
	 * must then stay whole too: with -fno-reorder-functions alone, gcc 12
	 * emits a cold part from which no exception can be caught.
	 */
	if (compiler->gcc)
		ADD(last, "-fno-toplevel-reorder", "-fno-reorder-functions",
		    "-fno-reorder-blocks-and-partition", "-fno-ipa-icf");
	else if (compiler->clang && !compiler->is_windows && !compiler->cxx &&
	    request->c_source && !request->other_source &&
	    !request->from_pipe && !request->makes_no_code)
		keep_source_order(additions, compiler, request);
	ADD(last, "-fasynchronous-unwind-tables");
	if (request->timed)
		ADD(last, "-finstrument-functions");
	else
		count_calls(last, compiler, request);
}
