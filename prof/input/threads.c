/*
 * The processes and threads of a sum.  Were all kept apart, the sum would be as
 * large as its inputs.  So the nth process of a program in each job shares a
 * row, and within that, the nth thread of a name.
 */
#include <stdlib.h>

#include "format/support.h"
#include "input/input.h"

enum {
	MOST_ROWS = 256 /* for one program; the last is shared */
};

struct mon_process
sole_process(const struct mon_profile *mon)
{
	const char *path = mon->images->path;

	return (struct mon_process){mon->run[MON_PID],
	    mon->run[MON_RUNS] > 0 ? mon->run[MON_RUNS] : 1,
	    mon->run[MON_STARTED], mon->run[MON_EXCESS_NS],
	    path != NULL ? base_name(path) : ""};
}

/* How many processes of this name have come from the part's job. */
static uint64_t
count_earlier(struct sum *sum, const struct mon_profile *part, uint64_t name)
{
	const uint64_t job =
	    part->run[MON_JOB] != 0 ? part->run[MON_JOB] : sum->parts;
	uint32_t number;

	sum->programs.width = 2;
	if (table_add(&sum->programs,
		(uint64_t[]){
		    sum->is_one_job || sum->keeps_every_process ? 0 : job,
		    name},
		&number)) {
		sum->program_runs =
		    make_room(sum->program_runs, number, sizeof(uint64_t));
		sum->program_runs[number] = 0;
	}
	return sum->program_runs[number]++;
}

static uint32_t
add_process(
    struct sum *sum, const struct mon_profile *part, struct mon_process process)
{
	struct mon_profile *total = &sum->profile.mon;
	uint64_t key[2] = {hash_text(process.name)};
	struct mon_process *row;
	uint32_t number;

	key[1] = count_earlier(sum, part, key[0]);
	if (key[1] >= MOST_ROWS && !sum->keeps_every_process)
		key[1] = MOST_ROWS - 1;
	sum->processes.width = 2;
	if (table_add(&sum->processes, key, &number)) {
		total->processes = make_room(
		    total->processes, total->process_count++, sizeof(process));
		process.name =
		    arena_printf(&sum->profile.memory, "%s", process.name);
		total->processes[number] = process;
		return number;
	}
	row = &total->processes[number];
	row->id = row->started = 0;
	row->merged = mon_saturating_add(row->merged, process.merged);
	row->excess_ns = mon_saturating_add(row->excess_ns, process.excess_ns);
	return number;
}

/* An idle thread's waits are set apart, so it shares no row with another. */
static uint32_t
add_thread(struct sum *sum, struct mon_thread thread, uint64_t nth)
{
	struct mon_profile *total = &sum->profile.mon;
	struct mon_thread *row;
	uint32_t number;

	sum->threads.width = 4;
	if (table_add(&sum->threads,
		(uint64_t[]){thread.process, hash_text(thread.name), nth,
		    thread.flags & MON_THREAD_IDLE},
		&number)) {
		total->threads = make_room(
		    total->threads, total->thread_count++, sizeof(thread));
		thread.name =
		    arena_printf(&sum->profile.memory, "%s", thread.name);
		total->threads[number] = thread;
		return number;
	}
	row = &total->threads[number];
	row->merged = mon_saturating_add(row->merged, thread.merged);
	row->flags &= thread.flags;
	if (row->id != thread.id)
		row->id = 0;
	return number;
}

void
add_threads(struct sum *sum, const struct mon_profile *part, uint32_t *numbers)
{
	uint32_t *processes =
	    allocate(part->process_count + 1, sizeof(*processes));
	uint64_t *seen = allocate(part->thread_count, sizeof(*seen));
	struct table names = {.width = 2};

	if (part->process_count == 0)
		processes[0] = add_process(sum, part, sole_process(part));
	for (size_t i = 0; i < part->process_count; i++)
		processes[i] = add_process(sum, part, part->processes[i]);
	for (size_t i = 0; i < part->thread_count; i++) {
		struct mon_thread thread = part->threads[i];
		uint32_t name;

		table_add(&names,
		    (uint64_t[]){thread.process, hash_text(thread.name)},
		    &name);
		thread.process = processes[thread.process];
		numbers[i] = add_thread(sum, thread, seen[name]++);
	}
	table_free(&names);
	free(seen);
	free(processes);
}
