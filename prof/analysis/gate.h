/* --fail-over: whether calls grew by more than they may. */
#ifndef PROF_ANALYSIS_GATE_H
#define PROF_ANALYSIS_GATE_H

#include "analysis/report.h"

/* These take a report that compare_reports() has been given. */

/* Refuses a comparison that could pass for want of counts. */
bool check_gate(const struct report *report, const struct options *options,
    struct refusal *why);

/* Advises of each function that fails, and returns true if none does. */
bool passes_gate(const struct report *report, const struct options *options,
    struct advice *advice);

#endif
