/*
 * The assembly filter.  The compiler runs moncc in place of the assembler, so
 * moncc can put functions in source order and leave room for counters after
 * the optimizer has done just what it would have done alone.
 */
#ifndef MONCC_FILTER_H
#define MONCC_FILTER_H

#include "../flags.h"

#define FILTER_DIR "/lib/mon/filter/" /* under the root */
#define FILTER_GREETING "--moncc"     /* as with this option just succeeds */

enum filter_task {
	FILTER_ORDER = 1,	/* functions go in source order */
	FILTER_DROP_LINES = 2,	/* the user did not ask for line numbers */
	FILTER_X86_64_PADS = 4, /* see libmon/format/pads.h */
	FILTER_AARCH64_PADS = 8,
	FILTER_DEFINE_INLINES = 16, /* see inlines.c */
	FILTER_NO_SITES = 32, /* every call enters at the function's start */
	FILTER_CLANG = 64,    /* the compiler is clang */
	FILTER_OLD_GCC = 128  /* an optimize pragma undoes its -fno-ipa-ra */
};

/* What the moncc that starts the compiler tells the one that filters. */
struct filter_plan {
	unsigned tasks;
	/* The path of the real assembler, or clang's command to assemble. */
	struct words assembler;
	/* The compiler's command without sources or outputs; may be empty. */
	struct words compiler;
	struct words sources; /* those that can be read again */
	struct words inputs;  /* base names of sources and objects, in order */
};

bool can_filter(const struct compiler *compiler, const struct request *request);
/* Call this once the additions hold every flag that bears on the code. */
void start_filter(struct additions *additions, const struct compiler *compiler,
    const struct request *request, unsigned tasks);
/* With -S no assembler runs, so moncc filters the files afterwards. */
void filter_output(const struct request *request);

/* The plan travels in the environment. */
void export_plan(const struct filter_plan *plan);
struct filter_plan import_plan(void);

/* The whole of moncc, when it is run under the name "as". */
_Noreturn void assemble(const char *const *arguments);

/* Rewrites a file of assembly, according to the exported plan. */
void filter_file(const char *path);

#endif
