#include "plan.h"

#include <stdlib.h>
#include <string.h>

#include "assembler.h"
#include "format/remarks.h"
#include "idle_pad.h"
#include "system.h"

enum {
	C17 = 201710,
	FIRST_GCC_THAT_FOLDS = 5,
	/* Before that, the room lies outside the unwinding and line tables. */
	FIRST_GCC_WITH_ROOM = 11,
	FIRST_CLANG_WITH_ROOM = 10,
	FIRST_GCC_WITH_MODREF = 11,
	FIRST_GCC_WITH_ALL_LINES = 12,
	FIRST_STRICT_GCC = 14
};

/* A plan in the making. */
struct planner {
	const struct compiler *compiler;
	const struct request *request;
	struct plan plan;
	unsigned concessions;
	bool sees_object; /* and so can change it */
	bool is_unoptimized;
};

static bool
is_given(const struct planner *planner, const char *const *prefixes)
{
	return has_option(planner->compiler, planner->request, prefixes);
}

/* Whether -fNAME is given, and no -fno-NAME follows it. */
static bool
is_on(const struct planner *planner, const char *name)
{
	return has_prefix(
	    last_option(planner->compiler, planner->request,
		LIST(JOIN("-f", name), JOIN("-fno-", name)), LIST(NULL)),
	    JOIN("-f", name));
}

static bool
has_sanitizer(const struct planner *planner, const char *name)
{
	const struct words *options = &planner->request->options;

	for (size_t i = 0; i < options->count; i++)
		if (has_prefix(options->at[i], "-fsanitize=") &&
		    strstr(options->at[i], name) != NULL)
			return true;
	return false;
}

/* Some options that begin with -g only say how to write what others ask for. */
static bool
wants_debugging(const struct planner *planner)
{
	return !in_list(last_option(planner->compiler, planner->request,
			    LIST("-g", "--debug"),
			    LIST("-gz", "-gno-", "-gcc-", "-gcolumn-",
				"-gdwarf32", "-gdwarf64", "-gen-", "-ggnu-",
				"-gpubnames", "-grecord-", "-gstrict-")),
	    LIST("", "-g0", "-ggdb0"));
}

/* Undoes the changes of default that have outlawed K&R C. */
static void
accept_old_c(struct planner *planner)
{
	const struct compiler *compiler = planner->compiler;
	struct words *flags = &planner->plan.flags.first;

	if (compiler->c_standard > C17)
		ADD(flags, "-std=gnu17");
	if (compiler->gcc >= FIRST_STRICT_GCC)
		ADD(flags, "-fpermissive");
	if (compiler->clang &&
	    !in_list("-Werror", planner->request->options.at))
		ADD(flags, "-Wno-error=implicit-function-declaration",
		    "-Wno-error=implicit-int", "-Wno-error=int-conversion",
		    "-Wno-error=incompatible-pointer-types",
		    "-Wno-error=return-type");
}

void
keep_every_call(struct words *flags, const struct compiler *compiler)
{
	ADD(flags, "-fno-inline", "-fno-optimize-sibling-calls");
	if (compiler->gcc)
		ADD(flags, "-fno-ipa-pure-const", "-fno-ipa-cp",
		    "-fno-ipa-sra");
	if (compiler->gcc >= FIRST_GCC_THAT_FOLDS)
		ADD(flags, "-fno-ipa-icf");
	if (compiler->gcc >= FIRST_GCC_WITH_MODREF)
		ADD(flags, "-fno-ipa-modref");
	/*
	 * clang deletes a call that has no effect, and has no flag against it.
	 * Its coverage counters are an effect; nothing reads or writes them
	 * out.
	 */
	if (compiler->clang)
		ADD(flags, "-Xclang", "-fprofile-instrument=clang");
}

/* The user's own room is for the user's own patches. */
static bool
can_leave_room(const struct planner *planner)
{
	const struct compiler *compiler = planner->compiler;

	return planner->sees_object && (planner->concessions & NO_ROOM) == 0 &&
	    !planner->request->stops_at_assembly &&
	    (compiler->gcc >= FIRST_GCC_WITH_ROOM ||
		compiler->clang >= FIRST_CLANG_WITH_ROOM) &&
	    !is_given(planner,
		LIST("-fpatchable-function-entry", "-mnop-mcount",
		    "-mrecord-mcount"));
}

/*
 * On x86-64 Linux the hook comes before the prologue, and needs no frame.  But
 * unless a function begins by making one, gdb stops at its first byte, where
 * gcc's -O0 code and all of clang's cannot yet show their arguments.  So there
 * the room holds FRAME_LEAD too, or else gcc's hook follows the prologue.
 */
static void
place_hook(struct planner *planner)
{
	struct treatment *treatment = &planner->plan.treatment;
	struct words *flags = &planner->plan.flags.last;
	const bool is_gcc = planner->compiler->gcc != 0;
	const bool is_for_gdb =
	    (planner->is_unoptimized || !is_gcc) && wants_debugging(planner);
	size_t room = LEAST_ROOM;

	if (!has_pads(planner->compiler) ||
	    is_given(planner, LIST("-mno-fentry", "-mcmodel=large")))
		return;
	treatment->has_room = can_leave_room(planner);
	treatment->has_hooks_first =
	    treatment->has_room || !is_for_gdb || !is_gcc;
	if (!treatment->has_hooks_first)
		ADD(flags, "-mno-fentry");
	if (!treatment->has_room)
		return;
	treatment->lacks_hooks = (planner->concessions & OWN_HOOKS) != 0 &&
	    is_gcc && !planner->request->lto;
	if (treatment->lacks_hooks)
		room = MON_PAD_SIZE;
	if (is_on(planner, "split-stack"))
		room += LONGEST_LEAD;
	else if (is_for_gdb)
		room += SIZE(FRAME_LEAD);
	ADD(flags, formatted("-fpatchable-function-entry=%u", (unsigned)room));
}

static void
count_calls(struct planner *planner)
{
	const struct compiler *compiler = planner->compiler;
	const struct treatment *treatment = &planner->plan.treatment;
	struct words *flags = &planner->plan.flags.last;

	place_hook(planner);
	/* A hook after the check of the stack is missed, or hides the caller.
	 */
	if (is_on(planner, "split-stack") && !treatment->has_room) {
		planner->plan.obstacle =
		    "-fsplit-stack needs pads; see moncc(1)";
		return;
	}
	if (treatment->lacks_hooks)
		return;
	if (!treatment->has_hooks_first)
		ADD(flags, "-fno-omit-frame-pointer");
	/* gcc for illumos refuses -p in a link, but not for cc1 alone. */
	if (!compiler->clang) {
		ADD(flags, compiler->is_illumos ? "-Wp,-p" : "-p",
		    treatment->has_hooks_first ? "-mfentry" : NULL);
		return;
	}
	/* A plain -pg would also ask for frame pointers. */
	ADD(flags, "-Xclang", "-pg");
	/* On Windows the frame pointer does not lead to the return address. */
	if (treatment->has_hooks_first || compiler->is_windows)
		ADD(flags, "-Xclang", "-mfentry");
}

static void
add_hooks(struct planner *planner, bool is_cxx)
{
	struct words *flags = &planner->plan.flags.last;

	ADD(flags, "-fasynchronous-unwind-tables");
	/*
	 * The timed hooks take a function's address, and members of std::string
	 * that clang inlines have none: the library does not export them.
	 */
	if (planner->request->counted)
		count_calls(planner);
	else if (planner->compiler->clang && is_cxx)
		ADD(flags, "-finstrument-functions-after-inlining");
	else
		ADD(flags, "-finstrument-functions");
	/* The halves of a split function give their hooks different sites. */
	if (!planner->request->counted && planner->compiler->gcc)
		ADD(flags, "-fno-partial-inlining");
}

/*
 * These change optimized code, and so serve only where moncc cannot order the
 * object.  They go together: with -fno-reorder-functions alone, gcc 12 emits a
 * cold part from which no exception can be caught.
 */
static void
order_by_flags(struct planner *planner)
{
	struct words *flags = &planner->plan.flags.last;

	if (planner->compiler->gcc)
		ADD(flags, "-fno-toplevel-reorder", "-fno-reorder-functions",
		    "-fno-reorder-blocks-and-partition");
	else
		planner->plan.treatment.remarks |= MON_REMARK_UNORDERED;
	if (planner->compiler->gcc >= FIRST_GCC_THAT_FOLDS)
		ADD(flags, "-fno-ipa-icf");
}

/* Older ones give no line to a function that they found a twin of. */
static void
give_all_functions_lines(struct planner *planner)
{
	if (planner->compiler->gcc >= FIRST_GCC_THAT_FOLDS &&
	    planner->compiler->gcc < FIRST_GCC_WITH_ALL_LINES)
		ADD(&planner->plan.flags.last, "-fno-ipa-icf");
}

/* Assembly keeps its lines, but need not name the folder that it was made in.
 */
static void
hide_directory(struct words *flags)
{
	const char *names[] = {real_path("."), getenv("PWD")};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (names[i] != NULL)
			ADD(flags, JOIN("-fdebug-prefix-map=", names[i], "=."));
}

static void
order_in_object(struct planner *planner, const char *for_lines)
{
	struct treatment *treatment = &planner->plan.treatment;
	struct additions *flags = &planner->plan.flags;

	treatment->orders = true;
	treatment->drops_lines = !wants_debugging(planner);
	treatment->keeps_names = is_on(planner, "function-sections");
	ADD(&flags->last, "-ffunction-sections");
	give_all_functions_lines(planner);
	/* clang's DWARF 5 draws warnings when it goes through assembly. */
	if (treatment->drops_lines && planner->compiler->clang)
		ADD(&flags->last, "-gdwarf-4");
	ADD(treatment->drops_lines ? &flags->last : &flags->first, for_lines);
	if (treatment->drops_lines && planner->request->stops_at_assembly)
		hide_directory(&flags->last);
	if (is_given(planner, LIST("-gz=zlib-gnu", "-gz=zstd")))
		ADD(&flags->last, "-gz=zlib");
}

/*
 * Without -ftoplevel-reorder, as at -O0, gcc's own order is right, and a
 * program may rely on where its asm statements fall.  Old Makefiles, which use
 * -O, edit the assembly and then run the assembler themselves.
 */
static void
order_source(struct planner *planner, bool keeps_calls)
{
	const struct compiler *compiler = planner->compiler;
	const bool is_in_order = compiler->gcc &&
	    (planner->is_unoptimized ||
		is_given(planner, LIST("-fno-toplevel-reorder")) ||
		(keeps_calls && planner->request->stops_at_assembly));

	if (is_in_order || !planner->sees_object ||
	    (planner->concessions & NO_SECTIONS) != 0)
		order_by_flags(planner);
	else
		order_in_object(
		    planner, compiler->clang ? "-gline-tables-only" : "-g1");
}

/*
 * Returns whether -flto stays.  At link time gcc deletes calls in spite of any
 * flag.  clang makes that code inside the linker, where nothing can order it,
 * so its -flto goes, with the optimizations that need it.  Its checks of
 * control flow cannot go.
 */
static bool
settle_lto(struct planner *planner, bool keeps_calls)
{
	const struct compiler *compiler = planner->compiler;
	struct words *flags = &planner->plan.flags.last;

	if (!planner->request->lto)
		return false;
	if (compiler->clang ?
		planner->request->timed :
		!keeps_calls && (planner->concessions & NO_SECTIONS) == 0)
		return true;
	if (has_sanitizer(planner, "cfi")) {
		/* Any other hook would be inlined along with its function. */
		if (!has_pads(compiler))
			ADD(flags, "-fno-inline");
		return true;
	}
	ADD(flags, "-fno-lto");
	if (is_given(planner, LIST("-fvirtual-function-elimination")))
		ADD(flags, "-fno-virtual-function-elimination");
	if (is_given(planner, LIST("-fwhole-program-vtables")))
		ADD(flags, "-fno-whole-program-vtables");
	if (compiler->clang && !planner->is_unoptimized)
		planner->plan.treatment.remarks |= MON_REMARK_NO_LTO;
	return false;
}

static void
profile_source(struct planner *planner, bool is_c, bool keeps_calls)
{
	const struct compiler *compiler = planner->compiler;
	const struct request *request = planner->request;
	struct plan *plan = &planner->plan;
	const bool lto = settle_lto(planner, keeps_calls);

	if (keeps_calls)
		keep_every_call(&plan->flags.last, compiler);
	if (keeps_calls && !planner->is_unoptimized && !request->every_call)
		plan->treatment.remarks |= MON_REMARK_EVERY_CALL;
	if (lto)
		planner->sees_object &= can_stand_in(compiler, request);
	if (lto && planner->sees_object)
		give_all_functions_lines(planner);
	else
		order_source(planner, keeps_calls);
	add_hooks(planner, !is_c);
	plan->has_sections =
	    plan->treatment.orders || (lto && planner->sees_object);
	plan->spares_naked = !plan->treatment.has_hooks_first;
	plan->spares_tail_callers = request->timed && compiler->gcc;
	/* At -O0 a missing definition is an error without moncc too. */
	plan->defines_inlines =
	    is_c && !planner->is_unoptimized && (request->timed || keeps_calls);
}

struct plan
plan_compile(const struct compiler *compiler, const struct request *request,
    const struct input *input, unsigned concessions)
{
	struct planner planner = {compiler, request, .concessions = concessions,
	    .sees_object = !compiler->is_windows &&
		(compiler->gcc || compiler->clang) &&
		!has_option(compiler, request, LIST("-emit-llvm")),
	    .is_unoptimized = strcmp(request->optimization, "-O0") == 0};
	const bool is_c = input->language == LANGUAGE_C &&
	    (!compiler->cxx || strcmp(input->kind, "none") != 0);

	planner.plan.is_c = is_c;
	/* It may be what moncc -S made. */
	if (input->language == LANGUAGE_ASSEMBLY) {
		planner.plan.treatment.orders = true;
		planner.plan.treatment.needs_hooks = true;
		planner.plan.treatment.has_hooks_first = has_pads(compiler);
		return planner.plan;
	}
	/*
	 * Old programs define a variable in each file that uses it.  But ASan
	 * does not guard common symbols.
	 */
	if (is_c && (concessions & NO_COMMON_SYMBOLS) == 0 &&
	    !has_sanitizer(&planner, "address"))
		ADD(&planner.plan.flags.first, "-fcommon");
	if (is_c && (concessions & OLD_C) != 0)
		accept_old_c(&planner);
	if ((concessions & NO_HOOKS) == 0)
		profile_source(&planner, is_c,
		    request->every_call ||
			(request->implies_every_call &&
			    (concessions & NO_IMPLIED_CALLS) == 0));
	return planner.plan;
}

/*
 * The link makes one object, so that all of it can be ordered.  With -g1, files
 * that were compiled with -g would lose their variables.
 */
struct plan
plan_link(const struct compiler *compiler, const struct request *request)
{
	struct planner planner = {
	    compiler, request, .sees_object = can_stand_in(compiler, request)};

	if (!compiler->gcc)
		return planner.plan;
	if (request->every_call || request->implies_every_call)
		keep_every_call(&planner.plan.flags.last, compiler);
	if (planner.sees_object) {
		order_in_object(&planner, "-g");
		ADD(&planner.plan.flags.last, "-flto-partition=one");
	} else {
		order_by_flags(&planner);
	}
	add_hooks(&planner, false);
	/* It also chooses the start file. */
	if (planner.plan.obstacle != NULL)
		ADD(&planner.plan.flags.last, "-p");
	return planner.plan;
}
