/*
 * prof: load/ reads the profiles and the programs, with input/ and symbols/.
 * From there data flows through frames/, analysis/ and advice/ to output/.
 * run/ makes profiles.  Only this file exits.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "advice/advice.h"
#include "analysis/gate.h"
#include "output/output.h"
#include "output/save.h"
#include "run/run.h"
#include "stages.h"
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

/* Whether a file is one of those that the report is made from. */
static bool
is_input(const char *path, const struct report *report,
    const struct options *options)
{
	for (size_t i = 0; i < options->profiles.count; i++)
		if (is_same_file(path, options->profiles.items[i]))
			return true;
	if ((options->save != NULL && is_same_file(path, options->save)) ||
	    (options->sum != NULL && is_same_file(path, options->sum)))
		return true;
	for (; report != NULL; report = report->base) {
		if (is_same_file(path, report->profile->path))
			return true;
		for (size_t i = 0; i < report->symbols->image_count; i++)
			if (report->images[i].path != NULL &&
			    is_same_file(path, report->images[i].path))
				return true;
	}
	return false;
}

static bool
write_report(const struct report *report, const struct options *options,
    struct advice *advice, struct refusal *why)
{
	const struct format *format = options->format;
	const char *path = options->output;
	FILE *to = stdout;
	bool has_failed;

	if (format->can_hold != NULL && !format->can_hold(report, why))
		return false;
	if (path != NULL && is_regular_file(path) &&
	    is_input(path, report, options))
		return refuse(why,
		    "%s: the report would replace its own input; choose "
		    "another name",
		    path);
	if (path != NULL && (to = fopen(path, "w")) == NULL)
		return refuse(why, "%s: %s", path, strerror(errno));
	if (format->is_binary || options->plot)
		set_binary(to);
	format->write(report, options, advice, to);
	if (path == NULL)
		return true;
	has_failed = ferror(to) != 0;
	return (fclose(to) == 0 && !has_failed) ||
	    refuse(why, "%s: %s", path, strerror(errno));
}

/* A profile is renamed into place, so it needs the directory. */
static bool
check_destination(const char *path, struct refusal *why)
{
	struct arena memory = {0};
	bool is_good;

	if (path == NULL)
		return true;
	if (file_exists(path) && !is_regular_file(path))
		return refuse(why,
		    "%s: not a regular file, so a profile cannot replace it",
		    path);
	is_good = is_writable(path_beside(&memory, path, ".")) ||
	    refuse(why, "%s: %s", path, strerror(errno));
	arena_free(&memory);
	return is_good;
}

/* A run may be long, so what would waste it is refused before it starts. */
static bool
check_destinations(const struct options *options, struct refusal *why)
{
	const char *output = options->output;

	if (!check_destination(options->sum, why) ||
	    !check_destination(options->save, why))
		return false;
	if (output == NULL || options->command == NULL)
		return true;
	if (!file_exists(output))
		return check_destination(output, why);
	if (is_directory(output))
		return refuse(why, "%s: %s", output, strerror(EISDIR));
	return is_writable(output) ||
	    refuse(why, "%s: %s", output, strerror(errno));
}

static bool
check_not_an_object(
    const char *path, const struct inputs *inputs, struct refusal *why)
{
	for (size_t i = 0; i < inputs->object_count; i++)
		if (inputs->objects[i].path != NULL &&
		    is_same_file(path, inputs->objects[i].path))
			return refuse(why,
			    "%s: the profile would replace the symbols; choose "
			    "another name",
			    path);
	return true;
}

static bool
write_profiles(const struct inputs *inputs, const struct options *options,
    struct advice *advice, struct refusal *why)
{
	const struct profile *profile = &inputs->profile;
	const char *sum = options->sum, *save = options->save;

	return (save == NULL ||
		   (check_not_an_object(save, inputs, why) &&
		       save_profile(
			   profile, inputs->objects, save, advice, why))) &&
	    (sum == NULL ||
		(check_not_an_object(sum, inputs, why) &&
		    write_profile(profile, sum, why)));
}

/* The base comes before a command, which may rebuild its program. */
static bool
load(const struct options *options, struct inputs *inputs, struct inputs *base,
    int *status, struct advice *advice, struct refusal *why)
{
	if (options->command == NULL)
		return load_operands(options, inputs, advice, why) &&
		    (options->diff == NULL ||
			load_base(options, inputs->objects[PROGRAM_IMAGE].path,
			    base, advice, why));
	return (options->diff == NULL ||
		   load_base(options, NULL, base, advice, why)) &&
	    profile_command(options->prof_name, options->command,
		&inputs->profile, status, advice, why) &&
	    load_objects(options, NULL, inputs, advice, why);
}

static bool
write_comparison(struct report *report, const struct inputs *inputs,
    const struct options *options, int *status, struct advice *advice,
    struct refusal *why)
{
	struct stages base;
	bool done;

	run_stages(inputs, options, &base, advice);
	compare_reports(report, &base.report, options);
	explain_comparison(report, advice);
	done = (!options->has_gate || check_gate(report, options, why)) &&
	    write_report(report, options, advice, why);
	if (done && options->has_gate &&
	    !passes_gate(report, options, advice) && *status == EXIT_SUCCESS)
		*status = CALLS_GREW;
	free_stages(&base);
	return done;
}

/* *status is that of the command or the gate, whether or not it refuses. */
static bool
run(const struct options *options, int *status, struct advice *advice,
    struct refusal *why)
{
	struct inputs inputs = {0}, base = {0};
	struct stages stages;
	/* Profiles come first: whatever reads the report may cut it short. */
	bool done = check_destinations(options, why) &&
	    load(options, &inputs, &base, status, advice, why) &&
	    write_profiles(&inputs, options, advice, why) &&
	    (options->diff == NULL || check_comparable(&inputs, &base, why));

	if (done) {
		run_stages(&inputs, options, &stages, advice);
		explain_report(&stages.report, options, advice);
		done = options->diff == NULL ?
		    write_report(&stages.report, options, advice, why) :
		    write_comparison(
			&stages.report, &base, options, status, advice, why);
		free_stages(&stages);
	}
	if (options->command != NULL && options->save == NULL &&
	    options->sum == NULL && !options->has_gate)
		advise(advice,
		    "to keep the profile, put --save=FILE before --run; then "
		    "prof FILE reports on it");
	free_inputs(&inputs);
	free_inputs(&base);
	return done;
}

static bool
run_or_inform(const struct options *options, int *status, struct advice *advice,
    struct refusal *why)
{
	const bool has_work = options->has_operands || options->command != NULL;

	if (options->version)
		fputs("prof (libmon) " MON_VERSION "\n",
		    has_work ? stderr : stdout);
	if (options->help)
		print_usage(stdout);
	else if ((!options->version || has_work) &&
	    !run(options, status, advice, why))
		return false;
	return (fflush(stdout) == 0 && !ferror(stdout)) ||
	    refuse(why, "standard output: %s", strerror(errno));
}

int
main(int argc, char **argv)
{
	struct options options;
	struct advice advice = {0};
	struct refusal why;
	int status = EXIT_SUCCESS;

	if (!parse_options(argc, argv, &options, &advice, &why)) {
		print_refusal(&why);
		status = BAD_USAGE;
	} else if (run_or_inform(&options, &status, &advice, &why)) {
		print_advice(&advice);
	} else {
		print_refusal(&why);
		if (status == EXIT_SUCCESS)
			status = BAD_INPUT;
	}
	free_advice(&advice);
	free_options(&options);
	return status;
}
