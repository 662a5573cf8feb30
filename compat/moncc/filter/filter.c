#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../files.h"
#include "../system.h"
#include "assembly.h"

static struct assembly
filtered(char *text, const struct filter_plan *plan)
{
	struct assembly assembly = read_assembly(text, plan);

	if (assembly.unit == NULL)
		return assembly;
	if (plan->tasks & FILTER_DEFINE_INLINES)
		define_inlines(&assembly);
	if (plan->tasks & (FILTER_X86_64_PADS | FILTER_AARCH64_PADS))
		add_pads(&assembly);
	if (plan->tasks & FILTER_ORDER)
		restore_order(&assembly);
	if (plan->tasks & FILTER_DROP_LINES)
		drop_line_numbers(&assembly);
	return assembly;
}

void
filter_file(const char *path)
{
	const struct filter_plan plan = import_plan();
	char *text = is_file(path) ? read_code(fopen(path, "r")) : NULL;
	struct assembly assembly;
	FILE *file;

	if (text == NULL)
		return;
	assembly = filtered(text, &plan);
	if ((file = fopen(path, "w")) != NULL)
		write_assembly(&assembly, file);
	if (file == NULL || ferror(file) || fclose(file) != 0)
		DIE(path, ": ", strerror(errno));
}

static struct words
gnu_assembler(const struct filter_plan *plan, const struct words *options,
    bool drops_lines)
{
	struct words command = {0};

	ADD(&command, plan->assembler.count > 0 ? plan->assembler.at[0] : "as");
	/* These would have it number the lines of the assembly instead. */
	for (size_t i = 0; i < options->count; i++)
		if (!drops_lines ||
		    (strcmp(options->at[i], "-g") != 0 &&
			!starts_with_any(
			    options->at[i], LIST("--gdwarf", "-gdwarf"))))
			ADD(&command, options->at[i]);
	return command;
}

/* The plan has clang's own spelling of all the options but these two. */
static struct words
clang_assembler(const struct filter_plan *plan, const struct words *options)
{
	struct words command = {0};

	add_list(&command, plan->assembler.at);
	for (size_t i = 0; i + 1 < options->count; i++)
		if (in_list(options->at[i], LIST("-I", "-o")))
			ADD(&command, options->at[i], options->at[i + 1]);
	return command;
}

/*
 * Compilers name the input after the output, unless they send it down a pipe.
 * Options may follow it.  Removes it from the options, and returns it or "-".
 */
static const char *
take_input(struct words *options)
{
	size_t at = 0;
	const char *input;

	for (size_t i = 0; i + 2 < options->count; i++)
		if (strcmp(options->at[i], "-o") == 0)
			at = i + 2;
	input = at > 0 ? options->at[at] : NULL;
	if (input == NULL || (input[0] == '-' && input[1] != '\0'))
		return "-";
	memmove(&options->at[at], &options->at[at + 1],
	    (options->count-- - at) * sizeof(*options->at));
	return input;
}

void
assemble(const char *const *arguments)
{
	const struct filter_plan plan = import_plan();
	const bool by_clang = in_list("-c", plan.assembler.at);
	struct words options = {0}, command;
	struct assembly assembly = {0};
	const char *input;

	if (in_list(FILTER_GREETING, arguments))
		exit(0);
	add_list(&options, arguments);
	input = take_input(&options);
	if (in_list("-o", arguments)) {
		const bool piped = strcmp(input, "-") == 0;
		char *text = read_code(piped ? stdin : fopen(input, "r"));

		if (text == NULL)
			DIE(input, ": ", strerror(errno));
		assembly = filtered(text, &plan);
		if (assembly.unit != NULL || piped) {
			FILE *file = temporary_file();

			write_assembly(&assembly, file);
			use_as_input(file);
			input = "-";
		}
	}
	command = by_clang ?
	    clang_assembler(&plan, &options) :
	    gnu_assembler(&plan, &options,
		assembly.unit != NULL && (plan.tasks & FILTER_DROP_LINES));
	ADD(&command, input);
	become(command.at);
}
