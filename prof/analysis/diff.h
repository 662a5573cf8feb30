/* What changed between two profiles. */
#ifndef PROF_ANALYSIS_DIFF_H
#define PROF_ANALYSIS_DIFF_H

#include "options.h"

struct report;

/* Times are the function's own or, with --graph, inclusive. */
struct change {
	const char *name, *image, *label;
	uint64_t base_calls, calls;
	uint64_t base_ns, ns;
	double error_ns; /* what sampling alone exceeds one time in twenty */
};

struct diff {
	struct change total;
	struct change *changes; /* the largest first */
	size_t count;
};

/* Fills in report->diff, which does not point into the base. */
void compare_reports(struct report *report, const struct report *base,
    const struct options *options);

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
