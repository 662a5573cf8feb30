/* Has a compiler emit hooks, and keep functions in the order of the source. */
#include <string.h>

#include "files.h"
#include "filter/filter.h"

enum {
	C17 = 201710,
	FIRST_GCC_THAT_FOLDS = 5,
	FIRST_GCC_WITH_IPA_RA = 5,
	FIRST_GCC_WITH_ALL_LINES = 12
};

/* The last option that begins with one of the prefixes, or NULL. */
static const char *
last_option(const struct compiler *compiler, const struct request *request,
    const char *const *prefixes)
{
	const struct words *lists[] = {&request->options, &compiler->command};

	for (size_t list = 0; list < sizeof(lists) / sizeof(lists[0]); list++)
		for (size_t i = lists[list]->count; i-- > 0;)
			if (starts_with_any(lists[list]->at[i], prefixes))
				return lists[list]->at[i];
	return NULL;
}

bool
has_option(const struct compiler *compiler, const struct request *request,
    const char *const *prefixes)
{
	return last_option(compiler, request, prefixes) != NULL;
}

static bool
wants_debugging(const struct compiler *compiler, const struct request *request)
{
	const char *option = last_option(compiler, request, LIST("-g"));

	return option != NULL && strcmp(option, "-g0") != 0;
}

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

bool
has_pads(const struct compiler *compiler)
{
	return starts_with_any(
	    compiler->target, LIST("x86_64-linux", "aarch64-linux"));
}

/* The filter's task, if any.  These options rule out a call of __fentry__. */
static unsigned
pads_for(const struct compiler *compiler, const struct request *request)
{
	if (!request->counted || !has_pads(compiler))
		return 0;
	if (starts_with_any(compiler->target, LIST("aarch64")))
		return FILTER_AARCH64_PADS;
	if (has_option(compiler, request,
		LIST("-mno-fentry", "-mcmodel=large", "-fsplit-stack")))
		return 0;
	/* A debugger's breakpoint would miss the calls that sites' pads count.
	 */
	if (in_list(request->optimization, LIST("-O0", "-Og")) &&
	    wants_debugging(compiler, request))
		return FILTER_X86_64_PADS | FILTER_NO_SITES;
	return FILTER_X86_64_PADS;
}

/* With at_entry, the hook comes before the prologue and needs no frame. */
static void
count_calls(struct words *flags, const struct compiler *compiler, bool at_entry)
{
	if (!at_entry)
		ADD(flags, "-fno-omit-frame-pointer");
	/*
	 * With -fipa-ra a caller keeps values in registers that the callee's
	 * own code leaves alone, but its pad or hook may not.  -p turns that
	 * off only until the first #pragma GCC optimize or optimize attribute.
	 */
	if (compiler->gcc >= FIRST_GCC_WITH_IPA_RA)
		ADD(flags, "-fno-ipa-ra");
	if (!compiler->clang) {
		/* gcc for illumos refuses -p in a link, but not for cc1 alone.
		 */
		ADD(flags, compiler->is_illumos ? "-Wp,-p" : "-p",
		    at_entry ? "-mfentry" : NULL);
		return;
	}
	/* A plain -pg would add a start file, the wrong one for -static-pie. */
	ADD(flags, "-Xclang", "-pg");
	/* On Windows the frame pointer does not lead to the return address. */
	if (at_entry || compiler->is_windows)
		ADD(flags, "-Xclang", "-mfentry");
}

static void
time_calls(struct words *flags, const struct compiler *compiler,
    const struct request *request)
{
	/*
	 * The hooks take a function's address, and members of std::string that
	 * clang inlines have none: the library does not export them.
	 */
	const bool late =
	    compiler->clang && (compiler->cxx || request->other_source);

	ADD(flags,
	    late ? "-finstrument-functions-after-inlining" :
		   "-finstrument-functions");
}

/* Whether a link has inputs besides its sources and the system's libraries. */
static bool
has_objects(const struct request *request)
{
	for (size_t i = 0; i < request->preprocessing.count; i++) {
		const char *word = request->preprocessing.at[i];

		if (starts_with_any(word, LIST("-L")) ||
		    (*word != '-' && is_file(word) &&
			!in_list(word, request->sources.at)))
			return true;
	}
	return false;
}

/*
 * At link time clang inlines functions hook and all, and their calls then count
 * as the caller's.  Returns whether -flto stays, as other inputs may need it.
 */
static bool
restrain_lto(struct words *flags, const struct compiler *compiler,
    const struct request *request)
{
	bool stays;

	if (!request->lto || !compiler->clang || !request->counted)
		return request->lto;
	stays = request->stage == STAGE_LINK &&
	    (request->sources.count == 0 || has_objects(request));
	ADD(flags, stays ? "-fno-inline" : "-fno-lto");
	return stays;
}

/*
 * These change the code, and so serve only where that is wanted or the filter
 * cannot work.  They go together: with -fno-reorder-functions alone, gcc 12
 * emits a cold part from which no exception can be caught.
 */
static void
order_by_flags(struct words *flags, const struct compiler *compiler)
{
	ADD(flags, "-fno-toplevel-reorder", "-fno-reorder-functions",
	    "-fno-reorder-blocks-and-partition");
	if (compiler->gcc >= FIRST_GCC_THAT_FOLDS)
		ADD(flags, "-fno-ipa-icf");
}

/* The filter needs a section and a line number for each function. */
static unsigned
order_by_filter(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	const char *lines = compiler->clang ? "-gline-tables-only" : "-g1";
	const bool unwanted = !wants_debugging(compiler, request);

	ADD(&additions->last, "-ffunction-sections");
	/* Older ones give no line to a function that they found a twin of. */
	if (compiler->gcc >= FIRST_GCC_THAT_FOLDS &&
	    compiler->gcc < FIRST_GCC_WITH_ALL_LINES)
		ADD(&additions->last, "-fno-ipa-icf");
	ADD(unwanted ? &additions->last : &additions->first, lines);
	return FILTER_ORDER | (unwanted ? FILTER_DROP_LINES : 0);
}

/*
 * For gcc's -flto.  The line numbers stay in the objects, for the link to use,
 * and the link makes one file of assembly, so that all of it can be ordered.
 */
static unsigned
order_at_link_time(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	if (request->sources.count > 0)
		ADD(wants_debugging(compiler, request) ? &additions->first :
							 &additions->last,
		    "-g1");
	ADD(&additions->last, "-ffunction-sections", "-flto-partition=one");
	return FILTER_ORDER;
}

/* Whether the command will run an assembler on what the compiler makes. */
static bool
makes_assembly(
    const struct compiler *compiler, const struct request *request, bool lto)
{
	if (request->makes_no_code)
		return false;
	if (compiler->clang)
		return request->sources.count > 0 && !lto &&
		    !has_option(
			compiler, request, LIST("-emit-llvm", "--analyze"));
	/* gcc optimizes at link time, -flto or not, if any object asks for it.
	 */
	return request->sources.count > 0 || request->stage == STAGE_LINK;
}

static void
add_hooks(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	struct words *last = &additions->last;
	const bool lto = restrain_lto(last, compiler, request);
	const bool only_c =
	    request->c_source && !request->other_source && !compiler->cxx;
	const bool filtered = makes_assembly(compiler, request, lto) &&
	    can_filter(compiler, request);
	const bool at_link_time = lto || request->sources.count == 0;
	/* A link without -O takes its level from the objects. */
	const bool unoptimized = request->every_call ||
	    (strcmp(request->optimization, "-O0") == 0 &&
		request->sources.count > 0);
	unsigned tasks = filtered ? pads_for(compiler, request) : 0;

	if (only_c)
		accept_old_c(&additions->first, compiler, request);
	if (compiler->gcc && !unoptimized && filtered &&
	    compiler->gcc >= FIRST_GCC_WITH_ALL_LINES && at_link_time)
		tasks |= order_at_link_time(additions, compiler, request);
	else if (compiler->gcc && (!filtered || at_link_time || unoptimized))
		order_by_flags(last, compiler);
	else if (filtered)
		tasks |= order_by_filter(additions, compiler, request);
	ADD(last, "-fasynchronous-unwind-tables");
	if (request->timed)
		time_calls(last, compiler, request);
	else
		count_calls(last, compiler, (tasks & FILTER_X86_64_PADS) != 0);
	/* At -O0 a missing definition is an error without moncc too. */
	if (only_c && (request->timed || request->every_call) &&
	    strcmp(request->optimization, "-O0") != 0)
		tasks |= FILTER_DEFINE_INLINES;
	if (filtered && tasks != 0)
		start_filter(additions, compiler, request, tasks);
}

void
add_compile_flags(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	/* Some of what follows is of no use to the assembler or the linker. */
	if (compiler->clang)
		ADD(&additions->first, "-Qunused-arguments");
	if (request->every_call)
		keep_every_call(&additions->last, compiler, request);
	if (request->counted || request->timed)
		add_hooks(additions, compiler, request);
}
