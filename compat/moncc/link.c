/* What it takes to link the runtime. */
#include "files.h"
#include "flags.h"

/* A program's libraries and plugins must reach its copy of the runtime. */
static const char *const exported[] = {"monitor", "monitor_words", "monstartup",
    "__monstartup", "moncontrol", "_mcleanup", "_mondata", "_mon_mark",
    "mcount", "_mcount", "__mcount", ".mcount", "__fentry__",
    "__cyg_profile_func_enter", "__cyg_profile_func_exit", "pthread_create",
    "dlclose", "sigaction", "signal", "__sysv_signal", "sigprocmask",
    "pthread_sigmask", "_exit", "_Exit", NULL};

enum {
	GLIBC_WITH_THREADS = 34 /* and with libdl and librt */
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

/* -Xlinker keeps a path from being split at commas, or taken for source. */
static void
add_shared_runtime(struct additions *additions, const char *dir)
{
	ADD(&additions->libraries, "-Xlinker", JOIN(dir, "/libmon.so"));
	ADD(&additions->last, "-Xlinker", "-rpath", "-Xlinker", dir);
}

static void
add_static_runtime(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	bool start_file = !compiler->clang && compiler->glibc_minor &&
	    !request->no_start_files;

	ADD(&additions->first, "-Wl,-u,_mon_mark");
	if (request->counted && !start_file)
		ADD(&additions->first, "-Wl,-u,mon_start_always");
	ADD(&additions->libraries, "-Xlinker", JOIN(dir, "/libmon.a"));
	if (compiler->glibc_minor && compiler->glibc_minor < GLIBC_WITH_THREADS)
		ADD(&additions->libraries, "-lrt", "-ldl", "-lpthread");
	if (compiler->is_linux && !request->is_static)
		for (size_t i = 0; exported[i] != NULL; i++)
			ADD(&additions->first,
			    JOIN("-Wl,--export-dynamic-symbol=", exported[i]));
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
	ADD(&additions->libraries, "-Xlinker",
	    JOIN(dir, shared ? "/libmon.dll.a" : "/libmon.a"));
}

void
add_runtime(struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	/* musl cannot dlopen libmon.so, so plugins use the program's copy. */
	bool is_musl = compiler->is_linux && !compiler->glibc_minor;

	if (compiler->is_linux)
		ADD(&additions->first, "-Wl,--build-id,--eh-frame-hdr");
	if (compiler->is_windows)
		add_windows_runtime(additions, request, dir);
	else if (!request->shared)
		add_static_runtime(additions, compiler, request, dir);
	else if (!is_musl || request->names_libmon)
		add_shared_runtime(additions, dir);
}
