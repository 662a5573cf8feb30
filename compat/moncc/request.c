#include "request.h"

#include <string.h>

#include "files.h"
#include "response.h"

/* The value of these is the next argument, which is then no input or option. */
static const char *const *const with_value =
    LIST("-o", "--output", "-x", "--language", "-A", "-B", "-D", "-F", "-I",
	"-J", "-L", "-T", "-U", "-e", "-l", "-u", "-z", "-MF", "-MJ", "-MQ",
	"-MT", "-Xassembler", "-Xclang", "-Xlinker", "-Xpreprocessor", "-arch",
	"-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir", "-idirafter",
	"-imacros", "-imultilib", "-include", "-include-pch", "-iprefix",
	"-iquote", "-isysroot", "-isystem", "-iwithprefix",
	"-iwithprefixbefore", "-mllvm", "-rpath", "-specs", "-target",
	"-wrapper", "--config", "--param", "--serialize-diagnostics", "--specs",
	"--sysroot", "--include", "--imacros", "-Xarch_host", "-Xopenmp-target",
	"-dependency-file", "-ivfsoverlay", "-serialize-diagnostics");

static const char *const *const selects_target = LIST("-m32", "-m64", "-mx32",
    "-mabi=", "-march=", "-B", "-arch", "-isysroot", "-specs", "-target",
    "--config", "--gcc-toolchain=", "--specs", "--sysroot", "--target=");

static const char *const *const writes_file =
    LIST("-M", "-Wp,-M", "-save-temps", "--save-temps",
	"--serialize-diagnostics", "-serialize-diagnostics", "-ftime-trace");

static const char *const *const questions =
    LIST("--help", "--print-", "--target-help", "--version", "-dumpfullversion",
	"-dumpmachine", "-dumpspecs", "-dumpversion", "-print-");

static const char *const *const without_linker =
    LIST("-E", "-M", "-MM", "-S", "-c", "-fsyntax-only", "--analyze",
	"--assemble", "--compile", "--precompile", "--preprocess");

/* Languages as -x names them, and as suffixes do. */
static const char *const *const kinds[] = {
    [LANGUAGE_C] = LIST("c", "c-header", "cpp-output", ".c", ".h", ".i"),
    [LANGUAGE_CXX] =
	LIST("c++", "c++-header", "c++-cpp-output", "c++-module", "objective-c",
	    "objective-c++", ".C", ".CPP", ".H", ".M", ".c++", ".cc", ".cp",
	    ".cpp", ".cppm", ".cxx", ".hh", ".hpp", ".hxx", ".ii", ".m", ".mm"),
    [LANGUAGE_OTHER] = LIST("f77", "f77-cpp-input", "f95", "f95-cpp-input",
	".F", ".F03", ".F08", ".F90", ".F95", ".FOR", ".FTN", ".f", ".f03",
	".f08", ".f90", ".f95", ".for", ".ftn"),
    [LANGUAGE_ASSEMBLY] =
	LIST("assembler", "assembler-with-cpp", ".S", ".s", ".sx")};
static const char *const *const header_kinds =
    LIST("c-header", "c++-header", ".H", ".h", ".hh", ".hpp", ".hxx");
static const char *const *const preprocessed_kinds =
    LIST("cpp-output", "c++-cpp-output", ".i", ".ii");

/* Other systems kept their profiling runtime in these libraries. */
static const char *const *const old_runtimes =
    LIST("prof", "prof1", "prof1_r", "pdf", "gprof", "gmon");

struct scan {
	struct request request;
	const char *awaiting; /* the option whose value comes next */
	const char *language;
	bool question, stops_early, links_partly, any_input, linker_input;
	bool wants_inlining;
};

static bool
is(const char *word, const char *other)
{
	return strcmp(word, other) == 0;
}

bool
is_profiled_variant(const char *library)
{
	const size_t length = strlen(library);

	return length > 2 && is(library + length - 2, "_p");
}

static bool
is_old_library(const char *library)
{
	return is_profiled_variant(library) || in_list(library, old_runtimes);
}

static bool
find_language(const char *kind, enum language *language)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (in_list(kind, kinds[i])) {
			*language = (enum language)i;
			return true;
		}
	return false;
}

static void
note_input(struct scan *scan, const char *path)
{
	struct request *request = &scan->request;
	struct input input = {.path = path, .kind = scan->language};
	const char *kind = scan->language;

	if (is(kind, "none"))
		kind = strrchr(base_name(path), '.');
	if (kind == NULL)
		kind = is(path, "-") ? "c" : "";
	input.is_header = in_list(kind, header_kinds);
	input.is_preprocessed = in_list(kind, preprocessed_kinds);
	scan->any_input = true;
	scan->linker_input |= !input.is_header;
	request->from_stdin |= in_list(path, LIST("-", "/dev/stdin"));
	if (find_language(kind, &input.language)) {
		request->includes |=
		    input.language <= LANGUAGE_CXX && !input.is_preprocessed;
		request->inputs = make_room(
		    request->inputs, request->input_count, sizeof(input));
		request->inputs[request->input_count++] = input;
	} else if (!is_file(path)) {
		/* It may be the value of an option that is unknown here. */
		ADD(&request->compiling, path);
		ADD(&request->preprocessing, path);
		return;
	}
	ADD(&request->files, path);
}

/* Sorts an option, or its value, into the lists that are made of such words. */
static void
list_option(struct scan *scan, const char *option, const char *word)
{
	struct request *request = &scan->request;
	enum language language;

	if (starts_with_any(option, selects_target))
		ADD(&request->target_options, word);
	if (starts_with_any(option, LIST("-x", "--language"))) {
		if (scan->awaiting == NULL &&
		    find_language(scan->language, &language))
			ADD(&request->languages, word);
	} else if (!starts_with_any(option, LIST("-o", "--output"))) {
		ADD(&request->compiling, word);
		if (!starts_with_any(option, writes_file))
			ADD(&request->preprocessing, word);
	}
}

static void
note_value(struct scan *scan, const char *option, const char *value)
{
	if (in_list(option, LIST("-o", "--output")))
		scan->request.output = value;
	else if (in_list(option, LIST("-x", "--language")))
		scan->language = value;
	else if (is(option, "-L"))
		ADD(&scan->request.library_dirs, value);
	else if (is(option, "-l"))
		scan->any_input = scan->linker_input = true;
	else if (is(option, "-Xlinker") &&
	    in_list(value, LIST("-r", "--relocatable")))
		scan->links_partly = true;
	else if (has_prefix(value, "-L") && is(option, "-Xlinker"))
		ADD(&scan->request.library_dirs, value + 2);
}

static void
note_option(struct scan *scan, const char *word)
{
	struct request *request = &scan->request;

	ADD(&request->options, word);
	if (in_list(word, with_value))
		scan->awaiting = word;
	else if (starts_with_any(word, LIST("-o", "-x", "-L", "-l")))
		note_value(scan, (char[]){'-', word[1], '\0'}, word + 2);
	else if (has_prefix(word, "-Wl,-L"))
		ADD(&request->library_dirs,
		    split(word + strlen("-Wl,-L") + (word[6] == ','), ",")
			.at[0]);
	else if (has_prefix(word, "--output="))
		request->output = strchr(word, '=') + 1;
	else if (has_prefix(word, "--language="))
		scan->language = strchr(word, '=') + 1;
	else if (word[1] == 'O')
		request->optimization = word;
	else if (has_prefix(word, "-flto=") ||
	    in_list(word, LIST("-flto", "-fno-lto")))
		request->lto = !is(word, "-fno-lto");
	else if (in_list(word, LIST("-finline", "-fno-inline")))
		scan->wants_inlining = is(word, "-finline");
	list_option(scan, word, word);

	scan->question |= starts_with_any(word, questions);
	scan->stops_early |= in_list(word, without_linker);
	scan->links_partly |= is(word, "-r") ||
	    (has_prefix(word, "-Wl,") &&
		(strstr(JOIN(word, ","), ",-r,") ||
		    strstr(word, "-relocatable")));
	request->only_preprocesses |=
	    in_list(word, LIST("-E", "-M", "-MM", "--preprocess"));
	request->stops_at_assembly |= in_list(word, LIST("-S", "--assemble"));
	request->other_hooks |=
	    is(word, "-pg") || has_prefix(word, "-finstrument-func");
	request->shared |= in_list(word, LIST("-shared", "--shared", "-mdll"));
	request->is_static |=
	    in_list(word, LIST("-static", "--static", "-static-pie"));
	request->no_libc |=
	    in_list(word, LIST("-nostdlib", "-nodefaultlibs", "-nolibc"));
	request->no_start_files |=
	    in_list(word, LIST("-nostdlib", "-nostartfiles"));
}

/* Returns whether the word is one for the compiler. */
static bool
note_word(struct scan *scan, const char *word)
{
	struct request *request = &scan->request;

	if (scan->awaiting != NULL) {
		const char *option = scan->awaiting;

		scan->awaiting = NULL;
		note_value(scan, option, word);
		list_option(scan, option, word);
		return true;
	}
	if (word[0] != '-' || word[1] == '\0') {
		note_input(scan, word);
		return true;
	}
	if (in_list(word, LIST("-p", "-qp", "-p1"))) /* System V's and MIPS's */
		request->counted = true;
	else if (is(word, "-p0"))
		request->counted = false;
	else if (is(word, "--hook-only"))
		request->hook_only = true;
	else if (is(word, "--timed"))
		request->timed = true;
	else if (is(word, "--every-call"))
		request->every_call = true;
	else if (is(word, "-lmon"))
		request->names_libmon = true;
	else {
		note_option(scan, word);
		return true;
	}
	return false;
}

static void
keep(struct request *request, const char *word, bool is_libc)
{
	if (is_libc || request->from_libc.count > 0)
		ADD(&request->from_libc, word);
	else
		ADD(&request->before_libc, word);
}

/* A response file, which may be huge, is passed on whole if it can be. */
static void
note_argument(struct scan *scan, const char *argument)
{
	struct request *request = &scan->request;
	struct words words = {0};
	size_t before = request->before_libc.count;
	size_t from = request->from_libc.count;
	size_t replaced = request->input_count + request->languages.count;
	bool whole = true;

	expand_argument(&words, argument);
	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.at[i];
		bool is_libc = scan->awaiting == NULL &&
		    in_list(word, LIST("-lc", "-lc_p"));

		if (scan->awaiting == NULL && has_prefix(word, "-l") &&
		    is_old_library(word + 2)) {
			ADD(&request->old_libraries, word);
			whole = false;
		}
		if (note_word(scan, word))
			keep(request, word, is_libc);
		else
			whole = false;
		whole &= !is_libc;
	}
	/* The link is given objects in place of these. */
	whole &= request->input_count + request->languages.count == replaced;
	if (whole) {
		request->before_libc.count = before;
		request->from_libc.count = from;
		keep(request, argument, false);
	}
}

struct request
read_request(const char *const *arguments)
{
	struct scan scan = {.language = "none", .request.optimization = "-O0"};
	struct request *request = &scan.request;

	for (; arguments != NULL && *arguments != NULL; arguments++) {
		const char *argument = *arguments;

		if (scan.awaiting == NULL && is(argument, "-l") &&
		    arguments[1] != NULL && is_old_library(arguments[1]))
			argument = JOIN("-l", *++arguments);
		note_argument(&scan, argument);
	}

	/* An option that lacks its value must not be given one of moncc's. */
	if (scan.question || !scan.any_input || scan.awaiting != NULL)
		request->stage = STAGE_NONE;
	else if (scan.stops_early || scan.links_partly || !scan.linker_input)
		request->stage = STAGE_COMPILE;
	else
		request->stage = STAGE_LINK;
	if (request->timed)
		request->counted = false;
	request->runs_linker = request->stage != STAGE_NONE &&
	    !scan.stops_early && scan.linker_input;
	request->implies_every_call = (request->counted || request->timed) &&
	    !scan.wants_inlining &&
	    in_list(request->optimization, LIST("-O", "-O1"));
	return *request;
}
