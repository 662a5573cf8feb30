#define _XOPEN_SOURCE 700

#include "steps.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "compile.h"
#include "files.h"
#include "flags.h"
#include "scratch.h"

enum {
	FIRST_GCC_WITH_PREFIX = 11,
	FIRST_CLANG_WITH_PREFIX = 17
};

/* With these the compiler writes or reads files that are named after objects.
 */
static const char *const *const has_side_files = LIST("--coverage", "-coverage",
    "-fbranch-probabilities", "-fcallgraph-info", "-fdump-", "-fprofile-arcs",
    "-fprofile-generate", "-fprofile-use", "-fsave-optimization-record",
    "-fstack-usage", "-ftest-coverage", "-ftime-trace", "-gsplit-dwarf",
    "-save-temps", "--save-temps");

static const char *const *const makes_no_code =
    LIST("-###", "-fsyntax-only", "--analyze", "--precompile");

static const char *
stem_of(const struct input *input)
{
	return without_extension(base_name(input->path));
}

static bool
is_device(const char *path)
{
	return strcmp(path, "-") == 0 ||
	    starts_with_any(path, LIST("/dev/", "/proc/"));
}

/*
 * How those files' names begin in a command that links: with "a" for a.c, or in
 * newer compilers with "prog-a".  See -dumpdir in their manuals.
 */
static const char *
side_stem(const struct job *job)
{
	const struct compiler *compiler = job->compiler;
	const char *stem = stem_of(job->input), *output = job->request->output;

	if (compiler->gcc < FIRST_GCC_WITH_PREFIX &&
	    compiler->clang < FIRST_CLANG_WITH_PREFIX)
		return stem;
	if (output == NULL || is_device(output))
		output = "a";
	if (compiler->gcc &&
	    (strcmp(base_name(output), "a.out") == 0 ||
		strcmp(output, JOIN(without_extension(output), ".exe")) == 0))
		output = without_extension(output);
	return compiler->gcc && job->request->files.count == 1 &&
		strcmp(base_name(output), stem) == 0 ?
	    output :
	    JOIN(output, "-", stem);
}

/* Old gcc takes no longer ending than this for an extension. */
static const char *
temporary_object(const struct job *job)
{
	const char *stem = side_stem(job), *path;
	unsigned number = (unsigned)getpid();
	int file;

	if (!has_option(job->compiler, job->request, has_side_files))
		return scratch_path(JOIN(stem_of(job->input), ".o"));
	do
		path = formatted("%s%s.~%03x", *stem == '-' ? "./" : "", stem,
		    number++ % 0x1000);
	while ((file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666)) < 0 &&
	    errno == EEXIST);
	if (file < 0)
		DIE(path, ": ", strerror(errno));
	close(file);
	remove_at_exit(path);
	return path;
}

/* The compiler would name them, and their target, after the temporary file. */
static void
name_dependencies(struct job *job)
{
	const struct compiler *compiler = job->compiler;
	const struct request *request = job->request;
	const char *output = request->output, *stem = stem_of(job->input);

	if (!has_option(compiler, request, LIST("-MD", "-MMD")))
		return;
	if (!has_option(compiler, request, LIST("-MF")))
		ADD(&job->arguments, "-MF",
		    JOIN(output != NULL	  ? without_extension(output) :
			    compiler->gcc ? side_stem(job) :
					    stem,
			".d"));
	if (!has_option(compiler, request, LIST("-MT", "-MQ")))
		ADD(&job->arguments, "-MQ",
		    output != NULL ? output : JOIN(stem, ".o"));
}

static struct job
job_for(const struct compiler *compiler, const struct request *request,
    const struct input *input)
{
	struct job job = {compiler, request, input, .output = request->output};

	if (!request->runs_linker &&
	    (request->files.count == 1 || request->output != NULL)) {
		add_list(&job.arguments, request->before_libc.at);
		add_list(&job.arguments, request->from_libc.at);
	} else {
		add_list(&job.arguments, request->compiling.at);
		ADD(&job.arguments, "-x", input->kind, input->path);
	}
	if (request->runs_linker && !input->is_header) {
		job.output = temporary_object(&job);
		ADD(&job.arguments, "-c", "-o", job.output);
		name_dependencies(&job);
	} else if (job.output == NULL) {
		job.output = JOIN(
		    stem_of(input), request->stops_at_assembly ? ".s" : ".o");
	}
	if (input->is_header ||
	    (!request->runs_linker &&
		(is_device(job.output) ||
		    has_option(compiler, request, makes_no_code))))
		job.output = NULL;
	return job;
}

/* Replaces one word, and no other that is spelled the same; NULL removes it. */
static void
replace_word(struct words *words, const char *word, const char *replacement)
{
	size_t kept = 0;

	for (size_t i = 0; i < words->count; i++)
		if (words->at[i] != word)
			words->at[kept++] = words->at[i];
		else if (replacement != NULL)
			words->at[kept++] = replacement;
	if (kept < words->count)
		words->at[words->count = kept] = NULL;
}

static void
replace_argument(
    struct request *request, const char *word, const char *replacement)
{
	replace_word(&request->before_libc, word, replacement);
	replace_word(&request->from_libc, word, replacement);
}

/* An object must not be taken for source. */
static void
forget_languages(struct request *request)
{
	for (size_t i = 0; i < request->languages.count; i++) {
		const char *word = request->languages.at[i];

		replace_argument(
		    request, word, *word == '-' ? "-xnone" : "none");
	}
}

int
compile_inputs(const struct compiler *compiler, struct request *request)
{
	int status = 0;

	for (size_t i = 0; i < request->input_count; i++) {
		const struct job job =
		    job_for(compiler, request, &request->inputs[i]);
		const int own_status = compile(&job);

		if (status == 0)
			status = own_status;
		/* One output for several inputs is an error, to be given once.
		 */
		if (!request->runs_linker && request->output != NULL)
			return status;
		replace_argument(request, job.input->path,
		    request->runs_linker ? job.output : NULL);
	}
	forget_languages(request);
	request->includes = request->from_stdin = false;
	return status;
}
