/* What the formats that show stacks have in common. */
#ifndef PROF_OUTPUT_LABELS_H
#define PROF_OUTPUT_LABELS_H

#include "analysis/report.h"

/* The label of each stack that has time, with "at file:line" if known. */
const char **label_stacks(const struct report *report, struct arena *arena);

#endif
