/* moncc: runs the real compiler, with what it needs for -p to work. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "assembler.h"
#include "files.h"
#include "fill.h"
#include "link.h"
#include "plan.h"
#include "scratch.h"
#include "steps.h"
#include "stub.h"
#include "system.h"

static const char *
output_path(const struct compiler *compiler, const struct request *request)
{
	const char *output = request->output;

	if (output == NULL)
		return compiler->is_windows ? "a.exe" : "a.out";
	if (compiler->is_windows && split(base_name(output), ".").count == 1)
		return JOIN(output, ".exe");
	return output;
}

/*
 * Links with the stub of stub.c on offer.  Returns only if the linker took it,
 * which shows that the program needs the runtime.
 */
static void
try_without_runtime(const struct compiler *compiler,
    const struct request *request, struct additions additions, const char *dir)
{
	const char *stub = JOIN(dir, "/mon/stub.a");
	const char *output = output_path(compiler, request);

	if (!is_file(stub))
		become(command_line(compiler, request, &additions));
	/* Hooks that were meant for gprof or a tracer bind to libc, as ever. */
	if (request->other_hooks && compiler->glibc_minor)
		ADD(&additions.libraries, "-lc");
	if (request->other_hooks && compiler->is_windows)
		ADD(&additions.libraries, "-lgmon");
	ADD(&additions.libraries, "-Xlinker", stub);
	int status = run(command_line(compiler, request, &additions));

	if (status != 0 ||
	    !file_holds(output, JOIN(STUB_MARK_HEAD, STUB_MARK_TAIL)))
		exit(status);
	remove(output);
	if (request->from_stdin)
		die("source on standard input needs libmon: add -p or -lmon");
}

/* Returns whether the link has the runtime. */
static bool
prepare_link(struct additions *additions, const struct compiler *compiler,
    const struct request *request)
{
	const char *dir = find_runtime(compiler, request);
	bool asked =
	    request->counted || request->timed || request->names_libmon;

	if (dir == NULL && asked)
		DIE(compiler->root, "/lib: no libmon.a for ", compiler->target,
		    ": build one, then use \"make install-runtime\" or -L");
	if (dir == NULL)
		return false;
	if (!asked) {
		try_without_runtime(compiler, request, *additions, dir);
		ADD(&additions->last, "-w"); /* the first link gave them all */
	}
	add_runtime(additions, compiler, request, real_path(dir));
	return true;
}

/* Whether a command that only compiles has any other file. */
static bool
has_more_to_do(const struct request *request)
{
	return request->runs_linker ||
	    (request->output == NULL &&
		request->files.count > request->input_count);
}

/* Returns only if the command still has to be run, for the link. */
static struct additions
compile_with_hooks(const struct compiler *compiler, struct request *request)
{
	struct plan plan;

	if (request->input_count > 0) {
		const int status = compile_inputs(compiler, request);

		if (status != 0 || !has_more_to_do(request))
			exit(status);
	}
	if (request->runs_linker)
		plan = plan_link(compiler, request);
	else /* a language that only the compiler knows */
		plan = plan_compile(compiler, request,
		    &(struct input){.language = LANGUAGE_OTHER},
		    NO_SECTIONS | NO_ROOM);
	if (plan.treatment.orders)
		stand_in(&plan.flags, compiler, request, &plan.treatment);
	return plan.flags;
}

/*
 * The imports are known only after a link, so an image with very many takes a
 * second.  The first has given all the messages, and stands if that one fails.
 */
static int
link_and_fill(const struct compiler *compiler, const struct request *request,
    struct additions *additions)
{
	const int status = run(command_line(compiler, request, additions));
	const char *output = output_path(compiler, request);
	const char *first = JOIN(output, ".~mon");

	if (status != 0 ||
	    !add_import_pads(
		additions, fill_pads(output, request->hook_only)) ||
	    rename(output, first) != 0)
		return status;
	remove_at_exit(first);
	if (output_of(command_line(compiler, request, additions)) != NULL)
		fill_pads(output, request->hook_only);
	else if (rename(first, output) != 0)
		DIE(output, ": ", strerror(errno));
	return 0;
}

int
main(int argc, char **argv)
{
	if (argc < 1)
		return 1;
	const char *const *arguments = (const char *const *)argv + 1;

	if (strcmp(base_name(argv[0]), "as") == 0)
		return assemble(arguments);
	struct compiler compiler = find_compiler(argv[0]);

	if (compiler.nested) {
		add_list(&compiler.command, arguments);
		become(compiler.command.at);
	}
	struct request request = read_request(arguments);
	struct additions additions = {0};
	bool instruments = request.stage != STAGE_NONE &&
	    (request.counted || request.timed || request.every_call);
	/* The runtime is of no use to a program that has no libc. */
	bool links = request.stage == STAGE_LINK &&
	    (!request.no_libc || request.from_libc.count > 0 ||
		request.names_libmon);
	bool fills = false;

	if ((instruments || links) && identify_compiler(&compiler, &request)) {
		if (instruments && (request.counted || request.timed) &&
		    !request.only_preprocesses)
			additions = compile_with_hooks(&compiler, &request);
		else if (instruments && request.every_call)
			keep_every_call(&additions.last, &compiler);
		if (links)
			adapt_libraries(&compiler, &request);
		fills = links &&
		    prepare_link(&additions, &compiler, &request) &&
		    has_pads(&compiler);
	} else if (instruments || (links && request.names_libmon)) {
		DIE(compiler.command.at[0], ": cannot preprocess ",
		    compiler.root, PROBE,
		    ": check the options that choose the target");
	}
	if (fills)
		return link_and_fill(&compiler, &request, &additions);
	if (!has_scratch())
		become(command_line(&compiler, &request, &additions));
	return run(command_line(&compiler, &request, &additions));
}
