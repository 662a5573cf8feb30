/* Gets a compiler to run the filter, and tells the filter what to do. */
#include <string.h>

#include "../files.h"
#include "../system.h"
#include "filter.h"

/* A compiler may have been built to use one assembler, whatever -B says. */
bool
can_filter(const struct compiler *compiler, const struct request *request)
{
	const char *dir = JOIN(compiler->root, FILTER_DIR), *chosen;
	struct words command =
	    target_command(compiler, request, JOIN("-B", dir));

	if (compiler->is_windows || (!compiler->gcc && !compiler->clang) ||
	    !is_program(JOIN(dir, "as")))
		return false;
	if (request->stops_at_assembly)
		return request->output == NULL ||
		    (strcmp(request->output, "-") != 0 &&
			!starts_with_any(request->output, LIST("/dev/")));
	/* A compiler cannot start a moncc that needs an emulator. */
	if (output_of(LIST(JOIN(dir, "as"), FILTER_GREETING)) == NULL)
		return false;
	ADD(&command, "-print-prog-name=as");
	chosen = output_of(command.at);
	return chosen != NULL && starts_with_any(chosen, LIST(dir));
}

/* The assembler in clang is the one that the source was written for. */
static struct words
assembler_command(
    const struct compiler *compiler, const struct request *request)
{
	const char *const *word = request->preprocessing.at;
	struct words command = target_command(compiler, request, NULL);

	if (!compiler->clang ||
	    has_option(compiler, request,
		LIST("-fno-integrated-as", "-no-integrated-as"))) {
		struct words gnu = {0};
		const char *path;

		ADD(&command, "-print-prog-name=as");
		if ((path = output_of(command.at)) == NULL)
			DIE(command.at[0], ": cannot name its assembler");
		ADD(&gnu, copy(path, strcspn(path, "\n")));
		return gnu;
	}
	for (; word != NULL && *word != NULL; word++) {
		if (in_list(*word, LIST("-Xassembler", "-mllvm")))
			ADD(&command, word[0], word[1]);
		if (in_list(*word,
			LIST("-Xassembler", "-mllvm", "-Xclang", "-Xlinker")))
			word++;
		else if (starts_with_any(
			     *word, LIST("-m", "-Wa,", "-gz", "-fPI", "-fpi")))
			ADD(&command, *word);
	}
	ADD(&command, "-Qunused-arguments", "-c", "-x", "assembler");
	return command;
}

/* Preprocesses or compiles a source that is added to it, and nothing else. */
static struct words
compiler_command(const struct compiler *compiler, const struct request *request,
    const struct additions *additions)
{
	struct words command = {0};

	add_list(&command, compiler->command.at);
	add_list(&command, additions->first.at);
	for (size_t i = 0; i < request->preprocessing.count; i++) {
		const char *word = request->preprocessing.at[i];

		if (!in_list(word, request->sources.at) &&
		    !starts_with_any(word, LIST("-save-temps")))
			ADD(&command, word);
	}
	add_list(&command, additions->last.at);
	ADD(&command, "-isystem", JOIN(compiler->root, "/lib/mon/include"));
	return command;
}

void
start_filter(struct additions *additions, const struct compiler *compiler,
    const struct request *request, unsigned tasks)
{
	struct filter_plan plan = {.tasks = tasks |
		(compiler->clang ? FILTER_CLANG : 0) |
		(compiler->gcc && compiler->gcc < 12 ? FILTER_OLD_GCC : 0),
	    .assembler = assembler_command(compiler, request),
	    .compiler = compiler_command(compiler, request, additions)};

	for (size_t i = 0; i < request->sources.count; i++)
		if (is_file(request->sources.at[i]) &&
		    !starts_with_any(request->sources.at[i], LIST("/dev/")))
			ADD(&plan.sources, request->sources.at[i]);
	for (size_t i = 0; i < request->preprocessing.count; i++)
		if (*request->preprocessing.at[i] != '-')
			ADD(&plan.inputs,
			    base_name(request->preprocessing.at[i]));
	export_plan(&plan);
	additions->filters_output = request->stops_at_assembly;
	if (request->stops_at_assembly)
		return;
	ADD(&additions->first, JOIN("-B", compiler->root, FILTER_DIR));
	/* The last two are defaults that would go with the first. */
	if (in_list("-c", plan.assembler.at)) {
		ADD(&additions->last, "-fno-integrated-as");
		ADD(&additions->first, "-fdwarf-directory-asm", "-faddrsig");
	}
}

void
filter_output(const struct request *request)
{
	if (request->output != NULL)
		filter_file(request->output);
	for (size_t i = 0; !request->output && i < request->sources.count;
	     i++) {
		const char *name = base_name(request->sources.at[i]);
		const char *suffix = strrchr(name, '.');

		filter_file(JOIN(
		    suffix ? copy(name, (size_t)(suffix - name)) : name, ".s"));
	}
}
