/* Which linker a link uses, and what the user's options and scripts tell it. */
#include <string.h>

#include "files.h"
#include "link.h"
#include "response.h"
#include "system.h"

enum linker
find_linker(const struct compiler *compiler, const struct request *request,
    const char *choice)
{
	struct words command = target_command(compiler, request, NULL);
	const char *version;

	for (size_t i = 0; i < request->options.count; i++)
		if (starts_with_any(request->options.at[i],
			LIST("-fuse-ld=", "--ld-path=")))
			ADD(&command, request->options.at[i]);
	ADD(&command, "-Wl,--version", "-o", "/dev/null", choice);
	if ((version = output_of(command.at)) == NULL)
		return OTHER_LINKER;
	if (has_prefix(version, "GNU ld "))
		return GNU_LD;
	return has_prefix(version, "mold ") ? MOLD : OTHER_LINKER;
}

/*
 * The arguments, with -Wl and response files taken apart.  A long option has
 * one dash here, and its value is the next word.
 */
static struct words
linker_words(const struct compiler *compiler, const struct request *request)
{
	struct words given = {0}, expanded = {0}, passed = {0}, words = {0};

	add_list(&given, compiler->command.at + 1);
	add_list(&given, request->before_libc.at);
	add_list(&given, request->from_libc.at);
	for (size_t i = 0; i < given.count; i++)
		expand_argument(&expanded, given.at[i]);
	for (size_t i = 0; i < expanded.count; i++) {
		const bool is_list = has_prefix(expanded.at[i], "-Wl,");
		const struct words parts =
		    split(expanded.at[i], is_list ? "," : "");

		for (size_t part = is_list; part < parts.count; part++)
			expand_argument(&passed, parts.at[part]);
	}
	for (size_t i = 0; i < passed.count; i++) {
		const char *word = passed.at[i], *value = strchr(word, '=');

		word += has_prefix(word, "--");
		if (has_prefix(word, "-T") && is_file(word + 2))
			ADD(&words, "-T", word + 2);
		else if (word[0] == '-' && value != NULL)
			ADD(&words, copy(word, (size_t)(value - word)),
			    value + 1);
		else if (strcmp(word, "-Xlinker") != 0)
			ADD(&words, word);
	}
	return words;
}

static bool
is_source(const struct request *request, const char *path)
{
	for (size_t i = 0; i < request->input_count; i++)
		if (strcmp(request->inputs[i].path, path) == 0)
			return true;
	return false;
}

/* Any input that is text may be a script.  Objects soon come to a NUL. */
static bool
has_version_command(const char *path)
{
	static const char command[] = "VERSION{";
	FILE *file = is_file(path) ? fopen(path, "rb") : NULL;
	const char *next = command;
	int c;

	if (file == NULL)
		return false;
	while (*next != '\0' && (c = getc(file)) > 0)
		if (strchr(" \t\r\n", c) == NULL)
			next = c == *next ? next + 1 : command;
	fclose(file);
	return *next == '\0';
}

bool
may_hide_runtime(const struct compiler *compiler, const struct request *request)
{
	const struct words words = linker_words(compiler, request);

	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.at[i], *value = words.at[i + 1];

		/* GNU ld lets an option be abbreviated. */
		if (has_prefix(word, "-version-s"))
			return true;
		if (has_prefix(word, "-exclude-l") && value != NULL &&
		    (strstr(value, "ALL") != NULL ||
			strstr(value, "libmon") != NULL))
			return true;
		if (!is_source(request, word) && has_version_command(word))
			return true;
	}
	return false;
}

bool
replaces_default_script(
    const struct compiler *compiler, const struct request *request)
{
	const struct words words = linker_words(compiler, request);

	for (size_t i = 0; i + 1 < words.count; i++)
		if (in_list(words.at[i], LIST("-T", "-script")) &&
		    file_holds(words.at[i + 1], "SECTIONS") &&
		    !file_holds(words.at[i + 1], "INSERT"))
			return true;
	return false;
}
