/* Adds up the profiles that the command's processes left. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/glob.h"
#include "format/support.h"
#include "input/input.h"
#include "run/job.h"

/* The classic part of a program that gives no buffer; see mon.out(5). */
enum {
	USUAL_SLOTS = 600,
	BUCKET_BYTES = 4,
	MOST_BUCKETS = 262144
};

/* What decides which program, or which group, a report is chiefly of. */
struct weight {
	uint64_t calls, cpu_ns;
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
	bool is_running;
};

struct collector {
	struct job *job;
	struct table processes;
	struct group *groups;
	size_t group_count;

	struct table pids;
	uint64_t *last_starts; /* of each pid, which outlasts exec */
	struct process *unfinished;
	size_t unfinished_count;
};

static void
add_weight(struct weight *weight, const struct mon_profile *mon)
{
	for (size_t i = 0; i < mon->arc_count; i++)
		weight->calls += mon->arcs[i].calls;
	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_ENTRY)
			weight->calls += mon->contexts[i].count;
	weight->cpu_ns += mon->run[MON_CPU_NS];
}

/* Calls decide before time: code with counts is what the user built with -p. */
static bool
outweighs(struct weight one, struct weight other)
{
	return one.calls != other.calls ? one.calls > other.calls :
					  one.cpu_ns > other.cpu_ns;
}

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
	*group = (struct group){.sum.takes_any_program = true};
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
	if ((run[MON_FLAGS] & MON_COMPLETE) != 0)
		return;
	collector->unfinished = make_room(collector->unfinished,
	    collector->unfinished_count, sizeof(struct process));
	collector->unfinished[collector->unfinished_count++] =
	    (struct process){run[MON_PID], run[MON_STARTED],
		arena_printf(&job->memory, "%s", base_name(program)),
		input->is_running};
}

/* A *.new file is no loss: its process was killed as it made that file. */
static void
read_files(struct collector *collector)
{
	struct job *job = collector->job;
	const struct strings paths = list_profiles_beside(
	    arena_printf(&job->memory, "%s/.", job->profiles), &job->memory);
	const struct hints hints = {.adds_waits = true, .advice = job->advice};
	size_t unread = 0;

	for (size_t i = 0; i < paths.count; i++) {
		struct input input;

		if (!read_input(paths.items[i], &hints, &input, NULL) ||
		    input.profile.origin != FROM_NOTES) {
			unread += !glob_matches("*.new[0-9]*", paths.items[i]);
		} else if (is_new_process(
			       &collector->processes, &input.profile.mon)) {
			note_process(collector, &input);
			add_to_a_group(collector, &input.profile);
		}
		free_input(&input);
	}
	if (unread > 0)
		advise(collector->job->advice,
		    "%zu of the processes left a profile that cannot be read, "
		    "and their time is unsampled; is TMPDIR's disk full?",
		    unread);
	free(paths.items);
}

static void
mention_processes(const struct process *first, size_t count, const char *what,
    struct advice *advice)
{
	if (count == 1)
		advise(advice, "%s (pid %" PRIu64 ") %s", first->name,
		    first->pid, what);
	else if (count > 1)
		advise(advice,
		    "each of %zu processes, such as %s (pid %" PRIu64 "), %s",
		    count, first->name, first->pid, what);
}

/* Returns false if any process is unfinished.  One that execs is finished. */
static bool
mention_unfinished(const struct collector *collector)
{
	const struct process *firsts[2] = {NULL};
	size_t counts[2] = {0};
	bool has_finished = true;

	for (size_t i = 0; i < collector->unfinished_count; i++) {
		const struct process *process = &collector->unfinished[i];
		uint32_t number;

		table_find(&collector->pids, &process->pid, &number);
		if (!process->is_running &&
		    process->started < collector->last_starts[number])
			continue;
		has_finished = false;
		/* reap_children() has said how the command itself ended. */
		if (process->pid != (uint64_t)collector->job->child &&
		    counts[process->is_running]++ == 0)
			firsts[process->is_running] = process;
	}
	mention_processes(firsts[false], counts[false],
	    "was killed, or became a program that left no profile; the report "
	    "has it until then",
	    collector->job->advice);
	mention_processes(firsts[true], counts[true],
	    "is still running; the report has it until now, so keep it in the "
	    "foreground to see it all",
	    collector->job->advice);
	return has_finished;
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
add_system_account(const struct job *job, uint64_t *run, bool has_finished)
{
	run[MON_FLAGS] &= ~(uint64_t)MON_COMPLETE;
	run[MON_FLAGS] |= MON_FROM_RUN;
	if (has_finished)
		run[MON_FLAGS] |= MON_COMPLETE;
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
	size_t others = 0;

	for (size_t i = 0; i < collector->group_count; i++)
		if (outweighs(groups[i].weight, best->weight))
			best = &groups[i];
	take_group(best, total);
	for (size_t i = 0; i < collector->group_count; i++) {
		if (&groups[i] != best) {
			struct profile left_out;

			others += groups[i].sum.parts;
			other_ns += groups[i].weight.cpu_ns;
			finish_sum(&groups[i].sum, &left_out);
			free_total(&left_out);
		}
		free(groups[i].programs);
	}
	if (others > 0)
		advise(collector->job->advice,
		    "%zu of the processes, with %.3f s of CPU time, %s left "
		    "out: timed and sampled profiles cannot be added, nor "
		    "those of different ranges",
		    others, (double)other_ns / 1e9, others == 1 ? "is" : "are");
}

bool
collect_profiles(struct job *job, struct profile *total)
{
	struct collector collector = {.job = job, .pids.width = 1};

	read_files(&collector);
	if (collector.group_count > 0) {
		choose_group(&collector, total);
		add_system_account(
		    job, total->mon.run, mention_unfinished(&collector));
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
