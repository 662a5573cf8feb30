/*
 * What the compiler accepts alone must compile here too, and so must K&R C.
 * Only the compiler can say what it accepts.  So after a failure moncc tries
 * again with concessions, and shows the messages of just one attempt.
 */
#define _XOPEN_SOURCE 700

#include "compile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "amend.h"
#include "files.h"
#include "plan.h"
#include "scratch.h"
#include "system.h"

enum {
	MODEST = NO_COMMON_SYMBOLS | NO_SECTIONS | NO_ROOM | NO_IMPLIED_CALLS,
	PLAIN = MODEST | NO_HOOKS
};

struct work {
	const struct job *job;
	const char
	    *input_copy;    /* of the standard input, if that is the source */
	const char *source; /* preprocessed, if that is needed and can be had */
	unsigned concessions; /* that the source calls for from the start */
	struct words tried;   /* each command, as one string */
};

struct attempt {
	struct plan plan;
	int status;
	struct mon_bytes output;
	const char *messages;
};

static struct attempt
run_quietly(
    const struct work *work, struct plan plan, const struct words *arguments)
{
	const struct job *job = work->job;
	static const char *out, *err;
	struct attempt attempt = {.plan = plan};

	if (out == NULL) {
		out = scratch_path("out");
		err = scratch_path("err");
	}
	attempt.status = run_with(
	    command_with(job->compiler, job->request, &plan.flags, arguments)
		.at,
	    (const char *[]){work->input_copy, out, err});
	attempt.output = read_bytes(fopen(out, "r"));
	attempt.messages = read_and_close(fopen(err, "r"));
	if (attempt.output.data == NULL || attempt.messages == NULL)
		DIE(err, ": the file has gone");
	return attempt;
}

static struct plan
plan_for(const struct job *job, unsigned concessions)
{
	const char *terminal = getenv("TERM");
	struct plan plan =
	    plan_compile(job->compiler, job->request, job->input, concessions);

	/* The compiler cannot see where its messages are going. */
	if (isatty(STDERR_FILENO) && terminal != NULL &&
	    strcmp(terminal, "dumb") != 0 && getenv("NO_COLOR") == NULL)
		ADD(&plan.flags.first, "-fdiagnostics-color=always");
	return plan;
}

/* Does nothing, and returns false, if that has been tried or cannot work. */
static bool
try_with(struct work *work, unsigned concessions, struct attempt *attempt)
{
	const struct plan plan =
	    plan_for(work->job, work->concessions | concessions);
	const char *flags =
	    JOIN(join_list(plan.flags.first.at), join_list(plan.flags.last.at));

	if (plan.obstacle != NULL || in_list(flags, work->tried.at))
		return false;
	ADD(&work->tried, flags);
	*attempt = run_quietly(work, plan, &work->job->arguments);
	/* returns_to_text() cannot see through every spelling. */
	if (attempt->status == 0 && plan.has_sections &&
	    work->job->compiler->clang && work->job->output != NULL &&
	    has_stray_code(work->job->output)) {
		work->concessions |= NO_SECTIONS;
		*attempt = run_quietly(work,
		    plan_for(work->job, work->concessions | concessions),
		    &work->job->arguments);
	}
	return true;
}

/* Stops at the first that succeeds.  The list ends with 0. */
static bool
try_each(struct work *work, const unsigned *list, struct attempt *attempt)
{
	for (; *list != 0; list++)
		if (try_with(work, *list, attempt) && attempt->status == 0)
			return true;
	return false;
}

/* A string may hold a NUL; as \000 it means the same, and ends no text. */
static const char *
as_text(struct mon_bytes bytes)
{
	struct words pieces = {0};

	if (bytes.data == NULL)
		return NULL;
	for (size_t at = 0; at <= bytes.size;
	     at += strlen((const char *)bytes.data + at) + 1)
		ADD(&pieces, at > 0 ? "\\000" : "",
		    (const char *)bytes.data + at);
	return join_list(pieces.at);
}

static bool
can_reread(const struct work *work)
{
	return work->input_copy != NULL || is_file(work->job->input->path);
}

/* NULL if the plan has no use for it, or it is not to be had. */
static const char *
preprocessed(const struct work *work, const struct plan *plan)
{
	const struct input *input = work->job->input;
	struct words arguments = {0};
	struct attempt attempt;

	if (input->language > LANGUAGE_CXX || !can_reread(work) ||
	    work->job->output == NULL ||
	    !(plan->has_sections || plan->spares_naked ||
		plan->spares_tail_callers || plan->defines_inlines))
		return NULL;
	if (input->is_preprocessed)
		return as_text(contents_of(
		    work->input_copy ? work->input_copy : input->path));
	add_list(&arguments, work->job->request->preprocessing.at);
	ADD(&arguments, "-w", "-E", "-x", input->kind, input->path);
	attempt = run_quietly(work, *plan, &arguments);
	return attempt.status == 0 ? as_text(attempt.output) : NULL;
}

/* Replaces the output, if it can.  The first compile has given the messages. */
static bool
compile_text(const struct work *work, const struct plan *plan, const char *text)
{
	const struct job *job = work->job;
	const struct mon_bytes earlier = contents_of(job->output);
	const char *path = scratch_path("amended");
	struct words arguments = {0};

	replace_file(path, (struct mon_bytes){(uint8_t *)text, strlen(text)});
	add_list(&arguments, job->request->preprocessing.at);
	if (job->request->runs_linker)
		ADD(&arguments, "-c");
	ADD(&arguments, "-w", "-o", job->output, "-x",
	    plan->is_c ? "cpp-output" : "c++-cpp-output", path);
	if (run_quietly(work, *plan, &arguments).status == 0)
		return true;
	if (earlier.data != NULL)
		replace_file(job->output, earlier);
	return false;
}

/* Returns whether the output has been made again, from amended source. */
static bool
amend(const struct work *work, struct plan *plan, const char *source)
{
	struct words *wanted = &plan->treatment.weak, names = {0}, more;
	const char *text = source;
	bool is_remade;

	if (plan->spares_naked)
		text = spare_naked_functions(text);
	if (plan->spares_tail_callers)
		text = spare_tail_callers(text);
	if (plan->defines_inlines)
		names = inline_names(text);
	is_remade = text != source && compile_text(work, plan, text);
	/* A new definition may call another inline function. */
	while ((more = undefined_in(work->job->output, names.at)).count > 0 &&
	    !in_list(more.at[0], wanted->at)) {
		add_list(wanted, more.at);
		if (!compile_text(work, plan, define_inlines(text, wanted)))
			break;
	}
	return is_remade;
}

/* False if the object is left without hooks. */
static bool
finish(const struct work *work, struct plan plan, bool has_hooks)
{
	if (work->job->output == NULL || plan.obstacle != NULL)
		return false;
	if ((plan.treatment.source = work->source) != NULL)
		has_hooks |= amend(work, &plan, work->source);
	if (has_hooks)
		treat_object(work->job->output, &plan.treatment);
	if (work->job->request->timed &&
	    is_defined_in(work->job->output, "__cyg_profile_func_enter"))
		fprintf(stderr,
		    "moncc: %s: its own __cyg_profile_func_enter takes the "
		    "place of libmon's, so nothing will be timed; use -p "
		    "without --timed\n",
		    work->job->input->path);
	return has_hooks;
}

static int
show(const struct attempt *attempt)
{
	fwrite(attempt->output.data, 1, attempt->output.size, stdout);
	if (fflush(stdout) != 0)
		die("cannot write the standard output");
	fputs(attempt->messages, stderr);
	return attempt->status;
}

static size_t
error_count(const struct attempt *attempt)
{
	size_t count = 0;

	for (const char *at = attempt->messages;
	     (at = strstr(at, "error")) != NULL; at++)
		count++;
	return count;
}

static const char *
first_error(const struct attempt *attempt)
{
	const struct words lines = split(attempt->messages, "\n");

	for (size_t i = 0; i < lines.count; i++)
		if (strstr(lines.at[i], "rror:") ||
		    strstr(lines.at[i], "sorry"))
			return lines.at[i];
	return lines.at[0];
}

/* The hooks are what the compiler refuses, so the file goes without them. */
static int
do_without_hooks(struct work *work, const struct attempt *refused)
{
	const struct job *job = work->job;
	const struct attempt plain =
	    run_quietly(work, plan_for(job, PLAIN), &job->arguments);

	if (show(&plain) == 0 && !finish(work, refused->plan, false))
		fprintf(stderr, "moncc: %s: its calls will not be %s: %s\n",
		    job->input->path, job->request->timed ? "timed" : "counted",
		    refused->plan.obstacle != NULL ? refused->plan.obstacle :
						     first_error(refused));
	return plain.status;
}

/*
 * A build system's probe must get the compiler's own answer, or the program
 * would be configured in another way.  Old source lies in files, and is
 * compiled for the sake of the output.  autoconf's probes were K&R C themselves
 * until about version 2.64, which put PACKAGE_URL in them all.
 */
static bool
is_probe(const struct work *work)
{
	const char *output = work->job->request->output;
	const char *full = real_path(work->job->input->path);

	if (work->input_copy != NULL ||
	    (output != NULL && strcmp(output, "/dev/null") == 0))
		return true;
	return full != NULL &&
	    (strstr(full, "/CMakeScratch/") || strstr(full, "/CMakeTmp/") ||
		strstr(full, "/meson-private/") ||
		(strcmp(base_name(full), "conftest.c") == 0 &&
		    file_holds(full, "PACKAGE_URL")));
}

/* After the first attempt, which failed. */
static int
concede(struct work *work, const struct attempt *first)
{
	static const unsigned for_new_c[] = {NO_COMMON_SYMBOLS, NO_SECTIONS,
	    NO_IMPLIED_CALLS, OWN_HOOKS, MODEST, 0};
	static const unsigned for_old_c[] = {
	    OLD_C, OLD_C | (MODEST & ~NO_COMMON_SYMBOLS), 0};
	struct attempt plain = *first, other = *first;

	try_with(work, PLAIN, &plain);
	if (plain.status == 0 ? try_each(work, for_new_c, &other) :
				first->plan.is_c && !is_probe(work) &&
		    try_each(work, for_old_c, &other)) {
		/* Another dialect or level selects other parts of the headers.
		 */
		work->source = preprocessed(work, &other.plan);
		finish(work, other.plan, true);
		return show(&other);
	}
	if (plain.status == 0)
		return do_without_hooks(work, first);
	return show(
	    error_count(&other) < error_count(&plain) ? &other : &plain);
}

int
compile(const struct job *job)
{
	struct work work = {.job = job};
	struct attempt first = {.plan = plan_for(job, 0)};

	if (in_list(job->input->path, LIST("-", "/dev/stdin")))
		replace_file(
		    work.input_copy = scratch_path("in"), read_bytes(stdin));
	work.source = preprocessed(&work, &first.plan);
	if (work.source != NULL && first.plan.has_sections &&
	    returns_to_text(work.source))
		work.concessions = NO_SECTIONS;
	if (!try_with(&work, 0, &first))
		return do_without_hooks(&work, &first);
	if (first.status != 0 && can_reread(&work))
		return concede(&work, &first);
	if (show(&first) == 0)
		finish(&work, first.plan, true);
	return first.status;
}
