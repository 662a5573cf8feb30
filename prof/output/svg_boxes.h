/* The boxes of the SVG flame graph, and where they go. */
#ifndef PROF_OUTPUT_SVG_BOXES_H
#define PROF_OUTPUT_SVG_BOXES_H

#include "analysis/report.h"

/* A stack, with the time that the same stack had in the base. */
struct box {
	const char *label; /* NULL if it is not to be drawn */
	uint32_t parent, function;
	uint64_t self_ns, ns, base_ns;
	uint64_t left_ns; /* the time to the left of it */
	bool is_wanted;	  /* by the filters, for itself or for a box above it */
	size_t gathered;  /* how many boxes it stands for, if it is <other> */
	uint32_t depth;	  /* 1 in the bottom row */
};

struct boxes {
	struct box *items; /* [0] is below the bottom row, and is not drawn */
	size_t count;
	uint32_t deepest;
	uint64_t gone_ns; /* of the base, in stacks that no longer occur */
	struct arena memory;
};

/*
 * Boxes with less time than least_ns get no label and no place.  Those on one
 * caller are gathered into <other>, lest their time look like the caller's.
 */
void list_boxes(
    const struct report *report, uint64_t least_ns, struct boxes *boxes);
void free_boxes(struct boxes *boxes);

#endif
