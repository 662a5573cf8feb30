/* The steps of load_report() that work on a profile and its symbols. */
#ifndef PROF_ANALYSIS_ANALYSIS_H
#define PROF_ANALYSIS_ANALYSIS_H

#include "report.h"

struct object;

/* Advises on what concerns one file and not the sum. */
void explain_file(const struct profile *profile, const struct options *options,
    const struct object *program);

/* Turns buckets into contexts; ticks past the range become outside time. */
void spread_histograms(struct report *report);

/* Gives each arc and context its function, and adds up the totals. */
void attribute_costs(struct report *report);

#endif
