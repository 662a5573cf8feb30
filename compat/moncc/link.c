/* What it takes to link the runtime. */
#include "link.h"

#include "files.h"
#include "flags.h"
#include "system.h"

/* Followed by one of the sizes in pads.mk. */
#define IMPORT_PADS "-Wl,-u,_mon_import_pads_"

enum {
	GLIBC_WITH_PIE_START = 27 /* its gcrt1.o can be part of a PIE */
};

/*
 * Adds a file of dir/mon, after an option.  -Xlinker keeps a path from being
 * split at commas, or taken for source.  A folder that -L named may hold
 * nothing but libmon.a.
 */
static void
add_aid(
    struct words *words, const char *option, const char *dir, const char *name)
{
	const char *path = JOIN(dir, "/mon/", name);

	if (is_file(path))
		ADD(words, "-Xlinker", JOIN(option, path));
}

static void
add_shared_runtime(struct additions *additions, const char *dir)
{
	ADD(&additions->libraries, "-Xlinker", JOIN(dir, "/libmon.so"));
	ADD(&additions->last, "-Xlinker", "-rpath", "-Xlinker", dir);
}

/* Has the recording start with the program, by gcc's start file or without. */
static void
start_with_program(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	bool start_file = !compiler->clang && compiler->glibc_minor &&
	    !request->no_start_files;

	if (start_file && compiler->glibc_minor < GLIBC_WITH_PIE_START &&
	    !request->is_static) {
		ADD(&additions->first, "-B", JOIN(dir, "/mon/start/"));
		start_file = false;
	}
	if (!start_file)
		ADD(&additions->first, "-Wl,-u,mon_start_always");
}

/*
 * The program's libraries and plugins must reach its runtime.  No option takes
 * precedence over a version script or --exclude-libs, so a program with either
 * uses libmon.so, and takes only its start from libmon.a.
 */
static void
export_runtime(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	if (!may_hide_runtime(compiler, request) ||
	    !is_file(JOIN(dir, "/libmon.so"))) {
		add_aid(&additions->first, "--dynamic-list=", dir, "exports");
		add_aid(&additions->libraries, "", dir, "spawn.o");
		return;
	}
	ADD(&additions->libraries, "-Wl,--push-state,--no-as-needed");
	add_shared_runtime(additions, dir);
	ADD(&additions->libraries, "-Wl,--pop-state");
}

static void
add_program_runtime(struct additions *additions,
    const struct compiler *compiler, const struct request *request,
    const char *dir)
{
	ADD(&additions->first, "-Wl,-u,_mon_mark");
	if (request->counted)
		start_with_program(additions, compiler, request, dir);
	if (compiler->has_gnu_linker && !request->is_static)
		export_runtime(additions, compiler, request, dir);
	ADD(&additions->libraries, "-Xlinker", JOIN(dir, "/libmon.a"));
	add_aid(&additions->libraries, "", dir, "names.a");
	if (has_libc_in_parts(compiler))
		ADD(&additions->libraries, "-lrt", "-ldl", "-lpthread");
	else if (compiler->is_bsd)
		ADD(&additions->libraries, "-lpthread");
	/* libpthread.a has strong symbols, which would win over the wrappers.
	 */
	if (has_libc_in_parts(compiler) && request->is_static)
		ADD(&additions->first,
		    "-Wl,--wrap=pthread_sigmask,--wrap=thrd_create");
}

static void
wrap(struct words *flags, const char *const *names, bool is_called_later)
{
	for (; *names != NULL; names++) {
		ADD(flags, JOIN("-Wl,--wrap=", *names));
		if (is_called_later)
			ADD(flags, JOIN("-Wl,-u,__wrap_", *names));
	}
}

/*
 * Tells --timed of jumps out of a function.  The compiler's own libraries come
 * after jumps.a, so the wrappers that they may need are asked for by name.
 */
static void
wrap_jumps(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	if (!is_file(JOIN(dir, "/mon/jumps.a")))
		return;
	wrap(&additions->first, LIST("longjmp", "_longjmp", "siglongjmp"),
	    request->is_static);
	if (compiler->glibc_minor)
		wrap(&additions->first,
		    LIST("__longjmp_chk", "swapcontext", "setcontext"),
		    request->is_static);
	wrap(&additions->first, LIST("__cxa_begin_catch"),
	    compiler->cxx && !request->no_libc);
	add_aid(&additions->libraries, "", dir, "jumps.a");
}

/*
 * mold lets a strong symbol in an archive replace a weak one that it has
 * already, so libc.a would displace the runtime's hooks and wrappers.  GNU ld
 * links a static program instead.  Returns the linker that will run.
 */
static enum linker
settle_linker(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	const char *gnu_ld = has_option(compiler, request, LIST("--ld-path=")) ?
	    "--ld-path=ld.bfd" :
	    "-fuse-ld=bfd";
	const enum linker linker = find_linker(compiler, request, NULL);

	if (linker != MOLD || !request->is_static)
		return linker;
	if (find_linker(compiler, request, gnu_ld) == MOLD)
		die("mold cannot link libmon into a static program: "
		    "use another linker, or leave out -static");
	ADD(&additions->last, gnu_ld);
	return GNU_LD;
}

/*
 * Offers eprol.  GNU ld lists sections in the order in which scripts first name
 * them.  If names.ld put .text before .interp, patchelf would ruin the output.
 * So it must follow the user's script, and cannot go with the default one,
 * which is read last.
 */
static void
add_start_of_code(struct words *last, const struct compiler *compiler,
    const struct request *request, const char *dir, enum linker linker)
{
	const char *script = JOIN(dir, "/mon/names.ld");

	if (linker == MOLD ||
	    (linker == GNU_LD && !replaces_default_script(compiler, request)))
		add_aid(last, "", dir, "names_mold.a");
	else if (linker == GNU_LD &&
	    has_option(compiler, request, LIST("-T")) && is_file(script))
		ADD(last, "-T", script); /* the compiler passes these on last */
	else
		add_aid(last, "", dir, "names.ld");
}

/*
 * As with the profiled C libraries of old, the link's -p decides.  A
 * sanitizer's own code calls the library where no hook may run.
 */
static bool
counts_imports(const struct compiler *compiler, const struct request *request)
{
	return request->counted && !request->timed && !request->is_static &&
	    !has_option(compiler, request, LIST("-fsanitize="));
}

/* Nothing refers to these until the pads are filled in. */
static void
add_pads(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	const char *name =
	    request->shared ? "pads_library.o" : "pads_program.o";

	if (!is_file(JOIN(dir, "/mon/", name)))
		return;
	ADD(&additions->first, "-Wl,-u,_mon_pad_miss");
	add_aid(&additions->libraries, "", dir, name);
	if (!counts_imports(compiler, request))
		return;
	ADD(&additions->first, IMPORT_PADS "512");
	add_aid(&additions->libraries, "", dir, "import_pads.a");
}

bool
add_import_pads(struct additions *additions, size_t imports)
{
	for (size_t i = 0; imports > 512 && i < additions->first.count; i++)
		if (has_prefix(additions->first.at[i], IMPORT_PADS)) {
			additions->first.at[i] = imports <= 2048 ?
			    IMPORT_PADS "2048" :
			    IMPORT_PADS "8192";
			return true;
		}
	return false;
}

/* A DLL cannot reach a copy in the program, so they share mon.dll. */
static void
add_windows_runtime(
    struct additions *additions, const struct request *request, const char *dir)
{
	bool shared = request->shared || request->names_libmon;

	ADD(&additions->first, "-Wl,--build-id");
	if (request->counted && !request->shared)
		ADD(&additions->first, "-Wl,-u,mon_start_always");
	add_aid(&additions->libraries, "", dir, "names.a");
	ADD(&additions->libraries, "-Xlinker",
	    JOIN(dir, shared ? "/libmon.dll.a" : "/libmon.a"));
}

void
add_runtime(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	/* musl cannot dlopen libmon.so, so plugins use the program's copy. */
	bool is_musl = compiler->is_linux && !compiler->glibc_minor;

	if (compiler->is_windows) {
		add_windows_runtime(additions, request, dir);
		return;
	}
	if (compiler->has_gnu_linker) {
		const enum linker linker =
		    settle_linker(additions, compiler, request);

		ADD(&additions->first, "-Wl,--build-id,--eh-frame-hdr");
		add_start_of_code(
		    &additions->last, compiler, request, dir, linker);
		if (request->timed)
			wrap_jumps(additions, compiler, request, dir);
	}
	if (has_pads(compiler))
		add_pads(additions, compiler, request, dir);
	if (!request->shared) {
		add_program_runtime(additions, compiler, request, dir);
		check_glibc(additions, compiler, request, dir);
		return;
	}
	add_aid(&additions->libraries, "", dir, "names.a");
	if (!is_musl || request->names_libmon)
		add_shared_runtime(additions, dir);
}
