/* The report as one JSON object.  Its field names are released for ever. */
#include <inttypes.h>

#include "format/support.h"
#include "output/output.h"

/* The length of the UTF-8 character that text begins with; 0 if invalid. */
static size_t
character_length(const unsigned char *text)
{
	const size_t length = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
	const unsigned low = *text == 0xe0 ? 0xa0 : *text == 0xf0 ? 0x90 : 0x80;
	const unsigned high = *text == 0xed ? 0x9f :
	    *text == 0xf4		    ? 0x8f :
					      0xbf;

	if (*text < 0x80)
		return 1;
	if (*text < 0xc2 || *text > 0xf4 || text[1] < low || text[1] > high)
		return 0;
	for (size_t i = 2; i < length; i++)
		if ((text[i] & 0xc0) != 0x80)
			return 0;
	return length;
}

static void
put_string(const char *string, FILE *to)
{
	const unsigned char *text = (const unsigned char *)string;

	putc('"', to);
	while (*text != '\0') {
		size_t plain = 0, length;

		while (text[plain] >= ' ' && text[plain] != '"' &&
		    text[plain] != '\\' &&
		    (length = character_length(text + plain)) > 0)
			plain += length;
		fwrite(text, 1, plain, to);
		text += plain;
		if (*text == '"' || *text == '\\')
			fprintf(to, "\\%c", *text++);
		else if (*text != '\0')
			fprintf(to, "\\u%04x", *text++);
	}
	putc('"', to);
}

/* These write a field that is not its object's first. */
static void
put_text_field(const char *name, const char *text, FILE *to)
{
	fprintf(to, ", \"%s\": ", name);
	put_string(text, to);
}

static void
put_seconds(uint64_t ns, FILE *to)
{
	fprintf(to, "%" PRIu64 ".%09" PRIu64, ns / 1000000000, ns % 1000000000);
}

static void
put_seconds_field(const char *name, uint64_t ns, FILE *to)
{
	fprintf(to, ", \"%s\": ", name);
	put_seconds(ns, to);
}

static void
put_function(const struct report *report, const struct row *row, FILE *to)
{
	const struct function *function = &report->functions[row->function];

	fputs("{\"name\": ", to);
	put_string(function->name, to);
	put_text_field("image",
	    function->kind == HOOK_CODE ? "libmon" :
					  report->images[function->image].name,
	    to);
	fprintf(to, ", \"calls\": %" PRIu64, row->calls);
	put_seconds_field("self_seconds", row->self_ns, to);
	fprintf(to, ", \"samples\": %" PRIu64, row->samples);
	if (function->end != 0)
		fprintf(
		    to, ", \"address\": \"0x%" PRIx64 "\"", function->address);
	if (function->file != NULL)
		put_text_field("file", function->file, to);
	putc('}', to);
}

static void
put_functions(const struct report *report, const struct sheet *sheet, FILE *to)
{
	fputs("\"functions\": [", to);
	for (size_t i = 0; i < sheet->count; i++) {
		fputs(i == 0 ? "\n    " : ",\n    ", to);
		put_function(report, &sheet->rows[i], to);
	}
	fputs("\n  ]", to);
}

static void
put_threads(const struct report *report, FILE *to)
{
	fputs(",\n  \"threads\": [", to);
	for (size_t i = 0; i < report->thread_count; i++) {
		const struct sheet *sheet = &report->threads[i];

		fprintf(to, "%s\n  {\"id\": %" PRIu64 ", \"count\": %" PRIu64,
		    i == 0 ? "" : ",", sheet->thread->id,
		    sheet->thread->merged);
		put_text_field("name", sheet->thread->name, to);
		put_seconds_field("seconds", sheet->ns, to);
		fputs(", ", to);
		put_functions(report, sheet, to);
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

bool
write_json(const struct report *report, const struct options *options, FILE *to)
{
	const uint64_t *run = report->profile.mon.run;

	fputs("{\n", to);
	put_total("total_seconds", report->total_ns, to);
	/* What --only hides is outside, so that the parts still add up. */
	put_total("outside_seconds",
	    mon_saturating_add(report->outside_ns, report->whole.omitted_ns),
	    to);
	put_total("unsampled_seconds", report->unsampled_ns, to);
	if (report->profile.origin == FROM_NOTES) {
		put_total("cpu_seconds", run[MON_CPU_NS], to);
		put_total("wall_seconds", run[MON_WALL_NS], to);
	}
	fprintf(to, "  \"samples\": %" PRIu64 ",\n", report->samples);
	fprintf(to, "  \"runs\": %" PRIu64 ",\n", run[MON_RUNS]);
	fprintf(to, "  \"lost_calls\": %" PRIu64 ",\n", run[MON_LOST_CALLS]);
	put_flag("complete", has_flag(report, MON_COMPLETE), to);
	put_flag("timed", has_flag(report, MON_TIMED), to);
	fputs("  ", to);
	put_functions(report, &report->whole, to);
	if (options->threads)
		put_threads(report, to);
	fputs("\n}\n", to);
	return true;
}
