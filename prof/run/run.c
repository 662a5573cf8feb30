#define _XOPEN_SOURCE 700

#include "run/run.h"

#include <string.h>

#include "run/job.h"

static bool
run_in_directory(struct job *job, struct profile *total, struct refusal *why)
{
	const char *program = find_program(job->command[0], &job->memory);

	if (program != NULL) {
		add_path(&job->seen, program, &job->memory);
		/* Another loader would complain of the runtime, or give up. */
		if (has_other_loader(job, program))
			job->runtime = NULL;
	}
	if (!run_command(job, why))
		return false;
	close_directory(job);
	if (!collect_profiles(job, total))
		return refuse(why, "%s: no report: %s", job->command[0],
		    why_not_entered(job, program != NULL ? program : ""));
	mention_unentered(job, total);
	return true;
}

bool
profile_command(const struct options *options, struct profile *total,
    struct ending *ending, struct advice *advice, struct refusal *why)
{
	struct job job = {options, options->command, .advice = advice};
	bool done;

	memset(total, 0, sizeof(*total));
	catch_signals();
	done =
	    (!options->wall || (job.watcher = start_watching(why)) != NULL) &&
	    find_runtime(&job, why) && make_directory(&job, why) &&
	    run_in_directory(&job, total, why);
	remove_directory(&job);
	release_signals(&job);

	*ending = job.ending;
	if (job.watcher != NULL)
		free_watcher(job.watcher);
	table_free(&job.old_children);
	free_paths(&job.seen);
	free_paths(&job.entered);
	arena_free(&job.memory);
	return done;
}
