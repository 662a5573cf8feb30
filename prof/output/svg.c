/*
 * A flame graph.  It has no script, so it works wherever an image does; the
 * tooltips are <title> elements.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/escape.h"
#include "output/frames.h"
#include "output/output.h"

#define NARROWEST_BOX 0.2
#define LETTER_WIDTH 7.3 /* of a monospace font at 12 pixels */

enum {
	PAGE_WIDTH = 1200,
	MARGIN = 10,
	TITLE_HEIGHT = 40,
	ROW_HEIGHT = 17,
	PADDING = 3,
	FEWEST_LETTERS = 4,
	LONGEST_TITLE = 80
};

struct box {
	uint32_t frame, parent;
	const char *label;
};

/* Where a frame's box is, and where that of its next child will be. */
struct spot {
	size_t depth;
	double next_x;
};

static double
width_of(const struct report *report, const struct frame *frame)
{
	return (PAGE_WIDTH - 2 * MARGIN) *
	    percent_of(
		frame->total_ns, report->stacks.frames[ROOT_FRAME].total_ns) /
	    100;
}

/* Parents stay before their children, since their frames are. */
static int
compare_boxes(const void *one, const void *other)
{
	const struct box *a = one, *b = other;
	const int order = strcmp(a->label, b->label);

	if (a->parent != b->parent)
		return a->parent < b->parent ? -1 : 1;
	return order != 0 ? order : a->frame < b->frame ? -1 : 1;
}

/* Warm for the program, green for libraries, grey for what is no function. */
static void
put_colour(const struct function *function, FILE *to)
{
	const unsigned shade = (unsigned)(hash_text(function->name) % 40);

	if (function->kind == NO_CODE || function->kind == HOOK_CODE)
		fputs("#cccccc", to);
	else if (function->image == PROGRAM_IMAGE)
		fprintf(to, "#fa%02x%02x", 130 + 2 * shade, 80 + shade / 2);
	else
		fprintf(to, "#%02xd2%02x", 130 + shade, 160 - shade);
}

static void
put_box(const struct report *report, const struct box *box, double x, size_t y,
    FILE *to)
{
	const struct frame *frame = &report->stacks.frames[box->frame];
	const struct function *function = &report->functions[frame->function];
	const double width = width_of(report, frame);
	const double letters = (width - 2 * PADDING) / LETTER_WIDTH;

	fputs("<g><title>", to);
	put_xml_text(box->label, SIZE_MAX, to);
	fprintf(to, "\n%.6g s (%.1f%%), of which %.6g s its own",
	    seconds_of(frame->total_ns / 1000 * 1000),
	    percent_of(
		frame->total_ns, report->stacks.frames[ROOT_FRAME].total_ns),
	    seconds_of(frame->self_ns / 1000 * 1000));
	if (function->calls > 0)
		fprintf(to, "\n%" PRIu64 " call%s in the whole run",
		    function->calls, function->calls == 1 ? "" : "s");
	fprintf(to,
	    "</title><rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" "
	    "fill=\"",
	    x, y, width, ROW_HEIGHT - 1);
	put_colour(function, to);
	fputs("\"/>", to);
	if (letters >= FEWEST_LETTERS) {
		fprintf(to, "<text x=\"%.2f\" y=\"%zu\">", x + PADDING,
		    y + ROW_HEIGHT - 5);
		put_xml_text(box->label, (size_t)letters, to);
		fputs("</text>", to);
	}
	fputs("</g>\n", to);
}

static void
put_head(const struct report *report, size_t height, FILE *to)
{
	fprintf(to,
	    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	    "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %zu\" "
	    "width=\"%d\" height=\"%zu\" font-family=\"monospace\" "
	    "font-size=\"12\">\n"
	    "<style>g rect { stroke: white; stroke-width: 0.3 } "
	    "g:hover rect { stroke: black; stroke-width: 1 }</style>\n"
	    "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
	    "<text x=\"%d\" y=\"24\" font-size=\"15\">",
	    PAGE_WIDTH, height, PAGE_WIDTH, height, MARGIN);
	put_xml_text(report->images[PROGRAM_IMAGE].name, LONGEST_TITLE, to);
	fprintf(to, ": %.3f s of %s time%s</text>\n",
	    seconds_of(report->stacks.frames[ROOT_FRAME].total_ns),
	    has_flag(report, MON_TIMED) ? "elapsed" : "CPU",
	    report->graph.is_estimate ? "; callers are estimated" : "");
}

bool
write_svg(const struct report *report, const struct options *options, FILE *to)
{
	const struct stacks *stacks = &report->stacks;
	struct arena memory = {0};
	const char **labels = label_frames(report, &memory);
	struct box *boxes =
	    arena_allocate(&memory, stacks->count, sizeof(*boxes));
	struct spot *spots =
	    arena_allocate(&memory, stacks->count, sizeof(*spots));
	size_t count = 0, deepest = 0, bottom;

	(void)options;
	for (uint32_t i = 1; i < stacks->count; i++) {
		const struct frame *frame = &stacks->frames[i];

		if (width_of(report, frame) < NARROWEST_BOX)
			continue;
		boxes[count++] = (struct box){i, frame->parent, labels[i]};
		spots[i].depth = spots[frame->parent].depth + 1;
		if (spots[i].depth > deepest)
			deepest = spots[i].depth;
	}
	qsort(boxes, count, sizeof(*boxes), compare_boxes);
	bottom = TITLE_HEIGHT + deepest * ROW_HEIGHT;
	put_head(report, bottom + MARGIN, to);
	spots[ROOT_FRAME].next_x = MARGIN;
	for (const struct box *box = boxes; box < boxes + count; box++) {
		struct spot *spot = &spots[box->frame];

		spot->next_x = spots[box->parent].next_x;
		spots[box->parent].next_x +=
		    width_of(report, &stacks->frames[box->frame]);
		put_box(report, box, spot->next_x,
		    bottom - spot->depth * ROW_HEIGHT, to);
	}
	fputs("</svg>\n", to);
	arena_free(&memory);
	return true;
}
