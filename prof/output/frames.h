/* What the formats that show stacks have in common. */
#ifndef PROF_OUTPUT_FRAMES_H
#define PROF_OUTPUT_FRAMES_H

#include "report.h"

/* For each frame that has time, its label and then its line if it has one. */
const char **label_frames(const struct report *report, struct arena *arena);

#endif
