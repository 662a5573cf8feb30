/* Adds what the watcher saw of a process to that process's own profile. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "input/gaps.h"
#include "input/perf_map.h"
#include "waits/watcher.h"

enum {
	SLIGHT_NS = 20000000
};

/* The profile's arrays are those of make_room() until it is done. */
struct merger {
	const struct watcher *watcher;
	struct watched_process *process;
	struct mon_profile *mon;
	uint32_t *images; /* for each of the watcher's files, or 0 */
	struct table rows, contexts;
	size_t own_contexts;
	uint32_t *row_numbers; /* for each id in rows */
	uint64_t *queue_ns;    /* that is in no wait, for each row so far */
	size_t queue_count;
};

static bool
is_mapped_as(const struct watcher *watcher, const struct mapping *mapping,
    const struct mon_image *image)
{
	return mapping->file != 0 && mapping->bias == image->bias &&
	    watcher->files.items[mapping->file - 1].image.high == image->high;
}

/* One that was never seen to wait has no mappings, and could be any. */
static bool
ran_program(const struct watcher *watcher,
    const struct watched_process *process, const struct mon_image *program)
{
	for (size_t i = 0; i < process->space.count; i++)
		if (is_mapped_as(watcher, &process->space.mappings[i], program))
			return true;
	return process->space.count == 0;
}

static uint32_t
image_for(struct merger *merger, uint32_t file)
{
	struct mon_profile *mon = merger->mon;
	const struct address_space *space = &merger->process->space;
	struct mon_image image;

	if (file == 0 || merger->images[file] != 0)
		return merger->images[file];
	image = merger->watcher->files.items[file - 1].image;
	for (size_t i = 0; i < space->count; i++)
		if (space->mappings[i].file == file)
			image.bias = space->mappings[i].bias;
	for (uint32_t i = 0; i < mon->image_count; i++)
		if (is_same_build(&mon->images[i], &image) ||
		    (mon->images[i].bias == image.bias &&
			mon->images[i].high == image.high))
			return merger->images[file] = i + 1;
	mon->images = make_room(mon->images, mon->image_count, sizeof(image));
	mon->images[mon->image_count++] = image;
	return merger->images[file] = (uint32_t)mon->image_count;
}

/* Returns index + 1.  It recurses no deeper than the unwinder keeps frames. */
static uint32_t
context_for(struct merger *merger, uint32_t thread, uint32_t stack)
{
	struct mon_profile *mon = merger->mon;
	const uint64_t key = (uint64_t)thread << 32 | stack;
	const struct kept_frame *frame;
	struct mon_context context;
	uint32_t number;

	if (stack == 0)
		return 0;
	if (table_find(&merger->contexts, &key, &number))
		return (uint32_t)merger->own_contexts + number + 1;
	frame = kept_frame(merger->watcher->walker, stack);
	context =
	    (struct mon_context){context_for(merger, thread, frame->parent),
		thread, frame->kind, frame->elided,
		.place = {image_for(merger, frame->place.image),
		    frame->place.address}};
	table_add(&merger->contexts, &key, &number);
	mon->contexts =
	    make_room(mon->contexts, mon->context_count, sizeof(context));
	mon->contexts[mon->context_count++] = context;
	return (uint32_t)mon->context_count;
}

/* The runtime puts threads that have ended in one row, once it has many. */
static uint32_t
row_for(struct merger *merger, const struct watched_thread *thread)
{
	struct mon_profile *mon = merger->mon;
	uint32_t number;

	if (table_find(&merger->rows, &thread->own_id, &number) ||
	    (!thread->is_cut_short &&
		table_find(&merger->rows, (uint64_t[]){0}, &number)))
		return merger->row_numbers[number];
	mon->threads =
	    make_room(mon->threads, mon->thread_count, sizeof(*mon->threads));
	mon->threads[mon->thread_count] =
	    (struct mon_thread){thread->own_id, 1, .name = thread->name};
	return (uint32_t)mon->thread_count++;
}

/*
 * A thread that ended by itself woke to do so, and so did the first thread of a
 * process that exited.  The others were ended in their waits.
 */
static bool
never_woke(const struct merger *merger, const struct watched_thread *thread,
    const struct mon_thread *row)
{
	if (!has_stayed_in_wait(&thread->ledger, !thread->is_cut_short) ||
	    row->id == 0)
		return false;
	return thread->is_cut_short ||
	    ((row->flags & MON_THREAD_ENDED) == 0 &&
		(thread->id != merger->process->pid ||
		    !has_ended(merger->mon->run)));
}

static void
add_thread(struct merger *merger, const struct watched_thread *thread)
{
	const struct ledger *ledger = &thread->ledger;
	struct mon_profile *mon = merger->mon;
	const uint32_t row = row_for(merger, thread);

	if (never_woke(merger, thread, &mon->threads[row]))
		mon->threads[row].flags |= MON_THREAD_IDLE;
	merger->queue_ns =
	    resize(merger->queue_ns, mon->thread_count, sizeof(uint64_t));
	for (; merger->queue_count < mon->thread_count; merger->queue_count++)
		merger->queue_ns[merger->queue_count] = 0;
	merger->queue_ns[row] += ledger->queue_ns;
	for (size_t i = 0; i < ledger->stacks.count; i++) {
		const uint32_t number =
		    context_for(merger, row, ledger->waits[i].stack);

		mon->contexts[number - 1].blocked_ns +=
		    ledger->waits[i].blocked_ns;
		mon->contexts[number - 1].queued_ns +=
		    ledger->waits[i].queued_ns;
	}
}

/*
 * A thread is preempted wherever it runs, so the rest of its time in the queue
 * follows its samples.  One that has none was queued after its waits.
 */
static void
spread_queue_time(struct merger *merger)
{
	struct mon_profile *mon = merger->mon;
	uint64_t(*totals)[2] = allocate(mon->thread_count, sizeof(*totals));

	for (size_t i = 0; i < mon->context_count; i++) {
		totals[mon->contexts[i].thread][0] += mon->contexts[i].self_ns;
		totals[mon->contexts[i].thread][1] +=
		    mon->contexts[i].blocked_ns;
	}
	for (size_t i = 0; i < mon->context_count; i++) {
		struct mon_context *context = &mon->contexts[i];
		const uint64_t *total = totals[context->thread];

		if (context->thread < merger->queue_count)
			context->queued_ns += total[0] > 0 ?
			    mon_scale(merger->queue_ns[context->thread],
				context->self_ns, total[0]) :
			    mon_scale(merger->queue_ns[context->thread],
				context->blocked_ns, total[1]);
	}
	free(totals);
}

static void
add_processes(struct merger *merger, struct watcher *watcher)
{
	for (size_t link = latest_process(
		 &watcher->by_own_pid, merger->mon->run[MON_PID]);
	     link != 0; link = watcher->processes[link - 1].earlier) {
		struct watched_process *process = &watcher->processes[link - 1];

		if (process->is_merged ||
		    !ran_program(watcher, process, merger->mon->images))
			continue;
		process->is_merged = true;
		merger->process = process;
		for (size_t i = 0; i < process->ended.count; i++)
			add_thread(merger, &process->ended.items[i]);
	}
}

/* A timed run has its waits already. */
void
add_waits(struct watcher *watcher, struct input *input)
{
	struct mon_profile *mon = &input->profile.mon;
	struct arena *arena = &input->profile.memory;
	struct merger merger = {watcher, .mon = mon, .rows.width = 1,
	    .contexts.width = 1, .own_contexts = mon->context_count};

	if ((mon->run[MON_FLAGS] & MON_TIMED) != 0)
		return;
	mon->run[MON_FLAGS] |= MON_WATCHED;
	merger.images =
	    allocate(watcher->files.keys.count + 1, sizeof(uint32_t));
	merger.row_numbers = allocate(mon->thread_count, sizeof(uint32_t));
	for (uint32_t i = 0, number; i < mon->thread_count; i++) {
		table_add(&merger.rows, &mon->threads[i].id, &number);
		merger.row_numbers[number] = i;
	}
	mon->images =
	    copy_with_room(mon->images, mon->image_count, sizeof(*mon->images));
	mon->threads = copy_with_room(
	    mon->threads, mon->thread_count, sizeof(*mon->threads));
	mon->contexts = copy_with_room(
	    mon->contexts, mon->context_count, sizeof(*mon->contexts));
	add_processes(&merger, watcher);
	if (merger.process == NULL &&
	    mon->run[MON_WALL_NS] > mon->run[MON_CPU_NS])
		mon->run[MON_UNWATCHED_NS] =
		    mon->run[MON_WALL_NS] - mon->run[MON_CPU_NS];
	spread_queue_time(&merger);
	mon->images = move_to_arena(
	    arena, mon->images, mon->image_count, sizeof(*mon->images));
	mon->threads = move_to_arena(
	    arena, mon->threads, mon->thread_count, sizeof(*mon->threads));
	mon->contexts = move_to_arena(
	    arena, mon->contexts, mon->context_count, sizeof(*mon->contexts));
	table_free(&merger.rows);
	table_free(&merger.contexts);
	free(merger.images);
	free(merger.row_numbers);
	free(merger.queue_ns);
	/* Any fault of the map was mentioned when the samples were named. */
	name_generated_code(input, NULL);
}

/* If nothing else happened, as in a deadlock, idle threads are the answer. */
void
finish_waits(
    const struct watcher *watcher, struct profile *total, struct advice *advice)
{
	struct mon_profile *mon = &total->mon;
	uint64_t other_ns = 0;

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];

		other_ns += context->self_ns;
		if ((mon->threads[context->thread].flags & MON_THREAD_IDLE) ==
		    0)
			other_ns += context->blocked_ns;
	}
	for (size_t i = 0; other_ns < SLIGHT_NS && i < mon->thread_count; i++)
		mon->threads[i].flags &= ~(uint32_t)MON_THREAD_IDLE;
	for (size_t i = 0; i < watcher->process_count; i++)
		if (watcher->processes[i].is_hidden &&
		    watcher->processes[i].is_merged)
			advise_once(advice,
			    "process %" PRIu64
			    " lacks its waits, as prof may not "
			    "read its memory; run prof as root",
			    watcher->processes[i].pid);
}
