/*
 * prof: load/ reads the profiles and the programs, with input/ and symbols/.
 * From there data flows through frames/, analysis/ and advice/ to output/.
 * run/ makes profiles.  Only this file exits.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "advice/advice.h"
#include "analysis/gate.h"
#include "destinations.h"
#include "input/gaps.h"
#include "load/window.h"
#include "output/output.h"
#include "output/save.h"
#include "run/run.h"
#include "system/system.h"

enum {
	BAD_INPUT = 1,
	BAD_USAGE = 2,
	CALLS_GREW = 3
};

void
out_of_memory(void)
{
	fputs("prof: out of memory\n", stderr);
	exit(BAD_INPUT);
}

/* One run of prof, from its options to its status. */
struct task {
	const struct options *options;
	struct advice *advice;
	struct inputs inputs, base;
	struct ending ending;
	bool has_objects, have_calls_grown;
	const char *kept_in; /* a file that has been given the profile */
	bool is_withheld;    /* from a file that was to have it */
};

static bool
flush_output(struct refusal *why)
{
	return (fflush(stdout) == 0 && !ferror(stdout)) ||
	    refuse(why, "standard output: %s", strerror(errno));
}

static bool
write_report(const struct report *report, const struct options *options,
    struct advice *advice, struct refusal *why)
{
	const struct format *format = options->format;
	const char *path = options->output;
	FILE *to = stdout;
	bool has_failed;

	if ((format->can_hold != NULL && !format->can_hold(report, why)) ||
	    !check_report_destination(report, options, why))
		return false;
	if (path != NULL && (to = fopen(path, "w")) == NULL)
		return refuse(why, "%s: %s", path, strerror(errno));
	if (format->is_binary || options->plot)
		set_binary(to);
	format->write(report, options, advice, to);
	if (path == NULL)
		return flush_output(why);
	has_failed = ferror(to) != 0;
	return (fclose(to) == 0 && !has_failed) ||
	    refuse(why, "%s: %s", path, strerror(errno));
}

/*
 * A base that a bad run replaced would let the next bad run pass.  NULL if the
 * file may be replaced.
 */
static const char *
why_withheld(const struct task *task, const char *path, bool is_refused)
{
	const struct options *options = task->options;
	const bool is_base =
	    options->diff != NULL && is_same_file(path, options->diff);

	if (is_base && (is_refused || task->have_calls_grown))
		return "the comparison failed";
	if (is_base && options->has_gate && task->ending.status != 0)
		return "the command failed";
	if ((is_base || task->ending.is_killed) &&
	    !has_ended(task->inputs.profile.mon.run) &&
	    occupant_of(path).has_ended)
		return "this run did not finish";
	return NULL;
}

/* This comes last, so that a window without a report is part of the next. */
static bool
move_moment(struct task *task, struct refusal *why)
{
	struct inputs *inputs = &task->inputs;

	return inputs->whole.path == NULL ||
	    save_profile(&inputs->whole, objects_of_whole(inputs),
		task->options->since, task->advice, why);
}

/* A sum that takes the place of a saved profile is saved too. */
static bool
write_one_profile(struct task *task, const char *path, bool has_names,
    const struct report *report, bool is_refused, struct refusal *why)
{
	const struct inputs *inputs = &task->inputs;
	const char *reason;

	if (path == NULL || is_moment(task->options, path))
		return true;
	if (!check_profile_destination(
		path, inputs, report, task->options, why))
		return false;
	if ((reason = why_withheld(task, path, is_refused)) != NULL) {
		advise(task->advice, "%s is left as it was, since %s", path,
		    reason);
		task->is_withheld = true;
		return true;
	}

	if (!(has_names || occupant_of(path).is_saved ?
		    save_profile(&inputs->profile, inputs->objects, path,
			task->advice, why) :
		    write_profile(&inputs->profile, path, why)))
		return false;
	task->kept_in = path;
	return true;
}

/* An earlier refusal stands. */
static bool
write_profiles(struct task *task, const struct report *report, bool is_refused,
    struct refusal *why)
{
	const struct options *options = task->options;

	if (is_refused)
		why = NULL;
	return write_one_profile(
		   task, options->save, true, report, is_refused, why) &&
	    write_one_profile(
		task, options->sum, false, report, is_refused, why) &&
	    !is_refused;
}

/* The base comes before a command, which may rebuild its program. */
static bool
load(struct task *task, struct refusal *why)
{
	const struct options *options = task->options;
	struct inputs *inputs = &task->inputs;

	if (!reads_processes(options))
		return load_operands(options, inputs, task->advice, why) &&
		    (options->diff == NULL ||
			load_base(options, inputs->objects[PROGRAM_IMAGE].path,
			    &task->base, task->advice, why));
	if (options->diff != NULL &&
	    !load_base(options, NULL, &task->base, task->advice, why))
		return false;
	if (options->pid != 0)
		return load_process(options, inputs, task->advice, why);
	return profile_command(options, &inputs->profile, &task->ending,
		   task->advice, why) &&
	    load_objects(options, NULL, inputs, task->advice, why);
}

static bool
check_comparison(
    struct task *task, const struct report *report, struct refusal *why)
{
	const struct options *options = task->options;

	if (!check_comparable(&task->inputs, &task->base, why) ||
	    (options->has_gate && !check_gate(report, options, why)))
		return false;
	task->have_calls_grown =
	    options->has_gate && !passes_gate(report, options, task->advice);
	return true;
}

/* Profiles come first: whatever reads the report may cut it short. */
static bool
report_and_write(struct task *task, struct refusal *why)
{
	const struct options *options = task->options;
	struct stages stages, base;
	bool done;

	if (options->diff == NULL)
		run_stages(&task->inputs, options, &stages, task->advice);
	else
		run_comparison(&task->inputs, &task->base, options, &stages,
		    &base, task->advice);
	explain_report(&stages.report, options, task->advice);
	done = options->diff == NULL ||
	    check_comparison(task, &stages.report, why);
	done = write_profiles(task, &stages.report, !done, why) &&
	    write_report(&stages.report, options, task->advice, why) &&
	    move_moment(task, why);
	if (options->diff != NULL)
		free_stages(&base);
	free_stages(&stages);
	return done;
}

/* A run that has led to no report, or is not where it was to be, is kept. */
static void
keep_run(struct task *task, bool done, struct refusal *why)
{
	struct inputs *inputs = &task->inputs;
	const char *path = task->kept_in;

	if (path == NULL && (path = make_spare_file(&inputs->memory)) != NULL &&
	    !(task->has_objects ?
		    save_profile(
			&inputs->profile, inputs->objects, path, NULL, NULL) :
		    write_profile(&inputs->profile, path, NULL))) {
		remove(path);
		path = NULL;
	}
	if (path != NULL && done)
		advise(task->advice, "this run's profile is in %s", path);
	else if (path != NULL)
		set_refusal(
		    why, "%s; this run's profile is in %s", why->text, path);
}

static bool
has_waits(const struct profile *profile, struct refusal *why)
{
	return (profile->mon.run[MON_FLAGS] & (MON_WATCHED | MON_TIMED)) != 0 ||
	    refuse(why,
		"%s: it has no waits for --wall to show; record them with prof "
		"--wall --run or --wall --pid, and keep them with --save",
		profile->path);
}

static bool
check_waits(const struct task *task, struct refusal *why)
{
	return !task->options->wall ||
	    (has_waits(&task->inputs.profile, why) &&
		(task->options->diff == NULL ||
		    has_waits(&task->base.profile, why)));
}

static bool
run(struct task *task, struct refusal *why)
{
	const struct options *options = task->options;
	bool done;

	task->has_objects = check_destinations(options, why) && load(task, why);
	done = task->has_objects && check_waits(task, why) &&
	    report_and_write(task, why);
	if ((options->command != NULL || options->for_ns > 0) &&
	    task->inputs.profile.path != NULL && (!done || task->is_withheld))
		keep_run(task, done, why);
	free_inputs(&task->inputs);
	free_inputs(&task->base);
	return done;
}

static bool
run_or_inform(struct task *task, struct refusal *why)
{
	const struct options *options = task->options;
	const bool has_work = options->has_operands ||
	    reads_processes(options) || wants_window(options);

	if (options->version)
		fputs("prof (libmon) " MON_VERSION "\n",
		    has_work ? stderr : stdout);
	if (options->help)
		print_usage(stdout);
	else if (!options->version || has_work)
		return run(task, why);
	return flush_output(why);
}

int
main(int argc, char **argv)
{
	struct options options;
	struct advice advice = {0};
	struct task task = {.options = &options, .advice = &advice};
	struct refusal why;
	int status;

	if (!parse_options(argc, argv, &options, &advice, &why)) {
		print_refusal(&why);
		status = BAD_USAGE;
	} else if (run_or_inform(&task, &why)) {
		print_advice(&advice);
		status = task.have_calls_grown ? CALLS_GREW : EXIT_SUCCESS;
	} else {
		print_refusal(&why);
		status = BAD_INPUT;
	}
	free_advice(&advice);
	free_options(&options);
	/* A shell stops its script only if the command died of it. */
	if (task.ending.was_interrupted && signal(SIGINT, SIG_DFL) != SIG_ERR)
		raise(SIGINT);
	return task.ending.status != 0 ? task.ending.status : status;
}
