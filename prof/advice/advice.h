/* The advice stage: what a reader must know in order to trust the figures. */
#ifndef PROF_ADVICE_ADVICE_H
#define PROF_ADVICE_ADVICE_H

#include "analysis/report.h"

void explain_report(const struct report *report, const struct options *options,
    struct advice *advice);

/* The rest are steps of explain_report(). */

void explain_foreign(const struct report *report, struct advice *advice);
void explain_gaps(const struct report *report, const struct options *options,
    struct advice *advice);
void explain_times(const struct report *report, const struct options *options,
    struct advice *advice);
void explain_wall_time(const struct report *report,
    const struct options *options, struct advice *advice);
void explain_filters(const struct report *report, const struct options *options,
    struct advice *advice);
void explain_range(const struct report *report, struct advice *advice);

/* True if all the time was outside the range, so a longer run is no cure. */
bool explain_time_outside(const struct report *report, struct advice *advice);

#endif
