#include "compiler.h"

#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "probe.h"
#include "system.h"

/*
 * The compilers that outer moncc processes started.  One of them may be a
 * wrapper, such as ccache or c89, that has come back to moncc through PATH.
 */
#define CHAIN "MONCC_CHAIN"

static struct words
path_list(const char *variable, const char *otherwise)
{
	const char *value = getenv(variable);

	return split(value != NULL ? value : otherwise, path_separator);
}

static bool
same_file(const char *path, const char *real)
{
	char *resolved = real_path(path);
	bool same = resolved != NULL && strcmp(resolved, real) == 0;

	free(resolved);
	return same;
}

static const char *
without_suffix(const char *name)
{
	size_t length = strlen(name), suffix = strlen(program_suffix);

	if (length > suffix &&
	    strcmp(name + length - suffix, program_suffix) == 0)
		length -= suffix;
	return copy(name, length);
}

/* The first program of that name that is not self and not among tried. */
static const char *
find_program(const char *name, const char *self, const char *const *tried)
{
	struct words dirs = path_list("PATH", "/usr/bin"), candidates = {0};

	name = JOIN(without_suffix(name), program_suffix);
	if (base_name(name) != name)
		ADD(&candidates, name);
	else
		for (size_t i = 0; i < dirs.count; i++)
			ADD(&candidates,
			    JOIN(*dirs.at[i] ? dirs.at[i] : ".", "/", name));
	for (size_t i = 0; i < candidates.count; i++) {
		const char *path = candidates.at[i];

		if (is_program(path) && !same_file(path, self) &&
		    !in_list(path, tried))
			return path;
	}
	return NULL;
}

/* Has ccache hash the real compiler, and not moncc, into its key. */
static void
remove_from_path(const char *dir)
{
	struct words dirs = path_list("PATH", ""), kept = {0};

	for (size_t i = 0; i < dirs.count; i++)
		if (!same_file(dirs.at[i], dir))
			ADD(&kept, path_separator, dirs.at[i]);
	if (kept.count > 0 && kept.count < 2 * dirs.count)
		set_variable("PATH", join_list(kept.at + 1));
}

/* The C++ compiler that goes with a C compiler, such as g++-12 for gcc-12. */
static const char *
cxx_twin(const char *path)
{
	static const char *const twins[][2] = {
	    {"++", "++"}, {"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}};

	for (size_t i = 0; i < sizeof(twins) / sizeof(*twins); i++) {
		const char *at = strstr(base_name(path), twins[i][0]);
		const char *rest = at != NULL ? at + strlen(twins[i][0]) : "?";

		if (strchr("-.", *rest) != NULL)
			return JOIN(
			    copy(path, (size_t)(at - path)), twins[i][1], rest);
	}
	return path;
}

static struct words
words_of_moncc(bool cxx)
{
	const char *value = getenv("MONCC");
	struct words fields = {0}, command = {0};

	if (value != NULL)
		fields = split(value, is_program(value) ? "" : " \t");
	for (size_t i = 0; i < fields.count; i++) {
		const char *word = fields.at[i];

		if (*word != '\0')
			ADD(&command,
			    cxx && *word != '-' ? cxx_twin(word) : word);
	}
	return command;
}

/* moncc is in bin, or where there are no links, a copy is in libexec/mon. */
static const char *
root_of(const char *self)
{
	const char *dir = dir_name(self);

	return dir_name(
	    strcmp(base_name(dir), "mon") == 0 ? dir_name(dir) : dir);
}

struct compiler
find_compiler(const char *invoked_as)
{
	const char *name = without_suffix(base_name(invoked_as));
	const char *self = own_path();
	struct words tried = path_list(CHAIN, "");
	struct compiler compiler = {.nested = *tried.at[0] != '\0'};

	if (self == NULL && (self = find_program(invoked_as, "", NULL)) != NULL)
		self = real_path(self);
	if (self == NULL)
		DIE(invoked_as, ": cannot find where it is installed");
	compiler.root = root_of(self);
	remove_from_path(JOIN(compiler.root, "/libexec/mon"));

	if (has_prefix(name, "monc"))
		name = strstr(name, "++") != NULL ? "c++" : "cc";
	if (!compiler.nested && in_list(name, LIST("cc", "c++")))
		compiler.command = words_of_moncc(strcmp(name, "c++") == 0);
	if (compiler.command.count == 0)
		ADD(&compiler.command, name);
	for (size_t i = 0; i < compiler.command.count; i++)
		compiler.cxx |=
		    strstr(base_name(compiler.command.at[i]), "++") != NULL;

	const char *path = find_program(compiler.command.at[0], self, tried.at);

	if (path == NULL)
		DIE(compiler.command.at[0],
		    ": no such compiler, other than moncc itself: check PATH "
		    "and MONCC");
	compiler.command.at[0] = path;
	set_variable(CHAIN,
	    compiler.nested ? JOIN(path, path_separator, getenv(CHAIN)) : path);
	return compiler;
}

struct words
target_command(const struct compiler *compiler, const struct request *request,
    const char *first_option)
{
	struct words command = {0};

	add_list(&command, compiler->command.at);
	ADD(&command, first_option);
	add_list(&command, request->target_options.at);
	return command;
}

/* The value of a macro in the output of -dM, without quotes; "" if none. */
static const char *
macro(const char *macros, const char *name)
{
	const char *head = JOIN("#define ", name, " ");
	const char *value = strstr(macros, head);

	if (value == NULL)
		return "";
	value += strlen(head);
	value += *value == '"';
	return copy(value, strcspn(value, "\"\r\n"));
}

static long
number(const char *macros, const char *name)
{
	return strtol(macro(macros, name), NULL, 10);
}

bool
identify_compiler(struct compiler *compiler, const struct request *request)
{
	struct words command = target_command(compiler, request, NULL);
	const char *probe = JOIN(compiler->root, PROBE);

	ADD(&command, "-w", "-E", "-dM", "-x", "c", probe);
	const char *macros = output_of(command.at);

	if (macros == NULL || *macro(macros, "MON_CPU") == '\0')
		return false;
	const char *system = macro(macros, "MON_SYSTEM");

	compiler->target = JOIN(macro(macros, "MON_CPU"), "-", system);
	compiler->own_target =
	    strcmp(compiler->target, MON_CPU "-" MON_SYSTEM) == 0;
	compiler->is_linux = has_prefix(system, "linux");
	compiler->is_bsd = strstr(system, "bsd") != NULL;
	compiler->is_illumos = number(macros, "__sun") != 0;
	compiler->has_gnu_linker = compiler->is_linux || compiler->is_bsd;
	compiler->is_windows = number(macros, "_WIN32") != 0;
	compiler->clang = number(macros, "__clang_major__");
	compiler->gcc = compiler->clang ? 0 : number(macros, "__GNUC__");
	compiler->glibc_minor = number(macros, "__GLIBC_MINOR__");
	compiler->c_standard = number(macros, "__STDC_VERSION__");
	return true;
}
