/*
 * The report as one CSV table (RFC 4180).  Scripts depend on its columns: add
 * new ones only at the end, and never rename or remove one.
 */
#include <inttypes.h>

#include "output/escape.h"
#include "output/output.h"

/* These write a field that is not its row's first. */
static void
put_text_field(const char *text, FILE *to)
{
	putc(',', to);
	put_csv_string(text, to);
}

static void
put_seconds_field(uint64_t ns, FILE *to)
{
	putc(',', to);
	put_seconds(ns, to);
}

static void
put_flag_field(bool value, FILE *to)
{
	fputs(value ? ",true" : ",false", to);
}

/* A thread, a process, or a thread and then its process. */
static void
put_part_fields(const struct part *part, FILE *to)
{
	for (; part != NULL; part = part->process) {
		fprintf(to, ",%" PRIu64, part->id);
		put_text_field(part->name, to);
	}
}

static void
put_part_headings(const struct options *options, FILE *to)
{
	fputs(options->threads ? ",thread,thread_name" : "", to);
	fputs(options->processes ? ",process,process_name" : "", to);
}

/* The finest that was asked for.  It is empty if none was. */
static const struct sheets *
parts_of(const struct report *report, const struct options *options)
{
	return &report->parts[options->threads ? THREADS : PROCESSES];
}

static void
put_sheet(const struct report *report, const struct sheet *sheet,
    bool has_totals, bool has_marks, FILE *to)
{
	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];
		const struct function *function =
		    &report->functions[row->function];

		put_csv_string(function->name, to);
		put_text_field(image_name(report->frames, row->function), to);
		fprintf(to, ",%" PRIu64, row->calls);
		put_seconds_field(row->self_ns, to);
		fprintf(to, ",%" PRIu64, row->samples);
		put_text_field(
		    function->file == NULL ? "" : function->file, to);
		if (has_totals)
			put_seconds_field(
			    report->graph.nodes[row->function].total_ns, to);
		put_part_fields(sheet->part, to);
		if (has_marks) {
			put_flag_field(function->kind == INLINED_CODE, to);
			put_flag_field(
			    has_partial_count(report, row->function), to);
		}
		if (report->frames->shows_waits) {
			put_seconds_field(row->blocked_ns, to);
			put_seconds_field(row->queued_ns, to);
		}
		if (row->longest_ns > 0)
			put_seconds_field(row->longest_ns, to);
		else if (has_flag(report, MON_HAS_LONGEST))
			putc(',', to);
		putc('\n', to);
	}
}

static void
put_functions(
    const struct report *report, const struct options *options, FILE *to)
{
	const struct sheets *parts = parts_of(report, options);
	const bool has_totals = options->graph && !has_parts(options);
	const bool has_marks = needs(options, NEEDS_INLINING);

	if (!options->no_heading) {
		fprintf(to, "name,image,calls,self_seconds,samples,file%s",
		    has_totals ? ",total_seconds" : "");
		put_part_headings(options, to);
		fprintf(to, "%s%s%s\n",
		    has_marks ? ",inlined,partial_calls" : "",
		    report->frames->shows_waits ?
			",wait_seconds,queue_seconds" :
			"",
		    has_flag(report, MON_HAS_LONGEST) ? ",longest_seconds" :
							"");
	}
	if (!has_parts(options))
		put_sheet(report, &report->whole, has_totals, has_marks, to);
	for (size_t i = 0; i < parts->count; i++)
		put_sheet(report, &parts->items[i], false, has_marks, to);
}

static void
put_lines(const struct report *report, const struct options *options, FILE *to)
{
	const struct lines *lines = &report->lines;

	if (!options->no_heading)
		fprintf(to, "file,line,function,self_seconds,samples,image%s\n",
		    needs(options, NEEDS_INLINING) ? ",inlined" : "");
	for (size_t i = 0; i < lines->row_count && is_listed(&lines->rows[i]);
	     i++) {
		const struct line_row *row = &lines->rows[i];

		put_csv_string(file_at(report->frames, row->position), to);
		fprintf(
		    to, ",%" PRIu32, line_at(report->frames, row->position));
		put_text_field(report->functions[row->function].name, to);
		put_seconds_field(row->self_ns, to);
		fprintf(to, ",%" PRIu64, row->samples);
		put_text_field(image_name(report->frames, row->function), to);
		if (needs(options, NEEDS_INLINING))
			put_flag_field(report->functions[row->function].kind ==
				INLINED_CODE,
			    to);
		putc('\n', to);
	}
}

static void
put_change(const struct change *change, const struct part *part, FILE *to)
{
	put_csv_string(change->name, to);
	put_text_field(change->image, to);
	put_text_field(change->label, to);
	fprintf(to, ",%" PRIu64 ",%" PRIu64, change->base_calls, change->calls);
	put_seconds_field(change->base_ns, to);
	put_seconds_field(change->ns, to);
	fprintf(to, ",%.9f", change->error_ns / NS_PER_SECOND);
	put_flag_field(is_significant(change), to);
	put_part_fields(part, to);
	putc('\n', to);
}

static void
put_changes(const struct diff *diff, const struct part *part, FILE *to)
{
	put_change(&diff->total, part, to);
	for (size_t i = 0; i < diff->count; i++)
		put_change(&diff->changes[i], part, to);
}

static void
put_diff(const struct report *report, const struct options *options, FILE *to)
{
	const struct sheets *parts = parts_of(report, options);

	if (!options->no_heading) {
		fputs("name,image,label,base_calls,calls,base_seconds,seconds,"
		      "error_seconds,significant",
		    to);
		put_part_headings(options, to);
		putc('\n', to);
	}
	if (!has_parts(options))
		put_changes(&report->diff, NULL, to);
	for (size_t i = 0; i < parts->diff_count; i++)
		put_changes(
		    &parts->diffs[i].diff, part_of(&parts->diffs[i]), to);
}

void
write_csv(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	(void)advice;
	if (options->diff != NULL)
		put_diff(report, options, to);
	else if (options->lines)
		put_lines(report, options, to);
	else
		put_functions(report, options, to);
}
