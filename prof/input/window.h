/*
 * A live file holds running totals, so a window is the difference of two
 * readings of each process.
 */
#ifndef PROF_INPUT_WINDOW_H
#define PROF_INPUT_WINDOW_H

#include "input/input.h"

/* A process may take so long from its start to having a live file. */
#define BIRTH_NS UINT64_C(1000000000)

/* Each is of one recording.  Start with a zeroed list. */
struct readings {
	struct input *items;
	size_t count;
};

/* Takes over the input. */
void add_reading(struct readings *readings, const struct input *input);
void free_readings(struct readings *readings);

/* Where a window begins.  A zeroed one is before every process. */
struct moment {
	struct readings readings;
	uint64_t date_ns;
	const char *path;  /* of --since, or NULL */
	struct input file; /* what that holds; the readings point into it */
};

/* Whatever the outcome, the moment is for free_moment(). */
bool read_moment(const char *path, struct moment *moment, struct refusal *why);
void free_moment(struct moment *moment);

/* The process of a profile that has only one. */
struct mon_process only_process(const struct mon_profile *mon);

/*
 * Turns each later reading into its window, and drops those that had ended.
 * With is_job, all of the moment's processes are expected among them.  *lost
 * counts the processes whose windows cannot be had.
 */
bool subtract_moment(struct readings *later, struct moment *moment, bool is_job,
    uint64_t *lost, struct advice *advice, struct refusal *why);

/*
 * For subtract_moment(): takes the counts and facts of an earlier reading from
 * a later one.  False if the earlier has calls that the later lacks.
 */
bool subtract_reading(struct input *later, const struct input *earlier);

/* Whether a fact is a running total, and not a name, a date or a state. */
bool is_running_total(enum mon_fact fact);

/* The time in all the contexts. */
uint64_t sum_self_times(const struct mon_profile *mon);

#endif
