/* Pairs the processes at the end of a window with those at its start. */
#include "input/window.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "input/gaps.h"

struct pairing {
	struct readings *later;
	struct moment *moment;
	struct input **earlier;	     /* for each later reading, or NULL */
	const uint64_t **last_facts; /* for each of the moment's, or NULL */
	size_t pair_count;
};

static struct mon_process
process_of(const struct input *reading)
{
	return only_process(&reading->profile.mon);
}

static void
pair_readings(struct pairing *pairing)
{
	const struct readings *earlier = &pairing->moment->readings;
	struct table known = {.width = 2};
	size_t *indexes = allocate(earlier->count, sizeof(*indexes));
	uint32_t number;

	for (size_t i = 0; i < earlier->count; i++) {
		const struct mon_process process =
		    process_of(&earlier->items[i]);

		table_add(
		    &known, (uint64_t[]){process.id, process.started}, &number);
		indexes[number] = i;
	}
	for (size_t i = 0; i < pairing->later->count; i++) {
		const struct mon_process process =
		    process_of(&pairing->later->items[i]);

		if (!table_find(&known,
			(uint64_t[]){process.id, process.started}, &number))
			continue;
		pairing->earlier[i] = &earlier->items[indexes[number]];
		pairing->last_facts[indexes[number]] =
		    pairing->later->items[i].profile.mon.run;
		pairing->pair_count++;
	}
	free(indexes);
	table_free(&known);
}

/*
 * Refuses if the process has a new recording of the same program.  last is the
 * end of the old one, or NULL if that is gone.  An exec leaves it incomplete,
 * unless the process was forked, which the new program then does not know.
 */
static bool
check_not_restarted(const struct pairing *pairing, struct mon_process gone,
    const uint64_t *last, struct refusal *why)
{
	const char *since = pairing->moment->path;

	if (last != NULL && (last[MON_FLAGS] & MON_COMPLETE) == 0)
		return true;
	for (size_t i = 0; i < pairing->later->count; i++) {
		const struct input *later = &pairing->later->items[i];
		const struct mon_process process = process_of(later);

		if (pairing->earlier[i] != NULL || process.id != gone.id ||
		    process.started < gone.started ||
		    strcmp(process.name, gone.name) != 0 ||
		    (last != NULL &&
			last[MON_PARENT_PID] !=
			    later->profile.mon.run[MON_PARENT_PID]))
			continue;
		if (since != NULL)
			return refuse(why,
			    "%s: pid %" PRIu64
			    " has restarted its recording since this was "
			    "saved; save it again",
			    since, gone.id);
		return refuse(why,
		    "pid %" PRIu64
		    ": its recording restarted within the window; try again",
		    gone.id);
	}
	return true;
}

static bool
check_earlier(const struct pairing *pairing, bool is_job, uint64_t *lost,
    struct advice *advice, struct refusal *why)
{
	const struct moment *moment = pairing->moment;

	for (size_t i = 0; i < moment->readings.count; i++) {
		const struct input *earlier = &moment->readings.items[i];
		const struct mon_process process = process_of(earlier);

		if (!check_not_restarted(
			pairing, process, pairing->last_facts[i], why))
			return false;
		if (pairing->last_facts[i] != NULL ||
		    (!is_job && moment->path != NULL))
			continue;
		*lost += (earlier->profile.mon.run[MON_FLAGS] &
			     (MON_HOOKED | MON_TIMED)) != 0;
		advise_once(advice,
		    "%s (pid %" PRIu64 ") is left out: it has ended, and its "
		    "profile was not found",
		    process.name, process.id);
	}
	if (pairing->pair_count > 0 || moment->readings.count == 0)
		return true;
	if (moment->path != NULL)
		return refuse(why,
		    "%s: saved from another run, that of pid %" PRIu64
		    "; --since needs a profile of the same run",
		    moment->path, process_of(moment->readings.items).id);
	return refuse(why,
	    "%s: its process has ended, and left no profile beside it; with "
	    "--pid, prof keeps hold of a live file",
	    moment->readings.items->profile.path);
}

/*
 * A sum has only the totals of its facts.  Each process is taken to have had
 * the share that it has later, so that the window's totals are exact.  Time
 * that is unsampled is shared so; the rest of its CPU time is in its contexts.
 */
static void
share_facts(const struct pairing *pairing)
{
	const struct mon_profile *whole = &pairing->moment->file.profile.mon;
	const uint64_t whole_ns = sum_self_times(whole);
	uint64_t later[MON_FACTS] = {0}, left[MON_FACTS], paired_ns = 0;

	for (size_t i = 0; i < pairing->later->count; i++) {
		if (pairing->earlier[i] == NULL)
			continue;
		paired_ns += sum_self_times(&pairing->earlier[i]->profile.mon);
		for (size_t fact = 0; fact < MON_FACTS; fact++)
			later[fact] +=
			    pairing->later->items[i].profile.mon.run[fact];
	}
	for (size_t fact = 0; fact < MON_FACTS; fact++)
		left[fact] = paired_ns == whole_ns ?
		    whole->run[fact] :
		    mon_scale(whole->run[fact], paired_ns, whole_ns);
	for (size_t i = 0; i < pairing->later->count; i++) {
		const uint64_t *run = pairing->later->items[i].profile.mon.run;
		struct mon_profile *part;

		if (pairing->earlier[i] == NULL)
			continue;
		part = &pairing->earlier[i]->profile.mon;
		for (enum mon_fact fact = 0; fact < MON_FACTS; fact++) {
			if (!is_running_total(fact))
				continue;
			part->run[fact] = left[fact] >= later[fact] ?
			    run[fact] :
			    mon_scale(left[fact], run[fact], later[fact]);
			left[fact] -= part->run[fact];
			later[fact] -= run[fact];
		}
		if ((part->run[MON_FLAGS] & MON_TIMED) == 0)
			part->run[MON_CPU_NS] =
			    sum_self_times(part) + part->run[MON_UNSAMPLED_NS];
	}
}

static bool
subtract_earlier(const struct moment *moment, struct input *later,
    const struct input *earlier, struct refusal *why)
{
	const bool has_own_facts = moment->file.profile.mon.process_count <= 1;

	if ((!has_own_facts ||
		earlier->profile.mon.run[MON_CPU_NS] <=
		    later->profile.mon.run[MON_CPU_NS]) &&
	    subtract_reading(later, earlier))
		return true;
	if (moment->path != NULL)
		return refuse(why,
		    "%s: it has calls or time that %s lacks; --since needs the "
		    "earlier of the two",
		    moment->path, later->profile.path);
	return refuse(why,
	    "%s: its counts went down within the window, as when a recording "
	    "restarts; try again",
	    later->profile.path);
}

/* One job number for all lets their sum tell the time that they cover. */
static void
mark_as_window(struct input *reading, uint64_t from, bool is_job)
{
	struct mon_profile *mon = &reading->profile.mon;
	uint64_t *run = mon->run;

	run[MON_FLAGS] &= ~(uint64_t)MON_ENDED;
	run[MON_FLAGS] |= MON_COMPLETE | MON_WINDOW;
	if (run[MON_STARTED] < from)
		run[MON_STARTED] = from;
	run[MON_WALL_NS] = run[MON_SPAN_NS] =
	    reading->date_ns > run[MON_STARTED] ?
	    reading->date_ns - run[MON_STARTED] :
	    0;
	run[MON_JOB] = 1;
	run[MON_LEFT_OUT] = 0;
	if (!is_job)
		run[MON_CALLING_CHILDREN] = 0;
	mon->process_count = 0;
	reading->is_running = false;
}

/*
 * Whether a process that the moment lacks was running then, so that there is
 * no telling what part of its counts is of the window.
 */
static bool
was_overlooked(const struct moment *moment, const struct input *later)
{
	const bool is_of_one = moment->file.profile.mon.run[MON_PID] != 0;

	return later->profile.mon.run[MON_STARTED] +
	    (is_of_one ? 0 : BIRTH_NS) <
	    moment->date_ns;
}

/* Leaves the path NULL if the reading is no part of the window. */
static bool
make_window(const struct pairing *pairing, size_t index, bool is_job,
    uint64_t *lost, struct advice *advice, struct refusal *why)
{
	const struct moment *moment = pairing->moment;
	const struct input *earlier = pairing->earlier[index];
	struct input *later = &pairing->later->items[index];
	const struct mon_process process = process_of(later);
	bool is_wanted = later->date_ns > moment->date_ns;

	if (earlier != NULL) {
		if (!subtract_earlier(moment, later, earlier, why))
			return false;
		is_wanted |= index == 0 ||
		    count_calls(&later->profile.mon) > 0 ||
		    later->profile.mon.run[MON_CPU_NS] > 0;
	} else if (is_wanted && was_overlooked(moment, later)) {
		if (moment->file.profile.mon.run[MON_PID] != 0)
			return refuse(why,
			    "%s: it lacks %s (pid %" PRIu64 "), which was "
			    "running then; save it with --job",
			    moment->path, process.name, process.id);
		advise_once(advice,
		    "%s (pid %" PRIu64 ") is left out: it is older than the "
		    "window, but was not found when that began",
		    process.name, process.id);
		*lost += count_calls(&later->profile.mon) > 0;
		is_wanted = false;
	}
	mark_as_window(later, earlier != NULL ? earlier->date_ns : 0, is_job);
	if (!is_wanted)
		later->profile.path = NULL;
	return true;
}

bool
subtract_moment(struct readings *later, struct moment *moment, bool is_job,
    uint64_t *lost, struct advice *advice, struct refusal *why)
{
	struct pairing pairing = {later, moment,
	    allocate(later->count, sizeof(struct input *)),
	    allocate(moment->readings.count, sizeof(uint64_t *)), 0};
	size_t count = 0;
	bool is_good;

	pair_readings(&pairing);
	is_good = check_earlier(&pairing, is_job, lost, advice, why);
	if (is_good && moment->file.profile.mon.process_count > 1)
		share_facts(&pairing);
	for (size_t i = 0; is_good && i < later->count; i++)
		is_good = make_window(&pairing, i, is_job, lost, advice, why);
	for (size_t i = 0; i < later->count; i++)
		if (later->items[i].profile.path != NULL)
			later->items[count++] = later->items[i];
		else
			free_input(&later->items[i]);
	later->count = count;
	free(pairing.earlier);
	free(pairing.last_facts);
	return is_good &&
	    (count > 0 ||
		refuse(why, "no profiled process ran within the window"));
}
