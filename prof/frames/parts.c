#include "frames/parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "format/support.h"
#include "input/input.h"

static const char *
title_of(const struct part *part, enum division division, struct arena *arena)
{
	static const struct {
		const char *one, *several, *numbered;
	} nouns[] = {[PROCESSES] = {"1 process", "processes", "Process"},
	    [THREADS] = {"1 thread", "threads", "Thread"}};
	const char *title = nouns[division].one;

	if (part->merged > 1)
		title = arena_printf(arena, "%" PRIu64 " %s", part->merged,
		    nouns[division].several);
	else if (part->id != 0)
		title = arena_printf(
		    arena, "%s %" PRIu64, nouns[division].numbered, part->id);
	return *part->name == '\0' ?
	    title :
	    arena_printf(arena, "%s (%s)", title, part->name);
}

/* Counts how often each name has been met. */
struct namesakes {
	struct table names;
	uint64_t *counts;
};

/*
 * Parts pair by name, and then in order.  The usual name is the program's,
 * which may be another in the other run.
 */
static uint64_t
key_of(struct namesakes *met, uint32_t process, const char *name,
    const char *usual)
{
	uint64_t key[] = {
	    hash_text(strcmp(name, usual) == 0 ? "" : name), process};
	uint32_t number;

	table_add(&met->names, key, &number);
	key[1] = met->counts[number]++;
	return hash_bytes(0, key, sizeof(key));
}

static void
list_processes(
    const struct mon_profile *mon, struct parts *parts, struct arena *arena)
{
	struct namesakes met = {
	    {.width = 2}, allocate(mon->process_count, sizeof(uint64_t))};
	const char *program = sole_process(mon).name;

	parts->items =
	    arena_allocate(arena, mon->process_count, sizeof(*parts->items));
	for (size_t i = 0; i < mon->process_count; i++) {
		const struct mon_process *process = &mon->processes[i];

		parts->items[parts->count++] =
		    (struct part){.name = process->name,
			.id = process->id,
			.merged = process->merged,
			.key = ~key_of(&met, 0, process->name, program)};
	}
	for (size_t i = 0; i < mon->thread_count; i++)
		parts->of_threads[i] = mon->threads[i].process;
	table_free(&met.names);
	free(met.counts);
}

/* Unless processes are kept apart, their threads pair as those of runs do. */
static void
list_threads(const struct mon_profile *mon, const struct parts *processes,
    struct parts *parts, struct arena *arena)
{
	struct namesakes met = {
	    {.width = 2}, allocate(mon->thread_count, sizeof(uint64_t))};
	struct table keys = {.width = 2};

	parts->items =
	    arena_allocate(arena, mon->thread_count, sizeof(*parts->items));
	for (size_t i = 0; i < mon->thread_count; i++) {
		const struct mon_thread *thread = &mon->threads[i];
		const struct part *process = processes->count == 0 ?
		    NULL :
		    &processes->items[thread->process];
		const uint64_t key[] = {process == NULL ? 0 : process->key,
		    key_of(&met, thread->process, thread->name,
			mon->threads->name)};
		struct part *part;

		if (table_add(&keys, key, &parts->of_threads[i]))
			parts->items[parts->count++] =
			    (struct part){.name = thread->name,
				.id = thread->id,
				.key = hash_bytes(0, key, sizeof(key)),
				.process = process};
		part = &parts->items[parts->of_threads[i]];
		part->merged = mon_saturating_add(part->merged, thread->merged);
		if (part->id != thread->id)
			part->id = 0;
	}
	table_free(&keys);
	table_free(&met.names);
	free(met.counts);
}

void
list_parts(const struct mon_profile *mon, const struct options *options,
    struct parts parts[DIVISIONS], struct arena *arena)
{
	for (size_t i = 0; i < DIVISIONS; i++)
		parts[i] = (struct parts){
		    .of_threads = arena_allocate(
			arena, mon->thread_count, sizeof(*parts->of_threads))};
	if (options->processes || needs(options, NEEDS_THREADS))
		list_processes(mon, &parts[PROCESSES], arena);
	if (options->threads)
		list_threads(mon, &parts[PROCESSES], &parts[THREADS], arena);
	for (size_t i = 0; i < DIVISIONS; i++)
		for (size_t j = 0; j < parts[i].count; j++)
			parts[i].items[j].title = title_of(
			    &parts[i].items[j], (enum division)i, arena);
}

/* By how many threads of a name one run has more than the other. */
struct surplus {
	double idle, awake;
};

static struct surplus *
surplus_of(struct table *names, struct surplus *all,
    const struct mon_profile *mon, const struct mon_thread *thread)
{
	const bool is_usual = strcmp(thread->name, mon->threads->name) == 0;
	uint32_t number;

	table_add(names, (uint64_t[]){hash_text(is_usual ? "" : thread->name)},
	    &number);
	return &all[number];
}

static void
count_threads(struct table *names, struct surplus *all,
    const struct mon_profile *mon, double sign)
{
	for (size_t i = 0; i < mon->thread_count; i++) {
		const struct mon_thread *thread = &mon->threads[i];
		struct surplus *surplus = surplus_of(names, all, mon, thread);

		*(is_idle(thread) ? &surplus->idle : &surplus->awake) +=
		    sign * (double)thread->merged;
	}
}

void
match_idle_threads(struct mon_profile *mon, const struct mon_profile *other,
    struct arena *arena)
{
	struct table names = {.width = 1};
	struct surplus *all =
	    allocate(mon->thread_count + other->thread_count, sizeof(*all));

	mon->threads = arena_copy(
	    arena, mon->threads, mon->thread_count, sizeof(*mon->threads));
	count_threads(&names, all, mon, 1);
	count_threads(&names, all, other, -1);
	for (size_t i = 0; i < mon->thread_count; i++) {
		struct mon_thread *thread = &mon->threads[i];
		struct surplus *surplus = surplus_of(&names, all, mon, thread);

		if (!is_idle(thread) || surplus->idle <= 0 ||
		    surplus->awake >= 0)
			continue;
		thread->flags &= ~(uint32_t)MON_THREAD_IDLE;
		surplus->idle -= (double)thread->merged;
		surplus->awake += (double)thread->merged;
	}
	table_free(&names);
	free(all);
}
