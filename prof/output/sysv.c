/* System V's table and summary. */
#include <inttypes.h>
#include <string.h>

#include "dialect.h"
#include "output/text.h"

#define LONGEST_HEADING "Longest ms"

enum {
	USUAL_WIDTH = 8,
	LOOK_AHEAD = 8,	    /* rows ahead to prefetch a name */
	FINEST_MS = 4,	    /* decimals of msec/call */
	SUMMARY_SLOTS = 250 /* more, and System V gave the summary unasked */
};

struct columns {
	int address, seconds, calls;
	int ms;		 /* up to and with the point */
	int ms_decimals; /* the most in any row */
	int longest;	 /* 0 if there is no such column */
	int decimals;
	bool is_historical, has_waits;
	bool is_time; /* a gmon.out may count cycles, or anything else */
};

/* As on Solaris, a historical dialect gives mcount the total of all calls. */
static uint64_t
calls_shown(const struct report *report, const struct row *row,
    const struct options *options)
{
	const struct function *function = &report->functions[row->function];
	uint64_t calls = 0;

	if (row->calls > 0 || function->kind != NAMED_CODE ||
	    !is_historical(options->dialect) ||
	    strcmp(function->name, "mcount") != 0)
		return row->calls;
	for (size_t i = 0; i < report->whole.count; i++)
		calls += report->whole.rows[i].calls;
	return calls;
}

/*
 * The decimals of msec/call.  System V shows one for each digit of the count
 * after the first, up to four.  If that would print a nonzero time as zero, add
 * enough for two significant digits.
 */
static int
ms_decimals(const struct columns *columns, uint64_t ns, uint64_t calls)
{
	double scaled = ms_per_call(ns, calls);
	int decimals = 0;

	for (; decimals < FINEST_MS &&
	     (calls >= 10 || columns->decimals > USUAL_DECIMALS);
	     calls /= 10) {
		decimals++;
		scaled *= 10;
	}
	if (scaled == 0 || scaled >= 0.5 || columns->is_historical)
		return decimals;
	for (; scaled < 9.5 && decimals < MOST_DECIMALS; decimals++)
		scaled *= 10;
	return decimals;
}

static struct columns
size_columns(const struct report *report, const struct sheet *sheet,
    const struct options *options)
{
	struct columns columns = {.address = USUAL_WIDTH,
	    .ms_decimals = FINEST_MS,
	    .is_time = *report->profile->unit == '\0' ||
		is_historical(options->dialect),
	    .is_historical = is_historical(options->dialect),
	    .has_waits =
		report->frames->shows_waits && !is_historical(options->dialect),
	    .decimals = decimals_for(report, options)};
	uint64_t calls = 0, address = 0, longest = 0;
	double ms = 0;

	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];
		const uint64_t shown = calls_shown(report, row, options);

		if (row->self_ns > 0 &&
		    ms_decimals(&columns, row->self_ns, shown) >
			columns.ms_decimals)
			columns.ms_decimals =
			    ms_decimals(&columns, row->self_ns, shown);
		keep_larger(&calls, shown);
		keep_larger(&longest, row->longest_ns);
		if (ms_per_call(row->self_ns, shown) > ms)
			ms = ms_per_call(row->self_ns, shown);
		if (report->functions[row->function].address > address)
			address = report->functions[row->function].address;
	}
	columns.seconds =
	    width_for(seconds_of(sheet->ns), columns.decimals, USUAL_WIDTH);
	columns.calls = width_for((double)calls, 0, USUAL_WIDTH);
	columns.ms = width_for(needs(options, NEEDS_INLINING) ? 10 * ms : ms, 0,
			 USUAL_WIDTH - 1) +
	    1;
	if (has_flag(report, MON_HAS_LONGEST) && !columns.is_historical)
		columns.longest = width_for(ms_per_call(longest, 1), FINEST_MS,
		    sizeof(LONGEST_HEADING));
	if (is_historical(options->dialect)) {
		if (report->profile->layout->word_size == 2)
			columns.address = 6;
	} else {
		int digits = snprintf(NULL, 0,
		    options->address_base == 8 ? "%" PRIo64 : "%" PRIx64,
		    address);

		if (digits > columns.address)
			columns.address = digits;
	}
	return columns;
}

static void
put_heading(
    const struct columns *columns, const struct options *options, FILE *to)
{
	if (options->address_base != 0)
		fprintf(to, "%*s ", columns->address,
		    columns->address < USUAL_WIDTH ? "Addr." : "Address");
	fprintf(to, " %%Time%*s%*s", columns->seconds,
	    columns->is_time ? "Seconds" : "Units", columns->seconds,
	    columns->is_time ? "Cumsecs" : "Cumul.");
	if (columns->has_waits)
		fprintf(to, "%*s%*s", columns->seconds, "Blocked",
		    columns->seconds, "Queued");
	fprintf(to, "%*s%*s  ", columns->calls, "#Calls",
	    columns->ms + columns->ms_decimals,
	    columns->is_time ? "msec/call" : "per 1000");
	if (columns->longest > 0)
		fprintf(to, "%*s  ", columns->longest - 1, LONGEST_HEADING);
	fputs("Name", to);
}

static void
add_calls(struct line *line, const struct columns *columns, uint64_t ns,
    uint64_t calls, bool is_partial)
{
	const int decimals = ms_decimals(columns, ns, calls);

	if (calls == 0) {
		add_spaces(line,
		    columns->calls + columns->ms + columns->ms_decimals + 2);
		return;
	}
	add_count(line, calls, columns->calls);
	line->text[line->length++] = is_partial ? PARTIAL_MARK : ' ';
	add_fixed(line, ms_per_call(ns, calls),
	    columns->ms - 1 + (decimals == 0 ? -1 : decimals), decimals);
	if (decimals == 0)
		line->text[line->length++] = '.';
	add_spaces(line, columns->ms_decimals - decimals + 2);
}

static void
add_wait(struct line *line, const struct columns *columns, uint64_t ns)
{
	if (columns->has_waits && ns == 0)
		add_spaces(line, columns->seconds);
	else if (columns->has_waits)
		add_fixed(
		    line, seconds_of(ns), columns->seconds, columns->decimals);
}

static void
add_longest(struct line *line, const struct columns *columns, uint64_t ns)
{
	if (columns->longest == 0)
		return;
	if (ns > 0)
		add_fixed(
		    line, ms_per_call(ns, 1), columns->longest - 1, FINEST_MS);
	add_spaces(line, ns > 0 ? 2 : columns->longest + 1);
}

void
put_sysv_table(const struct report *report, const struct sheet *sheet,
    const struct options *options, FILE *to)
{
	const struct columns columns = size_columns(report, sheet, options);
	struct line line = {.length = 0};
	double so_far = 0;

	if (!options->no_heading) {
		put_heading(&columns, options, to);
		end_heading(report, sheet, options, to);
	}
	for (size_t i = 0; i < sheet->count; i++) {
		const struct row *row = &sheet->rows[i];

		if (options->address_base != 0)
			fprintf(to,
			    options->address_base == 8 ? "%*" PRIo64 " " :
							 "%*" PRIx64 " ",
			    columns.address,
			    report->functions[row->function].address);
		if (i + LOOK_AHEAD < sheet->count)
			__builtin_prefetch(
			    report->functions[row[LOOK_AHEAD].function].name);
		so_far += (double)row->self_ns;
		add_fixed(&line, percent_of(row->self_ns, sheet->ns), 6, 1);
		add_fixed(&line, seconds_of(row->self_ns), columns.seconds,
		    columns.decimals);
		add_fixed(&line, so_far / NS_PER_SECOND, columns.seconds,
		    columns.decimals);
		add_wait(&line, &columns, row->blocked_ns);
		add_wait(&line, &columns, row->queued_ns);
		add_calls(&line, &columns, row->self_ns,
		    calls_shown(report, row, options),
		    has_partial_count(report, row->function));
		add_longest(&line, &columns, row->longest_ns);
		put_line(&line, to);
		put_label(report->frames, row->function, to);
		putc('\n', to);
	}
}

void
put_sysv_summary(const struct report *report, const struct options *options)
{
	const struct profile *profile = report->profile;
	const struct mon_classic *classic = &profile->mon.classic;
	const double size = (double)(classic->range.high - classic->range.low);
	const struct object *program = report->images[PROGRAM_IMAGE].object;
	size_t qualified = 0, unused = 0;

	if (!options->summary &&
	    !(options->dialect->keeps_to_range &&
		profile->origin == FROM_CLASSIC &&
		profile->slots_used > SUMMARY_SLOTS))
		return;
	for (uint32_t i = 0; i < report->function_count; i++) {
		const struct function *function = &report->functions[i];

		if (function->owner != i || function->is_stub ||
		    function->image != classic->range.image ||
		    function->end <= classic->range.low ||
		    function->address >= classic->range.high)
			continue;
		qualified++;
		unused += report->costs[i].calls == 0 &&
		    report->costs[i].self_ns == 0;
	}
	fprintf(stderr, "%5" PRIu64 "/%" PRIu64 " call counts used\n",
	    profile->slots_used, profile->slots);
	fprintf(stderr, "%5zu/%zu symbols qualified", qualified,
	    program != NULL ? program->names_seen : 0);
	if (unused > 0 && !options->show_unused)
		fprintf(
		    stderr, ", %zu had zero time and zero call-counts", unused);
	fprintf(stderr, "\n%#" PRIx64 " scale factor\n",
	    size > 0 ? (uint64_t)(65536 * (double)classic->buckets / size) : 0);
}
