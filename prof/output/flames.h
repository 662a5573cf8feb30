/* What the two flame graphs, of svg and of html, have in common. */
#ifndef PROF_OUTPUT_FLAMES_H
#define PROF_OUTPUT_FLAMES_H

#include "analysis/report.h"

/* What a box's colour tells.  In the order of KIND in page/data.js. */
enum origin_of_code {
	IN_PROGRAM,
	IN_LIBRARY,
	IN_PROFILER,
	IN_NOTHING /* a label, such as a thread or <unknown> */
};

/*
 * Library code is that of a library without counts, and what a library put into
 * the program: code from system headers, the templates and generics of the
 * standard libraries, and the stubs of the PLT.
 */
enum origin_of_code origin_of_code(
    const struct report *report, const struct function *function);

/*
 * Under --diff, a number that is the same for a function in both runs. side is
 * the report that the function belongs to: report itself, or report->base.
 */
uint32_t identity_of(
    const struct report *report, const struct report *side, uint32_t function);

/* Whether --top or --min left a function out of a comparison. */
bool is_minor_change(
    const struct report *report, const struct report *side, uint32_t function);

/*
 * The name for a box that is too narrow for more.  It has no parameters and no
 * clone's suffix, so its end is the part that tells functions apart.
 */
const char *stem_of(const struct function *function, struct arena *arena);

#endif
