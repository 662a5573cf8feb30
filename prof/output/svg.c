/*
 * A flame graph.  It has no script, so it works wherever an image does; the
 * tooltips are <title> elements.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output/escape.h"
#include "output/flames.h"
#include "output/output.h"
#include "output/svg_boxes.h"

#define NARROWEST_BOX 0.2
#define LETTER_WIDTH 7.3     /* of a monospace font at 12 pixels */
#define LEAST_SECONDS 0.0005 /* that do not print as 0.000 */
#define ELLIPSIS "&#8230;"
#define INLINED_STYLE " class=\"inlined\""

enum {
	PAGE_WIDTH = 1200,
	MARGIN = 10,
	GRAPH_WIDTH = PAGE_WIDTH - 2 * MARGIN,
	LEGEND_TOP = 34,
	GRAPH_TOP = 58,
	ROW_HEIGHT = 17,
	BASELINE = 12, /* below the top of a row */
	SWATCH = 12,
	PADDING = 3,
	FEWEST_LETTERS = 5,
	LONGEST_TITLE = 40,
	LONGEST_NOTE = 160,
	SHADES = 40
};

/* Colours are 0xRRGGBB. */
enum {
	NEUTRAL = 0xdddddd,
	PROFILER = 0xb4bcc8,
	BLOCKED = 0x8cb8f0,
	QUEUED = 0xc8a8e8,
	UNSAMPLED = 0xf0f0f0
};

struct picture {
	const struct report *report;
	struct boxes boxes;
	uint64_t sampled_ns, unsampled_ns; /* together they fill the width */
	size_t bottom;			   /* of the graph */
	FILE *to;
};

/* The shade, which is below SHADES, tells neighbours apart. */
static unsigned
origin_colour(enum origin_of_code origin, unsigned shade)
{
	if (origin == IN_PROGRAM)
		return 0xfa0000 | (130 + 2 * shade) << 8 | (80 + shade / 2);
	if (origin == IN_LIBRARY)
		return (130 + shade) << 16 | 0xd200 | (160 - shade);
	return origin == IN_PROFILER ? PROFILER : NEUTRAL;
}

/* From -1, for a stack that has all but gone, to 1, for a new one. */
static unsigned
change_colour(double change)
{
	const unsigned pale = 215 - (unsigned)(115 * fabs(change));

	return change > 0 ? 0xff0000 | pale << 8 | pale :
			    pale << 16 | (100 + pale / 2) << 8 | 0xff;
}

static bool
has_changed(const struct report *report, const struct box *box)
{
	return fabs(change_in(box->base_ns, box->ns)) >
	    sampling_error(&report->diff, box->base_ns, box->ns);
}

static unsigned
colour_of(const struct report *report, const struct box *box)
{
	const struct function *function = &report->functions[box->function];

	if (report->base == NULL &&
	    is_wait_label(report->frames, box->function))
		return box->function == report->frames->blocked ? BLOCKED :
								  QUEUED;
	if (report->base == NULL || box->gathered > 0)
		return origin_colour(origin_of_code(report, function),
		    (unsigned)(hash_text(function->name) % SHADES));
	if (!has_changed(report, box))
		return NEUTRAL;
	return change_colour(change_in(box->base_ns, box->ns) /
	    (double)(box->ns > box->base_ns ? box->ns : box->base_ns));
}

static double
pixels_of(const struct picture *picture, uint64_t ns)
{
	return GRAPH_WIDTH * (double)ns /
	    ((double)picture->sampled_ns + (double)picture->unsampled_ns);
}

/* Rounded to the microsecond, for %g. */
static double
short_seconds(uint64_t ns)
{
	return seconds_of(ns - ns % 1000);
}

/* Skips count characters of valid UTF-8, or to its end if it is shorter. */
static const char *
skip_characters(const char *text, size_t count)
{
	for (; count > 0 && *text != '\0'; count--)
		text += character_length(text);
	return text;
}

static void
put_tooltip(const struct picture *picture, const struct box *box)
{
	const struct report *report = picture->report;
	const struct sheet *whole = &report->whole;
	const uint64_t calls = report->costs[box->function].calls;
	FILE *to = picture->to;

	put_xml_text(box->label, SIZE_MAX, to);
	fprintf(to, "\n%.6g s (%.1f%%)", short_seconds(box->ns),
	    percent_of(box->ns, whole->all_ns));
	if (box->gathered > 0) {
		fprintf(to, " in %zu callee%s too narrow to draw, or left out",
		    box->gathered, box->gathered == 1 ? "" : "s");
		return;
	}
	fprintf(to, ", of which %.6g s its own", short_seconds(box->self_ns));
	if (whole->ns != whole->all_ns && box->self_ns > 0 &&
	    report->costs[box->function].self_ns > 0)
		fprintf(to, " (%.1f%% of the range's time)",
		    percent_of(box->self_ns, whole->ns));
	if (report->base != NULL)
		fprintf(to, "\n%+.6g s from %.6g s in the base%s",
		    change_in(box->base_ns, box->ns) / NS_PER_SECOND,
		    short_seconds(box->base_ns),
		    has_changed(report, box) || box->ns == box->base_ns ?
			"" :
			", within the sampling error");
	if (calls > 0)
		fprintf(to, "\n%" PRIu64 " call%s in the whole run", calls,
		    calls == 1 ? "" : "s");
	if (calls > 0 && has_partial_count(report, box->function))
		fputs(report->functions[box->function].is_import ?
			", not counting libraries' own" :
			", not counting those inlined",
		    to);
}

/*
 * Writes the label if it fits, or else the stem, or else the end of that:
 * names in one program tend to begin alike.
 */
static void
put_box_text(struct picture *picture, const char *label, const char *stem,
    double x, size_t y, double width)
{
	const double room = (width - 2 * PADDING) / LETTER_WIDTH;
	struct arena *arena = &picture->boxes.memory;
	const char *text = printable(label, arena);
	size_t letters;

	if (room < FEWEST_LETTERS)
		return;
	letters = (size_t)room;
	if (count_characters(text) > letters)
		text = printable(stem, arena);
	fprintf(picture->to, "<text x=\"%.2f\" y=\"%zu\">", x + PADDING,
	    y + BASELINE);
	if (count_characters(text) > letters) {
		fputs(ELLIPSIS, picture->to);
		text =
		    skip_characters(text, count_characters(text) - letters + 1);
	}
	put_xml_text(text, SIZE_MAX, picture->to);
	fputs("</text>", picture->to);
}

static void
put_rectangle(
    double x, size_t y, double width, int height, unsigned colour, FILE *to)
{
	fprintf(to,
	    "<rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" "
	    "fill=\"#%06x\"/>",
	    x, y, width, height, colour);
}

static void
put_box(struct picture *picture, const struct box *box)
{
	const struct function *function =
	    &picture->report->functions[box->function];
	const double x = MARGIN + pixels_of(picture, box->left_ns);
	const double width = pixels_of(picture, box->ns);
	const size_t y = picture->bottom - (size_t)box->depth * ROW_HEIGHT;
	FILE *to = picture->to;

	fprintf(to, "<g%s><title>",
	    function->kind == INLINED_CODE ? INLINED_STYLE : "");
	put_tooltip(picture, box);
	fputs("</title>", to);
	put_rectangle(
	    x, y, width, ROW_HEIGHT - 1, colour_of(picture->report, box), to);
	put_box_text(picture, box->label,
	    stem_of(function, &picture->boxes.memory), x, y, width);
	fputs("</g>\n", to);
}

static void
put_unsampled(struct picture *picture)
{
	const uint64_t ns = picture->unsampled_ns;
	const double x = MARGIN + pixels_of(picture, picture->sampled_ns);
	const double width = pixels_of(picture, ns);
	const size_t y = picture->bottom - ROW_HEIGHT;

	fprintf(picture->to,
	    "<g><title>&lt;unsampled&gt;\n%.6g s (%.1f%% of all CPU time) that "
	    "no sample saw\nThe other percentages leave it out</title>",
	    short_seconds(ns), percent_of(ns, picture->report->total_ns));
	put_rectangle(x, y, width, ROW_HEIGHT - 1, UNSAMPLED, picture->to);
	put_box_text(picture, "<unsampled>", "unsampled", x, y, width);
	fputs("</g>\n", picture->to);
}

/* Moves x past the entry. */
static void
put_key(
    double *x, unsigned colour, const char *style, const char *text, FILE *to)
{
	fprintf(to, "<g%s>", style);
	put_rectangle(*x, LEGEND_TOP, SWATCH, SWATCH, colour, to);
	fprintf(to, "<text x=\"%.2f\" y=\"%d\">%s</text></g>\n",
	    *x + SWATCH + PADDING, LEGEND_TOP + SWATCH - 2, text);
	*x += SWATCH + (double)(strlen(text) + 3) * LETTER_WIDTH;
}

/* The legend lists only the kinds of box that were drawn. */
static void
put_legend(const struct picture *picture)
{
	static const char *const origins[] = {[IN_PROGRAM] = "program",
	    [IN_LIBRARY] = "library",
	    [IN_PROFILER] = "profiler",
	    [IN_NOTHING] = "not a function"};
	const struct report *report = picture->report;
	bool has_origin[COUNT_OF(origins)] = {false}, has_inlined = false;
	double x = MARGIN;
	FILE *to = picture->to;

	for (size_t i = 0; i < picture->boxes.count; i++) {
		const struct box *box = &picture->boxes.items[i];
		const struct function *function =
		    &report->functions[box->function];

		if (box->label == NULL ||
		    is_wait_label(report->frames, box->function))
			continue;
		has_origin[origin_of_code(report, function)] = true;
		has_inlined |= function->kind == INLINED_CODE;
	}
	if (report->base != NULL) {
		put_key(&x, change_colour(-0.9), "", "much faster", to);
		put_key(&x, change_colour(-0.2), "", "faster", to);
		put_key(&x, NEUTRAL, "", "no clear change", to);
		put_key(&x, change_colour(0.2), "", "slower", to);
		put_key(&x, change_colour(1), "", "much slower, or new", to);
	}
	for (size_t i = 0; report->base == NULL && i < COUNT_OF(origins); i++)
		if (has_origin[i])
			put_key(&x,
			    origin_colour((enum origin_of_code)i, SHADES / 2),
			    "", origins[i], to);
	if (report->base == NULL && report->frames->shows_waits) {
		put_key(&x, BLOCKED, "", "blocked", to);
		put_key(&x, QUEUED, "", "queued for a CPU", to);
	}
	if (has_inlined)
		put_key(&x, 0xffffff, INLINED_STYLE, "inlined", to);
	if (picture->unsampled_ns > 0)
		put_key(&x, UNSAMPLED, "", "unsampled", to);
}

static void
put_head(const struct picture *picture, size_t height)
{
	const struct report *report = picture->report;
	FILE *to = picture->to;

	fprintf(to,
	    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	    "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %zu\" "
	    "width=\"%d\" height=\"%zu\" font-family=\"monospace\" "
	    "font-size=\"12\">\n"
	    "<style>g rect { stroke: white; stroke-width: 0.3 }\n"
	    ".inlined { font-style: italic }\n"
	    ".inlined rect { stroke: #555; stroke-dasharray: 2 2 }\n"
	    "g:hover rect { stroke: black; stroke-width: 1 }</style>\n"
	    "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
	    "<text x=\"%d\" y=\"24\" font-size=\"15\">",
	    PAGE_WIDTH, height, PAGE_WIDTH, height, MARGIN);
	put_xml_text(report->images[PROGRAM_IMAGE].name, LONGEST_TITLE, to);
	fprintf(to, ": %.3f s of %s time", seconds_of(report->whole.all_ns),
	    is_elapsed(report) ? "elapsed" : "CPU");
	if (report->base != NULL)
		fprintf(to, ", against %.3f s in the base",
		    seconds_of(report->base->whole.all_ns));
	if (picture->sampled_ns < report->whole.all_ns)
		fprintf(to, "; %.3f s (%.1f%%) is drawn",
		    seconds_of(picture->sampled_ns),
		    percent_of(picture->sampled_ns, report->whole.all_ns));
	if (seconds_of(report->unsampled_ns) >= LEAST_SECONDS)
		fprintf(to, "; %.3f s more is unsampled",
		    seconds_of(report->unsampled_ns));
	fprintf(to, "%s</text>\n",
	    report->graph.is_estimate ? "; callers are estimated" : "");
}

/* Wraps the advice into lines, for whoever sees the SVG without stderr. */
static struct strings
list_notes(const struct advice *advice, struct arena *arena)
{
	struct strings lines = {0};

	for (size_t i = 0; i < advice->count; i++)
		for (const char *text = printable(advice->lines[i], arena);
		     *text != '\0';) {
			const char *end = skip_characters(text, LONGEST_NOTE);
			const char *space = end;

			while (*space != '\0' && *space != ' ' && space > text)
				space--;
			if (space > text)
				end = space;
			append_string(&lines,
			    arena_printf(
				arena, "%.*s", (int)(end - text), text));
			text = end + (*end == ' ');
		}
	return lines;
}

static void
put_notes(const struct picture *picture, struct strings notes)
{
	for (size_t i = 0; i < notes.count; i++) {
		fprintf(picture->to, "<text x=\"%d\" y=\"%zu\" fill=\"#555\">",
		    MARGIN, picture->bottom + (i + 1) * ROW_HEIGHT);
		put_xml_text(notes.items[i], SIZE_MAX, picture->to);
		fputs("</text>\n", picture->to);
	}
}

void
write_svg(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	struct picture picture = {.report = report,
	    .sampled_ns = report->stacks.items[EMPTY_STACK].total_ns,
	    .to = to};
	struct boxes *boxes = &picture.boxes;
	struct strings notes;

	(void)options;
	/*
	 * Unsampled time belongs to the whole run.  If a filter left stacks
	 * out, its box would look too wide beside the rest, so omit it.
	 */
	if (picture.sampled_ns >= report->whole.all_ns)
		picture.unsampled_ns = report->unsampled_ns;
	list_boxes(report,
	    (uint64_t)(NARROWEST_BOX / GRAPH_WIDTH *
		((double)picture.sampled_ns + (double)picture.unsampled_ns)),
	    boxes);
	if (seconds_of(boxes->gone_ns) >= LEAST_SECONDS)
		advise(advice,
		    "%.3f s of the base was in stacks that no longer occur, "
		    "and so have no box; --format=html can show them",
		    seconds_of(boxes->gone_ns));
	notes = list_notes(advice, &boxes->memory);
	if (report->whole.ns != report->whole.all_ns)
		append_string(&notes,
		    arena_printf(&boxes->memory,
			"a box's percentage is of all %.3f s, inside and "
			"outside the profiled range",
			seconds_of(report->whole.all_ns)));
	if (report->idle_threads > 0)
		append_string(&notes,
		    arena_printf(&boxes->memory,
			"threads that never woke, and whose waits are left "
			"out: %" PRIu64,
			report->idle_threads));
	picture.bottom = GRAPH_TOP +
	    (size_t)(boxes->deepest > 0 ? boxes->deepest : 1) * ROW_HEIGHT;
	put_head(&picture, picture.bottom + notes.count * ROW_HEIGHT + MARGIN);
	put_legend(&picture);
	for (size_t i = 0; i < boxes->count; i++)
		if (boxes->items[i].label != NULL)
			put_box(&picture, &boxes->items[i]);
	if (picture.unsampled_ns > 0)
		put_unsampled(&picture);
	put_notes(&picture, notes);
	fputs("</svg>\n", to);
	free(notes.items);
	free_boxes(boxes);
}
