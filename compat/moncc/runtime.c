/* Finds the runtime for a compiler, and refuses one that its glibc cannot link.
 */
#include <stdlib.h>

#include "files.h"
#include "flags.h"
#include "link.h"
#include "system.h"

/*
 * The minor version of the glibc that dir/libmon.a was built for, if that is
 * newer than the compiler's, or else 0.  guest/unix/start.c leaves the mark.
 */
static long
newer_glibc(const struct compiler *compiler, const char *dir)
{
	FILE *file =
	    compiler->glibc_minor ? fopen(JOIN(dir, "/libmon.a"), "rb") : NULL;
	char digits[4] = "";
	int c;

	if (file == NULL)
		return 0;
	while ((c = getc(file)) != EOF)
		if (c == '@' &&
		    fscanf(file, "(#)libmon for glibc 2.%3[0-9]", digits) == 1)
			break;
	fclose(file);
	const long minor = strtol(digits, NULL, 10);

	return minor > compiler->glibc_minor ? minor : 0;
}

const char *
find_runtime(const struct compiler *compiler, const struct request *request)
{
	struct words dirs = {0};
	const char *too_new = NULL;

	if (compiler->own_target)
		ADD(&dirs, JOIN(compiler->root, "/lib"));
	ADD(&dirs, JOIN(compiler->root, "/lib/", compiler->target));
	add_list(&dirs, request->library_dirs.at);
	for (size_t i = 0; i < dirs.count; i++) {
		if (!is_file(JOIN(dirs.at[i], "/libmon.a")))
			continue;
		if (!newer_glibc(compiler, dirs.at[i]))
			return dirs.at[i];
		if (too_new == NULL)
			too_new = dirs.at[i];
	}
	return too_new;
}

/* Whether a link works.  It shows no messages. */
static bool
can_link(const struct compiler *compiler, const struct request *request,
    const struct additions *additions)
{
	return output_of(command_line(compiler, request, additions)) != NULL;
}

/*
 * Only the linker knows whether the older glibc has all that is needed.  An
 * empty program shows whether the runtime is to blame, and the real one whether
 * the user supplies what is missing.
 */
void
check_glibc(const struct additions *additions, const struct compiler *compiler,
    const struct request *request, const char *dir)
{
	const long minor = newer_glibc(compiler, dir);
	struct request empty = {0};

	if (minor == 0)
		return;
	add_list(&empty.before_libc, request->target_options.at);
	ADD(&empty.before_libc, "-Wl,--defsym=main=_start", "-o", "/dev/null",
	    request->is_static ? "-static" : NULL);
	if (can_link(compiler, &empty, additions) ||
	    (!request->from_stdin && can_link(compiler, request, additions)))
		return;
	die(formatted("%s/libmon.a: built for glibc 2.%ld, but %s has 2.%ld: "
		      "build libmon with that compiler, and name its lib "
		      "folder with -L",
	    dir, minor, compiler->command.at[0], compiler->glibc_minor));
}
