/* Reads the file of --since, and parts it into its processes. */
#include <stdlib.h>
#include <string.h>

#include "input/window.h"

void
add_reading(struct readings *readings, const struct input *input)
{
	readings->items =
	    make_room(readings->items, readings->count, sizeof(*input));
	readings->items[readings->count++] = *input;
}

void
free_readings(struct readings *readings)
{
	for (size_t i = 0; i < readings->count; i++)
		free_input(&readings->items[i]);
	free(readings->items);
	*readings = (struct readings){0};
}

struct mon_process
only_process(const struct mon_profile *mon)
{
	return mon->process_count > 0 ? mon->processes[0] : sole_process(mon);
}

static struct mon_profile *
part_with(const struct moment *moment, uint32_t thread)
{
	const struct mon_profile *whole = &moment->file.profile.mon;

	return &moment->readings
		    .items[whole->process_count > 0 ?
			    whole->threads[thread].process :
			    0]
		    .profile.mon;
}

static void
make_room_in_parts(struct moment *moment)
{
	const struct mon_profile *whole = &moment->file.profile.mon;
	struct arena *memory = &moment->file.profile.memory;

	for (uint32_t i = 0; i < whole->thread_count; i++)
		part_with(moment, i)->thread_count++;
	for (size_t i = 0; i < whole->arc_count; i++)
		part_with(moment, whole->arcs[i].thread)->arc_count++;
	for (size_t i = 0; i < whole->context_count; i++)
		part_with(moment, whole->contexts[i].thread)->context_count++;
	for (size_t i = 0; i < moment->readings.count; i++) {
		struct mon_profile *part =
		    &moment->readings.items[i].profile.mon;

		part->threads = arena_allocate(
		    memory, part->thread_count, sizeof(*part->threads));
		part->arcs = arena_allocate(
		    memory, part->arc_count, sizeof(*part->arcs));
		part->contexts = arena_allocate(
		    memory, part->context_count, sizeof(*part->contexts));
		part->thread_count = part->arc_count = part->context_count = 0;
	}
}

/* False if a stack passes from one process to another. */
static bool
fill_parts(struct moment *moment)
{
	const struct mon_profile *whole = &moment->file.profile.mon;
	uint32_t *threads = allocate(whole->thread_count, sizeof(*threads));
	uint32_t *parents =
	    allocate(whole->context_count + 1, sizeof(*parents));
	bool is_sound = true;

	for (uint32_t i = 0; i < whole->thread_count; i++) {
		struct mon_profile *part = part_with(moment, i);

		threads[i] = (uint32_t)part->thread_count++;
		part->threads[threads[i]] = whole->threads[i];
	}
	for (size_t i = 0; i < whole->arc_count; i++) {
		struct mon_arc arc = whole->arcs[i];
		struct mon_profile *part = part_with(moment, arc.thread);

		arc.thread = threads[arc.thread];
		part->arcs[part->arc_count++] = arc;
	}
	for (size_t i = 0; i < whole->context_count; i++) {
		struct mon_context context = whole->contexts[i];
		struct mon_profile *part = part_with(moment, context.thread);

		is_sound &= context.parent == 0 ||
		    part_with(moment,
			whole->contexts[context.parent - 1].thread) == part;
		context.thread = threads[context.thread];
		context.parent = parents[context.parent];
		part->contexts[part->context_count++] = context;
		parents[i + 1] = (uint32_t)part->context_count;
	}
	free(parents);
	free(threads);
	return is_sound;
}

/* Each part has the facts of the whole, which subtract_moment() shares out. */
static bool
add_part(struct moment *moment, struct mon_process process)
{
	const struct mon_profile *whole = &moment->file.profile.mon;
	struct input part = {
	    .profile = {.path = moment->path}, .date_ns = moment->date_ns};
	struct mon_profile *mon = &part.profile.mon;

	memcpy(mon->run, whole->run, sizeof(mon->run));
	mon->images = whole->images;
	mon->image_count = whole->image_count;
	mon->processes = arena_copy(
	    &moment->file.profile.memory, &process, 1, sizeof(process));
	mon->process_count = 1;
	add_reading(&moment->readings, &part);
	return process.id != 0 && process.started != 0;
}

bool
read_moment(const char *path, struct moment *moment, struct refusal *why)
{
	const struct mon_profile *whole = &moment->file.profile.mon;
	bool is_apart;

	*moment = (struct moment){.path = path};
	if (!file_exists(path))
		return refuse(why,
		    "%s: no such file; make it first, with --save and without "
		    "--since",
		    path);
	if (!read_input(path, &(struct hints){.is_for_window = true},
		&moment->file, why))
		return false;
	if ((whole->run[MON_FLAGS] & MON_WINDOW) != 0)
		return refuse(why,
		    "%s: a window, which lacks what came before it; for "
		    "--since, save a profile without --for or --since",
		    path);
	moment->date_ns = moment->file.date_ns;
	is_apart = add_part(moment, only_process(whole));
	for (size_t i = 1; i < whole->process_count; i++)
		is_apart &= add_part(moment, whole->processes[i]);
	if (!is_apart)
		return refuse(why,
		    "%s: it does not say which processes it is of; for "
		    "--since, save one with --pid, or copy a live file",
		    path);
	make_room_in_parts(moment);
	return fill_parts(moment) ||
	    refuse(why, "%s: the profile is damaged; copy it again", path);
}

void
free_moment(struct moment *moment)
{
	free_readings(&moment->readings);
	free_input(&moment->file);
}
