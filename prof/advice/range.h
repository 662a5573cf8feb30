/* Says what lay outside the profiled range, and why no call was counted. */
#ifndef PROF_ADVICE_RANGE_H
#define PROF_ADVICE_RANGE_H

#include "analysis/report.h"

/* True if all the time was outside, so that a longer run is no cure. */
bool explain_range(const struct report *report);

#endif
