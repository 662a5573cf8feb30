/* What changed between two profiles. */
#ifndef PROF_ANALYSIS_DIFF_H
#define PROF_ANALYSIS_DIFF_H

#include "options.h"

#define NO_CHANGE UINT32_MAX

struct report;
struct sheet;

/*
 * Of a function, with its clones and inlined copies.  Times are its own or,
 * with --graph and for the whole process, inclusive.
 */
struct change {
	const char *name, *image, *label;
	uint64_t base_calls, calls;
	uint64_t base_ns, ns;
	double error_ns; /* what sampling alone exceeds one time in twenty */
	uint32_t pair;
};

struct diff {
	struct change total;

	/* The largest first.  After the count come those of --top and --min. */
	struct change *changes;
	size_t count, selected_count;

	/* For the whole alone.  Each pair's index in changes, or NO_CHANGE. */
	uint32_t *pair_changes;

	/* The time that one sample stands for; 0 if times are not sampled. */
	double period_ns, base_period_ns;
};

/* A sheet is NULL if that run has no such process or thread. */
struct part_diff {
	const struct sheet *sheet, *base_sheet;
	struct diff diff;
};

/* Fills in report->base and what follows it.  The frames must be paired. */
void compare_reports(struct report *report, const struct report *base,
    const struct options *options);

/* What struct change has in error_ns, for any two times. */
double sampling_error(const struct diff *diff, uint64_t base_ns, uint64_t ns);

static inline double
change_in(uint64_t base, uint64_t now)
{
	return now >= base ? (double)(now - base) : -(double)(base - now);
}

static inline bool
is_significant(const struct change *change)
{
	const double ns = change_in(change->base_ns, change->ns);

	return ns > change->error_ns || -ns > change->error_ns;
}

#endif
