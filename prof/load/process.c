/* prof --pid: adds up a running process and its descendants. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "input/gaps.h"
#include "load/window.h"
#include "run/family.h"
#include "waits/waits.h"

/*
 * A saved job is of the family, unless the process is only one of its members:
 * then the others may be its parent and its siblings.
 */
static const struct readings *
known_to_be_family(const struct window *window)
{
	const struct readings *earlier = &window->moment.readings;
	const uint64_t pid = window->family->relatives->own_pid;
	uint64_t own_start = UINT64_MAX, first_start = UINT64_MAX;

	if (window->moment.path == NULL)
		return earlier;
	for (size_t i = 0; i < earlier->count; i++) {
		const struct mon_process process =
		    only_process(&earlier->items[i].profile.mon);

		if (process.id == pid && process.started < own_start)
			own_start = process.started;
		if (process.started < first_start)
			first_start = process.started;
	}
	return window->options->job && own_start == first_start ? earlier :
								  NULL;
}

/* The others may be hidden from prof, and the report then says so. */
static bool
start_watching_family(struct window *window)
{
	const struct relative *first = window->family->relatives;

	while (first->source.stream == NULL)
		first++;
	window->watcher = start_watching(window->why);
	return window->watcher != NULL && may_watch(first->pid, window->why);
}

static bool
read_processes(struct window *window, uint64_t *date)
{
	struct sought sought = {0};

	if (window->options->for_ns > 0) {
		if (!read_family(window->family, sought, &window->readings,
			date, &window->lost, window->why))
			return false;
		wait_out(window, *date);
		sought.after_ns = *date;
	}
	sought.is_last = true;
	sought.is_only_current =
	    !wants_window(window->options) && !window->options->job;
	sought.known = known_to_be_family(window);
	return read_family(window->family, sought, &window->readings, date,
		   &window->lost, window->why) &&
	    (!wants_window(window->options) || close_window(window, *date));
}

/*
 * The sum takes its program and its kind from its first part.  That is to be
 * the eldest process of the busiest one's program, and not a shell above it.
 */
static void
put_chief_first(struct readings *readings)
{
	struct input *items = readings->items, chief;
	struct weight most = {0};
	size_t busiest = 0, first = 0;

	for (size_t i = 0; i < readings->count; i++) {
		struct weight weight = {0};

		add_weight(&weight, &items[i].profile.mon);
		if (outweighs(weight, most)) {
			most = weight;
			busiest = i;
		}
	}
	while (!is_same_build(
	    items[first].profile.mon.images, items[busiest].profile.mon.images))
		first++;
	chief = items[first];
	memmove(items + 1, items, first * sizeof(*items));
	items[0] = chief;
}

static void
add_processes(struct window *window)
{
	const struct options *options = window->options;
	struct profile *total = &window->inputs->profile;
	/* --since needs the processes apart. */
	struct sum sum = {.takes_any_program = true,
	    .is_one_job = true,
	    .keeps_every_process =
		options->processes || !wants_window(options)};

	put_chief_first(&window->readings);
	for (size_t i = 0; i < window->readings.count; i++) {
		struct input *reading = &window->readings.items[i];
		/* The process's window, or all that it has so far. */
		struct profile *part = &reading->profile;

		window->is_running |= reading->is_running;
		if (window->watcher != NULL)
			add_waits(window->watcher, reading);
		if (add_to_sum(&sum, part, NULL))
			continue;
		advise_once(window->advice,
		    "%s is left out: timed and sampled profiles cannot be "
		    "added, nor those of different ranges",
		    part->path);
		window->lost += count_calls(&part->mon) > 0;
	}
	finish_sum(&sum, total);
	if (window->watcher != NULL)
		finish_waits(window->watcher, total, window->advice);
	total->path =
	    arena_printf(&total->memory, "pid %" PRIu64, options->pid);
	/* Where nothing counts calls, the runtime must have been preloaded. */
	if (window->family->has_shared_runtime &&
	    (total->mon.run[MON_FLAGS] & (MON_HOOKED | MON_TIMED)) == 0)
		total->mon.run[MON_FLAGS] |= MON_FROM_RUN;
	if (options->job)
		total->mon.run[MON_PID] = 0;
	else
		total->mon.run[MON_CALLING_CHILDREN] = 0;
}

/* The process's own file if another has taken its name, or else zeros. */
static struct object
replaced_program(const struct window *window)
{
	const struct mon_image *image = window->inputs->profile.mon.images;
	const struct strings programs = window->family->programs;
	struct arena *arena = &window->inputs->memory;
	struct object object;

	for (size_t i = 0;
	     i < programs.count && !is_among(image->path, programs); i++) {
		if (!read_object(arena_printf(arena, "%s", programs.items[i]),
			window->options, arena, &object, NULL, NULL))
			continue;
		if (image->id_size > 0 && is_object_of(&object, image))
			return object;
		free(object.symbols);
	}
	return (struct object){0};
}

/* A process in a container has its libraries below its own root. */
static bool
load_names(const struct window *window)
{
	const struct strings *directories = &window->options->search_path;
	const struct object program = replaced_program(window);
	struct options own = *window->options;
	bool loaded;

	own.search_path = (struct strings){0};
	for (size_t i = 0; i < directories->count; i++)
		append_string(&own.search_path, directories->items[i]);
	if (window->family->root != NULL)
		append_string(&own.search_path, window->family->root);
	loaded = load_objects(
	    &own, &program, window->inputs, window->advice, window->why);
	free(own.search_path.items);
	return loaded;
}

bool
load_process(const struct options *options, struct inputs *inputs,
    struct advice *advice, struct refusal *why)
{
	struct family family = {options->pid, options->job, .advice = advice};
	struct window window = {
	    options, inputs, advice, why, .family = &family};
	uint64_t date = 0;
	bool loaded;

	memset(inputs, 0, sizeof(*inputs));
	loaded = find_family(&family, why) && read_since(&window) &&
	    (!options->wall || start_watching_family(&window)) &&
	    read_processes(&window, &date);
	if (loaded)
		add_processes(&window);
	finish_window(&window, date);
	loaded = loaded && load_names(&window);
	if (window.watcher != NULL)
		free_watcher(window.watcher);
	free_family(&family);
	return loaded;
}
