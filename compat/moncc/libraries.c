/* Adapts the libraries that a link names to those that this system has. */
#include <string.h>

#include "files.h"
#include "flags.h"
#include "link.h"
#include "system.h"

/* Until glibc 2.34 these held functions for which libmon has wrappers. */
static const char *const *const parts_of_libc =
    LIST("-lpthread", "-ldl", "-lrt");

/* The compiler gives the bare name of a file that it cannot find. */
static bool
compiler_finds(const struct compiler *compiler, const struct request *request,
    const char *file)
{
	struct words command = target_command(compiler, request, NULL);

	ADD(&command, JOIN("-print-file-name=", file));
	const char *path = output_of(command.at);

	return path != NULL && base_name(path) != path;
}

static bool
has_library(const struct compiler *compiler, const struct request *request,
    const char *name)
{
	static const char *const suffixes[] = {".a", ".so", ".dll.a"};
	struct words dirs = {0};

	add_list(&dirs, request->library_dirs.at);
	if (compiler->own_target) /* only the linker knows of these */
		ADD(&dirs, "/usr/local/lib", "/usr/local/lib64");
	for (size_t i = 0; i < (compiler->is_windows ? 3 : 2); i++) {
		const char *file = JOIN("lib", name, suffixes[i]);

		for (size_t d = 0; d < dirs.count; d++)
			if (is_file(JOIN(dirs.at[d], "/", file)))
				return true;
		if (compiler_finds(compiler, request, file))
			return true;
	}
	return false;
}

/* The word to pass in place of one of the request's, or NULL for none. */
static const char *
respelled(const struct compiler *compiler, const struct request *request,
    const char *word)
{
	if (!in_list(word, request->old_libraries.at))
		return word;
	const char *name = word + strlen("-l");

	if (has_library(compiler, request, name))
		return word;
	if (is_profiled_variant(name))
		return copy(word, strlen(word) - strlen("_p"));
	if (strcmp(name, "pdf") != 0)
		return NULL;
	/* Only Tru64's libpdf, which its libprof1 needed, can be spared. */
	for (size_t i = 0; i < request->old_libraries.count; i++)
		if (starts_with_any(
			request->old_libraries.at[i], LIST("-lprof1")))
			return NULL;
	return word;
}

static void
respell(const struct compiler *compiler, const struct request *request,
    struct words *words)
{
	struct words kept = {0};

	for (size_t i = 0; i < words->count; i++)
		ADD(&kept, respelled(compiler, request, words->at[i]));
	*words = kept;
}

/* The first definition wins, so libmon must precede them. */
static void
put_parts_with_libc(struct request *request)
{
	struct words before = {0}, from = {0};

	for (size_t i = 0; i < request->before_libc.count; i++) {
		const char *word = request->before_libc.at[i];

		ADD(in_list(word, parts_of_libc) ? &from : &before, word);
	}
	add_list(&from, request->from_libc.at);
	request->before_libc = before;
	request->from_libc = from;
}

/* See counters.c.  A build for coverage must get the real runtime. */
static void
offer_counters(const struct compiler *compiler, struct request *request)
{
	const char *dir = find_runtime(compiler, request);

	for (size_t i = 0; i < request->options.count; i++)
		if (starts_with_any(request->options.at[i],
			LIST("-fprofile-", "-fcs-profile-")))
			return;
	if (dir != NULL && is_file(JOIN(dir, "/mon/counters.a")))
		ADD(&request->before_libc, "-Xlinker",
		    JOIN(dir, "/mon/counters.a"));
}

void
adapt_libraries(const struct compiler *compiler, struct request *request)
{
	if (request->old_libraries.count > 0) {
		respell(compiler, request, &request->before_libc);
		respell(compiler, request, &request->from_libc);
	}
	if (!compiler->is_linux)
		offer_counters(compiler, request);
	if (has_libc_in_parts(compiler) &&
	    (request->counted || request->timed || request->names_libmon) &&
	    (request->is_static || may_hide_runtime(compiler, request)))
		put_parts_with_libc(request);
}
