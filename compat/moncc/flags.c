#include "flags.h"

const char *
last_option(const struct compiler *compiler, const struct request *request,
    const char *const *prefixes, const char *const *but_not)
{
	const struct words *lists[] = {&request->options, &compiler->command};

	for (size_t list = 0; list < COUNT_OF(lists); list++)
		for (size_t i = lists[list]->count; i-- > 0;)
			if (starts_with_any(lists[list]->at[i], prefixes) &&
			    !starts_with_any(lists[list]->at[i], but_not))
				return lists[list]->at[i];
	return "";
}

bool
has_option(const struct compiler *compiler, const struct request *request,
    const char *const *prefixes)
{
	return *last_option(compiler, request, prefixes, LIST(NULL)) != '\0';
}

bool
has_pads(const struct compiler *compiler)
{
	return has_prefix(compiler->target, "x86_64-linux");
}

struct words
command_with(const struct compiler *compiler, const struct request *request,
    const struct additions *additions, const struct words *arguments)
{
	struct words command = {0};

	add_list(&command, compiler->command.at);
	/* The parts of a command that moncc has split get all its options. */
	if (compiler->clang &&
	    (request->counted || request->timed || request->every_call))
		ADD(&command, "-Qunused-arguments");
	add_list(&command, additions->first.at);
	add_list(&command, arguments->at);
	add_list(&command, additions->last.at);
	/*
	 * Uses our private copy of the headers.  The public folder may be
	 * /usr/include, which is wrong for a cross compiler.
	 */
	if (request->includes && request->stage != STAGE_NONE)
		ADD(&command, "-isystem",
		    JOIN(compiler->root, "/lib/mon/include"));
	return command;
}

const char *const *
command_line(const struct compiler *compiler, const struct request *request,
    const struct additions *additions)
{
	struct words arguments = {0};

	add_list(&arguments, request->before_libc.at);
	add_list(&arguments, additions->libraries.at);
	add_list(&arguments, request->from_libc.at);
	return command_with(compiler, request, additions, &arguments).at;
}
