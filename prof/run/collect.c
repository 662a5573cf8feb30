/* Adds up the profiles that the command's processes left. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/glob.h"
#include "format/support.h"
#include "input/gaps.h"
#include "input/input.h"
#include "run/job.h"

/* The classic part of a program that gives no buffer; see mon.out(5). */
enum {
	USUAL_SLOTS = 600,
	BUCKET_BYTES = 4,
	MOST_BUCKETS = 262144
};

/* Profiles that can be added: timed ones and sampled ones cannot. */
struct group {
	struct sum sum;
	struct weight weight;
	struct weight *programs; /* by image */
	size_t image_count;
};

struct process {
	uint64_t pid, started;
	const char *name;
	bool is_running, may_lack_calls;
};

struct collector {
	struct job *job;
	struct table processes;
	struct group *groups;
	size_t group_count;

	struct table pids;
	uint64_t *last_starts; /* of each pid, which outlasts exec */
	struct process *unfinished;
	size_t unfinished_count, unread_count;
};

static bool
add_to_group(struct group *group, const struct profile *part)
{
	if (!add_to_sum(&group->sum, part, NULL))
		return false;
	while (group->image_count <= group->sum.last_program) {
		group->programs = make_room(
		    group->programs, group->image_count, sizeof(struct weight));
		group->programs[group->image_count++] = (struct weight){0};
	}
	add_weight(&group->programs[group->sum.last_program], &part->mon);
	add_weight(&group->weight, &part->mon);
	return true;
}

static void
add_to_a_group(struct collector *collector, const struct profile *part)
{
	struct group *group;

	for (size_t i = 0; i < collector->group_count; i++)
		if (add_to_group(&collector->groups[i], part))
			return;
	collector->groups = make_room(
	    collector->groups, collector->group_count, sizeof(*group));
	group = &collector->groups[collector->group_count++];
	*group = (struct group){
	    .sum = {.takes_any_program = true,
		.is_one_job = true,
		.keeps_every_process = collector->job->options->processes}};
	add_to_group(group, part);
}

static void
note_process(struct collector *collector, const struct input *input)
{
	const struct profile *part = &input->profile;
	struct job *job = collector->job;
	const uint64_t *run = part->mon.run;
	const char *program = part->mon.images->path;
	uint32_t number;

	add_path(&job->entered, program, &job->memory);
	if (table_add(&collector->pids, &run[MON_PID], &number)) {
		collector->last_starts =
		    make_room(collector->last_starts, number, sizeof(uint64_t));
		collector->last_starts[number] = 0;
	}
	if (run[MON_STARTED] > collector->last_starts[number])
		collector->last_starts[number] = run[MON_STARTED];
	if (has_ended(run))
		return;
	collector->unfinished = make_room(collector->unfinished,
	    collector->unfinished_count, sizeof(struct process));
	collector->unfinished[collector->unfinished_count++] =
	    (struct process){run[MON_PID], run[MON_STARTED],
		arena_printf(&job->memory, "%s", base_name(program)),
		input->is_running, may_lack_calls(run)};
}

/* A *.new file is no loss: its process was killed as it made that file. */
static void
read_files(struct collector *collector)
{
	struct job *job = collector->job;
	const struct strings paths = list_profiles_beside(
	    arena_printf(&job->memory, "%s/.", job->profiles), &job->memory);
	const struct hints hints = {.adds_waits = true, .advice = job->advice};

	for (size_t i = 0; i < paths.count; i++) {
		struct input input;

		if (!read_input(paths.items[i], &hints, &input, NULL) ||
		    input.profile.origin != FROM_NOTES) {
			collector->unread_count +=
			    !glob_matches("*.new[0-9]*", paths.items[i]);
		} else if (is_new_process(
			       &collector->processes, &input.profile.mon)) {
			note_process(collector, &input);
			if (job->watcher != NULL)
				add_waits(job->watcher, &input);
			add_to_a_group(collector, &input.profile);
		}
		free_input(&input);
	}
	free(paths.items);
}

static const char *
describe(const struct process *first, size_t count, const char *what,
    struct arena *arena)
{
	if (count == 1)
		return arena_printf(arena, "%s (pid %" PRIu64 ") %s",
		    first->name, first->pid, what);
	return arena_printf(arena,
	    "each of %zu processes, such as %s (pid %" PRIu64 "), %s", count,
	    first->name, first->pid, what);
}

static void
note_unfinished(struct profile *total, const char *cause, bool may_lack_calls)
{
	total->mon.run[MON_FLAGS] &= ~(uint64_t)MON_COMPLETE;
	if (!may_lack_calls)
		return;
	total->mon.run[MON_FLAGS] &= ~(uint64_t)MON_ENDED;
	note_left_out(total, 0, cause);
}

/* One that execs is finished, though it may have done so unseen. */
static bool
is_unfinished(const struct collector *collector, const struct process *process)
{
	uint32_t number;

	table_find(&collector->pids, &process->pid, &number);
	return process->is_running ||
	    process->started >= collector->last_starts[number];
}

/*
 * A pipeline may kill a program that counts nothing, as head does yes, and that
 * needs no remark.  Returns the number of processes.
 */
static size_t
mention_unfinished(const struct collector *collector, bool is_running,
    const char *what, struct profile *total)
{
	struct job *job = collector->job;
	const struct process *shown = NULL;
	const char *line;
	size_t count = 0;

	for (size_t i = 0; i < collector->unfinished_count; i++) {
		const struct process *process = &collector->unfinished[i];

		/* How the command itself ended is known for certain. */
		if (process->is_running != is_running ||
		    !is_unfinished(collector, process) ||
		    process->pid == (uint64_t)job->child)
			continue;
		if (count++ == 0 ||
		    process->may_lack_calls > shown->may_lack_calls)
			shown = process;
	}
	if (count == 0)
		return 0;
	line = describe(shown, count, what, &job->memory);
	if (is_running || shown->may_lack_calls)
		advise(job->advice, "%s", line);
	note_unfinished(total, line, is_running || shown->may_lack_calls);
	return count;
}

static void
mention_ends(const struct collector *collector, struct profile *total)
{
	static const char survivor[] =
	    "a process outlived the command, and is not in the report; keep it "
	    "in the foreground";
	struct job *job = collector->job;
	uint64_t *flags = &total->mon.run[MON_FLAGS];

	*flags |= MON_COMPLETE | MON_ENDED;
	if (job->ending.is_killed)
		note_unfinished(total, "the command was killed", true);
	mention_unfinished(collector, false,
	    "was killed, or left by a direct system call; the report has it "
	    "until then",
	    total);
	if (mention_unfinished(collector, true,
		"is still running; the report has it until now, so keep it in "
		"the foreground to see it all",
		total) == 0 &&
	    job->has_survivors) {
		advise(job->advice, "%s", survivor);
		note_unfinished(total, survivor, true);
	}
	if ((*flags & MON_COMPLETE) != 0)
		*flags &= ~(uint64_t)MON_ENDED;
}

static void
mention_unread(const struct collector *collector, struct profile *total)
{
	const char *line = arena_printf(&collector->job->memory,
	    "%zu of the processes left a profile that cannot be read, and "
	    "their time is unsampled; is TMPDIR's disk full?",
	    collector->unread_count);

	if (collector->unread_count == 0)
		return;
	advise(collector->job->advice, "%s", line);
	note_left_out(total, collector->unread_count, line);
}

static uint32_t
chief_program(const struct group *group)
{
	uint32_t chief = PROGRAM_IMAGE;

	for (uint32_t i = chief; i < group->image_count; i++)
		if (outweighs(group->programs[i], group->programs[chief]))
			chief = i;
	return chief;
}

/* The runtime leaves the classic part out under --run, to be quick. */
static void
shape_classic(struct mon_profile *mon)
{
	struct mon_classic *classic = &mon->classic;
	uint64_t buckets;

	if (mon->range_count == 0)
		classic->range = (struct mon_range){
		    PROGRAM_IMAGE, mon->images->low, mon->images->high};
	buckets =
	    (classic->range.high - classic->range.low + BUCKET_BYTES - 1) /
	    BUCKET_BYTES;
	classic->slots = USUAL_SLOTS;
	classic->buckets = buckets < MOST_BUCKETS ? buckets : MOST_BUCKETS;
}

/* Adds the CPU time that no profile has: exec, loading, unprofiled programs. */
static void
add_system_account(const struct job *job, uint64_t *run)
{
	run[MON_FLAGS] |= MON_FROM_RUN;
	run[MON_PID] = run[MON_PARENT_PID] = run[MON_JOB] = run[MON_SPAN_NS] =
	    0;
	run[MON_RUNS] = 1;
	run[MON_WALL_NS] = job->wall_ns;
	if (job->cpu_ns <= run[MON_CPU_NS])
		return;
	if ((run[MON_FLAGS] & MON_TIMED) == 0)
		run[MON_UNSAMPLED_NS] += job->cpu_ns - run[MON_CPU_NS];
	run[MON_CPU_NS] = job->cpu_ns;
}

static void
take_group(struct group *group, struct profile *total)
{
	bool *is_used;

	finish_sum(&group->sum, total);
	is_used = find_used_images(&total->mon);
	arrange_images(&total->mon, chief_program(group), is_used);
	shape_classic(&total->mon);
	free(is_used);
}

static void
choose_group(struct collector *collector, struct profile *total)
{
	struct group *groups = collector->groups, *best = groups;
	uint64_t other_ns = 0;
	size_t others = 0, callers = 0;
	const char *line;

	for (size_t i = 0; i < collector->group_count; i++)
		if (outweighs(groups[i].weight, best->weight))
			best = &groups[i];
	take_group(best, total);
	for (size_t i = 0; i < collector->group_count; i++) {
		if (&groups[i] != best) {
			struct profile left_out;

			others += groups[i].sum.parts;
			if (groups[i].weight.calls > 0)
				callers += groups[i].sum.parts;
			other_ns += groups[i].weight.cpu_ns;
			finish_sum(&groups[i].sum, &left_out);
			free_total(&left_out);
		}
		free(groups[i].programs);
	}
	if (others == 0)
		return;
	line = arena_printf(&collector->job->memory,
	    "%zu of the processes, with %.3f s of CPU time, %s left out: timed "
	    "and sampled profiles cannot be added, nor those of different "
	    "ranges",
	    others, (double)other_ns / 1e9, others == 1 ? "is" : "are");
	advise(collector->job->advice, "%s", line);
	if (callers > 0)
		note_left_out(total, callers, line);
}

bool
collect_profiles(struct job *job, struct profile *total)
{
	struct collector collector = {.job = job, .pids.width = 1};

	read_files(&collector);
	if (collector.group_count > 0) {
		choose_group(&collector, total);
		if (job->watcher != NULL)
			finish_waits(job->watcher, total, job->advice);
		mention_unread(&collector, total);
		mention_ends(&collector, total);
		add_system_account(job, total->mon.run);
		total->path =
		    arena_printf(&total->memory, "%s", job->command[0]);
	}
	table_free(&collector.processes);
	table_free(&collector.pids);
	free(collector.groups);
	free(collector.last_starts);
	free(collector.unfinished);
	return collector.group_count > 0;
}
