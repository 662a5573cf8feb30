/*
 * prof: data flows from input/ through symbols/ and analysis/ to output/.
 * Only this file exits.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "output/output.h"
#include "system/system.h"

enum {
	BAD_INPUT = 1,
	BAD_USAGE = 2
};

void
out_of_memory(void)
{
	fputs("prof: out of memory\n", stderr);
	exit(BAD_INPUT);
}

static bool
compare_with_base(struct report *report, const struct options *options)
{
	struct report base;
	const bool loaded = load_base(report, options, &base);

	if (loaded) {
		analyse_report(&base, options);
		compare_reports(report, &base, options);
	}
	free_report(&base);
	return loaded;
}

static bool
run(const struct options *options)
{
	struct report report;
	bool done =
	    load_report(options, options->program, options->profiles, &report);

	/* The sum comes first: whatever reads the report may cut it short. */
	if (done && options->sum != NULL)
		done = write_sum(&report, options);
	if (done) {
		analyse_report(&report, options);
		explain_report(&report, options);
		done = options->diff == NULL ||
		    compare_with_base(&report, options);
	}
	if (done) {
		if (options->format->is_binary || options->plot)
			set_binary(stdout);
		done = options->format->write(&report, options, stdout);
	}
	free_report(&report);
	return done;
}

static int
obey(const struct options *options)
{
	if (options->version)
		fputs("prof (libmon) " MON_VERSION "\n",
		    options->has_operands ? stderr : stdout);
	if (options->help)
		print_usage(stdout);
	else if ((!options->version || options->has_operands) && !run(options))
		return BAD_INPUT;
	if (fflush(stdout) != 0 || ferror(stdout)) {
		set_refusal("standard output: %s", strerror(errno));
		return BAD_INPUT;
	}
	return EXIT_SUCCESS;
}

int
main(int argc, char **argv)
{
	struct options options;
	int status =
	    parse_options(argc, argv, &options) ? obey(&options) : BAD_USAGE;

	if (status == EXIT_SUCCESS)
		flush_advice(stderr);
	else
		print_refusal();
	free_options(&options);
	return status;
}
