/* Takes what was read through the stages, each of which returns its own. */
#ifndef PROF_STAGES_H
#define PROF_STAGES_H

#include "analysis/report.h"
#include "load/load.h"

/* Its parts point to one another and to the inputs, so none may move. */
struct stages {
	struct profile profile;
	struct arena memory;
	struct symbols symbols;
	struct frames frames;
	struct report report;
};

void run_stages(const struct inputs *inputs, const struct options *options,
    struct stages *stages, struct advice *advice);

/* The same for two runs.  stages->report also gets what changed. */
void run_comparison(const struct inputs *inputs,
    const struct inputs *base_inputs, const struct options *options,
    struct stages *stages, struct stages *base, struct advice *advice);

void free_stages(struct stages *stages);

#endif
