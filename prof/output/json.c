/*
 * The report as JSON.  Scripts depend on its fields: never rename or drop one.
 */
#include <inttypes.h>

#include "output/escape.h"
#include "output/output.h"

/* These write a field that is not its object's first. */
static void
put_text_field(const char *name, const char *text, FILE *to)
{
	fprintf(to, ", \"%s\": ", name);
	put_json_string(text, to);
}

static void
put_seconds_field(const char *name, uint64_t ns, FILE *to)
{
	fprintf(to, ", \"%s\": ", name);
	put_seconds(ns, to);
}

static void
put_address_field(const char *name, const struct function *function, FILE *to)
{
	if (function->end != 0)
		fprintf(
		    to, ", \"%s\": \"0x%" PRIx64 "\"", name, function->address);
}

/* Begins an object of an array, on a line of its own. */
static void
begin_item(size_t index, const char *name, const char *text, FILE *to)
{
	fprintf(to, "%s\n    {\"%s\": ", index == 0 ? "" : ",", name);
	put_json_string(text, to);
}

/* Without --inline, only a comparison may have an inlined function. */
static void
put_mark(const char *name, bool value, const struct options *options, FILE *to)
{
	if (value || needs(options, NEEDS_INLINING))
		fprintf(to, ", \"%s\": %s", name, value ? "true" : "false");
}

static void
put_function(const struct report *report, const struct sheet *sheet,
    size_t index, const struct options *options, FILE *to)
{
	const struct row *row = &sheet->rows[index];
	const struct function *function = &report->functions[row->function];

	begin_item(index, "name", name_for_scripts(function, options), to);
	put_text_field("image", image_name(report->frames, row->function), to);
	fprintf(to, ", \"calls\": %" PRIu64, row->calls);
	put_seconds_field("self_seconds", row->self_ns, to);
	if (report->frames->shows_waits) {
		put_seconds_field("wait_seconds", row->blocked_ns, to);
		put_seconds_field("queue_seconds", row->queued_ns, to);
	}
	if (row->longest_ns > 0)
		put_seconds_field("longest_seconds", row->longest_ns, to);
	if (report->graph.nodes != NULL && sheet == &report->whole)
		put_seconds_field("total_seconds",
		    report->graph.nodes[row->function].total_ns, to);
	if (report->graph.nodes != NULL &&
	    report->graph.nodes[row->function].cycle != 0)
		fprintf(to, ", \"cycle\": %" PRIu32,
		    report->graph.nodes[row->function].cycle);
	fprintf(to, ", \"samples\": %" PRIu64, row->samples);
	put_address_field("address", function, to);
	if (function->file != NULL)
		put_text_field("file", function->file, to);
	if (options->names == SHORT_NAMES)
		put_text_field("short_name", function->name, to);
	put_mark("inlined", function->kind == INLINED_CODE, options, to);
	put_mark("partial_calls", has_partial_count(report, row->function),
	    options, to);
	putc('}', to);
}

static void
put_functions(const struct report *report, const struct sheet *sheet,
    const struct options *options, FILE *to)
{
	fputs("\"functions\": [", to);
	for (size_t i = 0; i < sheet->count; i++)
		put_function(report, sheet, i, options, to);
	fputs("\n  ]", to);
}

static void
put_change(const struct change *change, size_t index, FILE *to)
{
	begin_item(index, "name", change->name, to);
	put_text_field("image", change->image, to);
	put_text_field("label", change->label, to);
	fprintf(to, ", \"base_calls\": %" PRIu64 ", \"calls\": %" PRIu64,
	    change->base_calls, change->calls);
	put_seconds_field("base_seconds", change->base_ns, to);
	put_seconds_field("seconds", change->ns, to);
	fprintf(to, ", \"error_seconds\": %.9f, \"significant\": %s}",
	    change->error_ns / NS_PER_SECOND,
	    is_significant(change) ? "true" : "false");
}

static void
put_diff(const struct diff *diff, FILE *to)
{
	fputs("\"diff\": [", to);
	put_change(&diff->total, 0, to);
	for (size_t i = 0; i < diff->count; i++)
		put_change(&diff->changes[i], i + 1, to);
	fputs("\n  ]", to);
}

/* A part that only the base has is given with no time, and a count of 0. */
static void
put_part(const struct report *report, const struct sheets *sheets, size_t index,
    const struct options *options, FILE *to)
{
	const bool is_gone = index >= sheets->count;
	const struct sheet sheet = is_gone ?
	    (struct sheet){.part = part_of(&sheets->diffs[index])} :
	    sheets->items[index];

	fprintf(to, "%s\n  {\"id\": %" PRIu64 ", \"count\": %" PRIu64,
	    index == 0 ? "" : ",", sheet.part->id,
	    is_gone ? 0 : sheet.part->merged);
	put_text_field("name", sheet.part->name, to);
	put_seconds_field("seconds", sheet.ns, to);
	if (sheet.part->process != NULL)
		fprintf(to, ", \"process\": %" PRIu64, sheet.part->process->id);
	fputs(", ", to);
	put_functions(report, &sheet, options, to);
	if (index < sheets->diff_count) {
		fputs(", ", to);
		put_diff(&sheets->diffs[index].diff, to);
	}
	putc('}', to);
}

static void
put_parts(const struct report *report, const char *name, enum division division,
    const struct options *options, FILE *to)
{
	const struct sheets *sheets = &report->parts[division];

	fprintf(to, ",\n  \"%s\": [", name);
	for (size_t i = 0; i < sheets->count || i < sheets->diff_count; i++)
		put_part(report, sheets, i, options, to);
	fputs("\n  ]", to);
}

static void
put_arc(const struct report *report, const struct arc *arc, size_t index,
    const struct options *options, FILE *to)
{
	const struct function *caller = &report->functions[arc->caller];
	const struct function *callee = &report->functions[arc->callee];

	begin_item(index, "caller", name_for_scripts(caller, options), to);
	put_text_field("callee", name_for_scripts(callee, options), to);
	fprintf(to, ", \"calls\": %" PRIu64, arc->calls);
	put_seconds_field("seconds", arc->first_ns, to);
	put_seconds_field(
	    "recursive_seconds", arc->total_ns - arc->first_ns, to);
	put_text_field(
	    "caller_image", image_name(report->frames, arc->caller), to);
	put_address_field("caller_address", caller, to);
	put_text_field(
	    "callee_image", image_name(report->frames, arc->callee), to);
	put_address_field("callee_address", callee, to);
	put_mark("caller_inlined", caller->kind == INLINED_CODE, options, to);
	put_mark("callee_inlined", callee->kind == INLINED_CODE, options, to);
	if (arc->position != NO_POSITION) {
		put_text_field(
		    "file", file_at(report->frames, arc->position), to);
		fprintf(to, ", \"line\": %" PRIu32,
		    line_at(report->frames, arc->position));
	}
	putc('}', to);
}

static void
put_arcs(const struct report *report, const struct options *options, FILE *to)
{
	const struct graph *graph = &report->graph;
	size_t count = 0;

	fprintf(to, ",\n  \"estimated\": %s,\n  \"arcs\": [",
	    graph->is_estimate ? "true" : "false");
	for (size_t i = 0; i < graph->arc_count; i++) {
		const struct arc *arc = &graph->arcs[graph->callees.indexes[i]];

		if (is_reported_arc(graph, arc))
			put_arc(report, arc, count++, options, to);
	}
	fputs("\n  ]", to);
}

static void
put_lines(const struct report *report, const struct options *options, FILE *to)
{
	const struct lines *lines = &report->lines;

	fputs(",\n  \"lines\": [", to);
	for (size_t i = 0; i < lines->row_count && is_listed(&lines->rows[i]);
	     i++) {
		const struct line_row *row = &lines->rows[i];

		begin_item(
		    i, "file", file_at(report->frames, row->position), to);
		fprintf(to, ", \"line\": %" PRIu32,
		    line_at(report->frames, row->position));
		put_text_field("function",
		    name_for_scripts(
			&report->functions[row->function], options),
		    to);
		put_seconds_field("self_seconds", row->self_ns, to);
		fprintf(to, ", \"samples\": %" PRIu64, row->samples);
		put_text_field(
		    "image", image_name(report->frames, row->function), to);
		put_mark("inlined",
		    report->functions[row->function].kind == INLINED_CODE,
		    options, to);
		putc('}', to);
	}
	fputs("\n  ]", to);
}

static void
put_total(const char *name, uint64_t ns, FILE *to)
{
	fprintf(to, "  \"%s\": ", name);
	put_seconds(ns, to);
	fputs(",\n", to);
}

static void
put_flag(const char *name, bool value, FILE *to)
{
	fprintf(to, "  \"%s\": %s,\n", name, value ? "true" : "false");
}

void
write_json(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	const uint64_t *run = report->profile->mon.run;

	(void)advice;
	fputs("{\n", to);
	put_total("total_seconds", report->total_ns, to);
	/* Omitted time counts as outside, so the parts still add up. */
	put_total("outside_seconds",
	    mon_saturating_add(report->outside_ns, report->whole.omitted_ns),
	    to);
	if (has_patterns(options) || has_limits(options)) {
		put_total("omitted_seconds", report->whole.omitted_ns, to);
		fprintf(to, "  \"omitted_functions\": %zu,\n",
		    report->whole.omitted_rows);
	}
	put_total("unsampled_seconds", report->unsampled_ns, to);
	if (report->frames->shows_waits) {
		put_total("wait_seconds", report->sampled.blocked_ns, to);
		put_total("queue_seconds", report->sampled.queued_ns, to);
		put_total("idle_seconds", report->idle_ns, to);
		fprintf(to, "  \"idle_threads\": %" PRIu64 ",\n",
		    report->idle_threads);
	}
	if (report->profile->origin == FROM_NOTES) {
		put_total("cpu_seconds", run[MON_CPU_NS], to);
		put_total("wall_seconds", run[MON_WALL_NS], to);
	}
	fprintf(to, "  \"samples\": %" PRIu64 ",\n", report->samples);
	fprintf(to, "  \"runs\": %" PRIu64 ",\n", run[MON_RUNS]);
	fprintf(to, "  \"lost_calls\": %" PRIu64 ",\n", run[MON_LOST_CALLS]);
	if (*report->profile->unit != '\0') {
		fputs("  \"unit\": ", to);
		put_json_string(report->profile->unit, to);
		fputs(",\n", to);
	}
	put_flag("complete", has_flag(report, MON_COMPLETE), to);
	put_flag("timed", has_flag(report, MON_TIMED), to);
	fputs("  ", to);
	put_functions(report, &report->whole, options, to);
	if (options->threads)
		put_parts(report, "threads", THREADS, options, to);
	if (options->processes)
		put_parts(report, "processes", PROCESSES, options, to);
	if (options->graph)
		put_arcs(report, options, to);
	if (options->lines)
		put_lines(report, options, to);
	if (options->diff != NULL) {
		fputs(",\n  ", to);
		put_diff(&report->diff, to);
	}
	fputs("\n}\n", to);
}
