#include "load/window.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "input/gaps.h"
#include "run/family.h"
#include "system/system.h"
#include "waits/waits.h"

enum {
	PAUSE_NS = 20000000,
	/* Looking for processes takes at most one part in so many of a CPU. */
	LOOKING_PART = 50
};

static volatile sig_atomic_t is_interrupted;

bool
is_moment(const struct options *options, const char *path)
{
	return options->since != NULL && path != NULL &&
	    (strcmp(path, options->since) == 0 ||
		is_same_file(path, options->since));
}

static bool
replaces_moment(const struct options *options)
{
	return is_moment(options, options->save) ||
	    is_moment(options, options->sum);
}

/* The first round of a loop with --since=FILE --save=FILE has no FILE yet. */
bool
read_since(struct window *window)
{
	const char *path = window->options->since;

	if (path == NULL)
		return true;
	if (!replaces_moment(window->options))
		return read_moment(path, &window->moment, window->why);
	if (!file_exists(path)) {
		advise(window->advice,
		    "%s did not exist, so this window is from the start of the "
		    "run",
		    path);
		return true;
	}
	return read_moment(path, &window->moment, window->why) &&
	    (!window->moment.file.is_running ||
		refuse(window->why,
		    "%s: a live file in use, which prof will not replace; "
		    "choose another name",
		    path));
}

static void
note_interrupt(int number)
{
	(void)number;
	is_interrupted = true;
}

static bool
is_any_file_in_use(const struct readings *readings)
{
	for (size_t i = 0; i < readings->count; i++) {
		const struct input *reading = &readings->items[i];
		const char *path = reading->profile.path;

		if (reading->is_running &&
		    (is_in_use(path) ||
			(file_exists(path) &&
			    runs_unlocked(reading->profile.mon.run[MON_PID]))))
			return true;
	}
	return false;
}

/* Returns when to look next. */
static uint64_t
look_at_waits(const struct window *window)
{
	struct family *family = window->family;

	if (window->watcher == NULL || family == NULL)
		return UINT64_MAX;
	if (is_search_due(window->watcher)) {
		look_at_family(family);
		for (size_t i = 0; i < family->count; i++)
			if (!family->relatives[i].has_ended)
				watch_process(
				    window->watcher, family->relatives[i].pid);
	}
	return look_at_threads(window->watcher, false) + steady_ns();
}

void
wait_out(struct window *window, uint64_t date)
{
	const uint64_t start = steady_ns();
	const uint64_t end = start + window->options->for_ns;
	uint64_t now, next_look = start, next_watch = look_at_waits(window);
	void (*const old_action)(int) = signal(SIGINT, note_interrupt);
	bool goes_on = true;

	window->moment.readings = window->readings;
	window->moment.date_ns = date;
	window->readings = (struct readings){0};
	while ((now = steady_ns()) < end && goes_on && !is_interrupted) {
		if (now >= next_watch) {
			next_watch = look_at_waits(window);
			continue;
		}
		if (now < next_look) {
			const uint64_t ns =
			    (next_watch < end ? next_watch : end) - now;

			pause_for(ns < PAUSE_NS ? ns : PAUSE_NS);
			continue;
		}
		goes_on = window->family != NULL ?
		    look_at_family(window->family) :
		    is_any_file_in_use(&window->moment.readings);
		next_look =
		    now + PAUSE_NS / 2 + (steady_ns() - now) * LOOKING_PART;
	}
	if (window->watcher != NULL)
		look_at_threads(window->watcher, true);
	signal(SIGINT, old_action);
	if (!goes_on && now < end)
		advise(window->advice,
		    "the window is only %.2f s long: the run ended then",
		    (double)(now - start) / NS_PER_SECOND);
}

/* A later --since needs to know when it was saved. */
static void
set_date(uint64_t *run, uint64_t date)
{
	if (!has_ended(run) && date > run[MON_STARTED])
		run[MON_SPAN_NS] = date - run[MON_STARTED];
}

static bool
keep_whole(struct window *window, uint64_t date)
{
	struct sum sum = {.takes_any_program = true,
	    .is_one_job = true,
	    .keeps_every_process = true};
	struct profile *whole = &window->inputs->whole;
	bool added = true;

	for (size_t i = 0; added && i < window->readings.count; i++)
		added = add_to_sum(
		    &sum, &window->readings.items[i].profile, window->why);
	finish_sum(&sum, whole);
	set_date(whole->mon.run, date);
	if (window->options->job)
		whole->mon.run[MON_PID] = 0;
	return added;
}

bool
close_window(struct window *window, uint64_t date)
{
	return (!replaces_moment(window->options) ||
		   keep_whole(window, date)) &&
	    subtract_moment(&window->readings, &window->moment,
		window->options->job, &window->lost, window->advice,
		window->why);
}

static bool
check_files(const struct window *window)
{
	const struct readings *readings = &window->readings;
	bool is_running = false;

	for (size_t i = 0; i < readings->count; i++) {
		const struct input *reading = &readings->items[i];

		if (reading->profile.mon.run[MON_PID] == 0)
			return refuse(window->why,
			    "%s: not the profile of one process, so no window "
			    "can be taken from it; name a live file or its "
			    "mon.out, or give --pid",
			    reading->profile.path);
		is_running |= reading->is_running;
	}
	return is_running || window->options->for_ns == 0 ||
	    refuse(window->why,
		"%s: no process is recording there, and --for needs one; name "
		"its live file, or give --pid",
		readings->items->profile.path);
}

/* What to read at the end of a window on files. */
struct search {
	struct window *window;
	struct table known, found; /* pids with their starts */
	struct table pids, jobs, directories;
};

/* A process may have restarted its recording, or run another program. */
static bool
is_sought(const struct search *search, const uint64_t *run)
{
	const uint64_t key[] = {run[MON_PID], run[MON_STARTED]};
	uint32_t number;

	if (table_find(&search->found, key, &number))
		return false;
	return table_find(&search->known, key, &number) ||
	    (run[MON_PID] != 0 &&
		run[MON_STARTED] >= search->window->moment.date_ns &&
		(table_find(&search->pids, &run[MON_PID], &number) ||
		    (search->window->options->job &&
			table_find(&search->jobs, &run[MON_JOB], &number))));
}

static void
read_if_sought(struct search *search, const char *path)
{
	const struct hints hints = {
	    .advice = search->window->advice, .is_for_window = true};
	uint64_t run[MON_FACTS];
	struct input input;

	if (!read_facts(path, run) || !is_sought(search, run))
		return;
	if (read_input(path, &hints, &input, NULL) &&
	    input.profile.mon.images->names.size == 0 &&
	    is_new_process(&search->found, &input.profile.mon))
		add_reading(&search->window->readings, &input);
	else
		free_input(&input);
}

/* A live file that has gone has left a profile, usually in its directory. */
static void
read_files_again(struct window *window)
{
	const struct readings *earlier = &window->moment.readings;
	struct arena *arena = &window->inputs->memory;
	struct search search = {window, .found.width = 2, .pids.width = 1,
	    .jobs.width = 1, .directories.width = 1};
	uint32_t number;

	for (size_t i = 0; i < earlier->count; i++) {
		const struct mon_profile *mon = &earlier->items[i].profile.mon;

		is_new_process(&search.known, mon);
		table_add(&search.pids, &mon->run[MON_PID], &number);
		table_add(&search.jobs, &mon->run[MON_JOB], &number);
	}
	for (size_t i = 0; i < earlier->count; i++)
		read_if_sought(&search, earlier->items[i].profile.path);
	for (size_t i = 0; i < earlier->count; i++) {
		const char *path = earlier->items[i].profile.path;
		struct strings beside = {0};

		if (table_add(&search.directories,
			(uint64_t[]){hash_text(path_beside(arena, path, ""))},
			&number))
			beside = list_profiles_beside(path, arena);
		for (size_t j = 0; j < beside.count; j++)
			read_if_sought(&search, beside.items[j]);
		free(beside.items);
	}
	table_free(&search.known);
	table_free(&search.found);
	table_free(&search.pids);
	table_free(&search.jobs);
	table_free(&search.directories);
}

bool
take_window_of_files(struct window *window, uint64_t date)
{
	if (!check_files(window))
		return false;
	if (window->options->for_ns > 0) {
		wait_out(window, date);
		read_files_again(window);
	}
	return close_window(window, date);
}

/* Without a pid and a job, no one takes a saved window for a part of a run. */
void
finish_window(struct window *window, uint64_t date)
{
	struct profile *total = &window->inputs->profile;
	uint64_t *run = total->mon.run;

	if (wants_window(window->options)) {
		run[MON_PID] = run[MON_PARENT_PID] = run[MON_JOB] = 0;
		run[MON_RUNS] = 1;
	} else if (window->is_running) {
		set_date(run, date);
	}
	if (window->lost > 0)
		note_left_out(
		    total, window->lost, "some of its processes are left out");
	free_readings(&window->readings);
	free_moment(&window->moment);
}

const struct object *
objects_of_whole(struct inputs *inputs)
{
	const struct mon_profile *whole = &inputs->whole.mon;
	const struct mon_profile *mon = &inputs->profile.mon;
	struct object *objects = arena_allocate(
	    &inputs->memory, whole->image_count + 1, sizeof(*objects));

	for (size_t i = 0; i < whole->image_count; i++)
		for (size_t j = 0; j < mon->image_count; j++)
			if (is_same_build(&whole->images[i], &mon->images[j]))
				objects[i + 1] = inputs->objects[j + 1];
	return objects;
}
