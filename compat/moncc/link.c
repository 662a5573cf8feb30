/* What it takes to link the runtime. */
#include "link.h"

#include "files.h"
#include "flags.h"
#include "system.h"

enum {
	GLIBC_WITH_PIE_START = 27 /* its gcrt1.o can be part of a PIE */
};

const char *
find_runtime(const struct compiler *compiler, const struct request *request)
{
	struct words dirs = {0};

	if (compiler->own_target)
		ADD(&dirs, JOIN(compiler->root, "/lib"));
	ADD(&dirs, JOIN(compiler->root, "/lib/", compiler->target));
	add_list(&dirs, request->library_dirs.at);
	for (size_t i = 0; i < dirs.count; i++)
		if (is_file(JOIN(dirs.at[i], "/libmon.a")))
			return dirs.at[i];
	return NULL;
}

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

static void
add_static_runtime(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	ADD(&additions->first, "-Wl,-u,_mon_mark");
	if (request->counted)
		start_with_program(additions, compiler, request, dir);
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
	/* The program's libraries and plugins must reach its copy. */
	if (compiler->has_gnu_linker && !request->is_static)
		add_aid(&additions->first, "--dynamic-list=", dir, "exports");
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
 * It asks the linker, since -B, PATH or "mold -run" may choose it too.  A
 * choice of moncc's own, if any, follows the user's.
 */
static bool
links_with_mold(const struct compiler *compiler, const struct request *request,
    const char *choice)
{
	struct words command = target_command(compiler, request, NULL);
	const char *version;

	for (size_t i = 0; i < request->options.count; i++)
		if (starts_with_any(request->options.at[i],
			LIST("-fuse-ld=", "--ld-path=")))
			ADD(&command, request->options.at[i]);
	ADD(&command, "-Wl,--version", "-o", "/dev/null", choice);
	version = output_of(command.at);
	return version != NULL && starts_with_any(version, LIST("mold "));
}

/*
 * mold lets a strong symbol in an archive replace a weak one that it has
 * already, so libc.a would displace the runtime's hooks and wrappers.  GNU ld
 * links a static program instead.  Returns whether the linker is still mold.
 */
static bool
settle_linker(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	const char *gnu_ld = has_option(compiler, request, LIST("--ld-path=")) ?
	    "--ld-path=ld.bfd" :
	    "-fuse-ld=bfd";

	if (!links_with_mold(compiler, request, NULL))
		return false;
	if (!request->is_static)
		return true;
	if (links_with_mold(compiler, request, gnu_ld))
		die("mold cannot link libmon into a static program: "
		    "use another linker, or leave out -static");
	ADD(&additions->last, gnu_ld);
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
		const bool mold = settle_linker(additions, compiler, request);

		ADD(&additions->first, "-Wl,--build-id,--eh-frame-hdr");
		add_aid(&additions->libraries, "", dir,
		    mold ? "names_mold.a" : "names.ld");
		if (request->timed)
			wrap_jumps(additions, compiler, request, dir);
	}
	if (!request->shared) {
		add_static_runtime(additions, compiler, request, dir);
		return;
	}
	add_aid(&additions->libraries, "", dir, "names.a");
	if (!is_musl || request->names_libmon)
		add_shared_runtime(additions, dir);
}
