#include "harness.h"

#include <stdlib.h>
#include <string.h>

#include "advice/advice.h"
#include "dialect.h"
#include "format/support.h"
#include "output/output.h"
#include "stages.h"

enum {
	FIXED_FUNCTIONS = 8,
	LARGEST_TO_ENCODE = 1 << 16
};

void
out_of_memory(void)
{
	abort();
}

void
require(bool holds)
{
	if (!holds)
		abort();
}

struct mon_bytes
copy_of(const uint8_t *data, size_t size)
{
	return (struct mon_bytes){
	    memcpy(allocate(size + 1, 1), data, size), size};
}

static bool
is_small(const struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;

	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].place.address > LARGEST_TO_ENCODE)
			return false;
	return true;
}

static void
write_every_way(
    const struct report *report, struct options *options, struct advice *advice)
{
	static const char *const dialects[] = {"", "bsd", "v7"};
	static FILE *nowhere;

	if (nowhere == NULL)
		nowhere = fopen("/dev/null", "w");
	require(nowhere != NULL);
	/* A histogram for gprof may be as large as the code. */
	for (const struct format *format = formats; format->name != NULL;
	     format++)
		if (format->write != write_gmon || is_small(report))
			format->write(report, options, advice, nowhere);
	options->graph = false;
	options->diff = NULL;
	for (size_t i = 0; i < COUNT_OF(dialects); i++) {
		options->dialect = find_dialect(dialects[i]);
		write_text(report, options, advice, nowhere);
	}
	options->plot = report->profile->mon.classic.buckets < 4096;
	write_text(report, options, advice, nowhere);
}

static void
check_rows(const struct report *report)
{
	uint64_t ns = report->whole.omitted_ns;

	for (size_t i = 0; i < report->whole.count; i++)
		ns = mon_saturating_add(ns, report->whole.rows[i].self_ns);
	require(ns == report->inside_ns);
	for (size_t i = 1; i < report->function_count; i++) {
		const struct function *function = &report->functions[i];

		require(function->end == 0 ||
		    (function[-1].end <= function->address &&
			function->address < function->end));
	}
}

/* A function's callers account for its calls, and at most for its time. */
static void
check_graph(const struct report *report)
{
	const struct graph *graph = &report->graph;

	for (size_t f = 0; f < report->function_count; f++) {
		uint64_t calls = 0, ns = 0;

		for (size_t i = graph->callers.first[f];
		     i < graph->callers.first[f + 1]; i++) {
			increase(&calls,
			    graph->arcs[graph->callers.indexes[i]].calls);
			increase(&ns,
			    graph->arcs[graph->callers.indexes[i]].first_ns);
		}
		require(calls == report->costs[f].calls);
		require(graph->nodes[f].cycle != 0 ||
		    report->functions[f].kind == UNNAMED_CODE ||
		    ns <= graph->nodes[f].total_ns);
	}
}

/*
 * Writing every format takes a hundred times as long as parsing.  So a long run
 * may set REPORT_EVERY, to do it for only one in so many of the good inputs.
 */
static bool
is_report_due(void)
{
	static unsigned long every, seen;

	if (every == 0) {
		const char *setting = getenv("REPORT_EVERY");

		every = setting != NULL ? strtoul(setting, NULL, 10) : 1;
	}
	return every <= 1 || seen++ % every == 0;
}

static void
report_on(const struct profile *profile, struct object *object)
{
	const size_t choice = profile->mon.arc_count + object->symbol_count;
	struct options options = {.dialect = find_dialect(""),
	    .order = (enum order)(choice % 4),
	    .fold_statics = choice % 3 == 0,
	    .show_unused = true,
	    .address_base = 8,
	    .format = find_format("pprof"),
	    .symbols = "listing", /* so that addr2line is not run */
	    .graph = true,
	    .names = RAW_NAMES,
	    .needs = NEEDS_GRAPH | NEEDS_STACKS | NEEDS_LINES | NEEDS_INLINING,
	    .top = choice % 11 == 0 ? 2 : 0,
	    .min_percent = choice % 13 == 0 ? 10 : 0,
	    .hide = {(const char *[]){"g"}, choice % 4 == 1},
	    .diff = choice % 7 == 0 ? "base" : NULL,
	    .threads = choice % 5 < 2};
	struct inputs inputs = {0};
	struct stages stages, base;
	struct report *report = &stages.report;
	struct sum sum = {0};
	struct advice advice = {0};
	struct refusal why;

	for (size_t i = 0; i <= choice % 2; i++)
		require(add_to_sum(&sum, profile, &why));
	finish_sum(&sum, &inputs.profile);
	settle_radix(object, &inputs.profile.mon);
	fits_program(&inputs.profile, object, &why);
	look_for_another_build(&inputs.profile, object, &advice);
	/* No library is sought: the fuzzer's paths are not to be opened. */
	inputs.object_count = inputs.profile.mon.image_count + 1;
	inputs.objects = arena_allocate(
	    &inputs.memory, inputs.object_count, sizeof(*inputs.objects));
	inputs.objects[PROGRAM_IMAGE] = *object;
	bind_imports(&inputs);
	run_comparison(&inputs, &inputs, &options, &stages, &base, &advice);
	explain_report(report, &options, &advice);
	check_rows(report);
	check_graph(report);
	write_every_way(report, &options, &advice);
	free_stages(&base);
	free_stages(&stages);
	inputs.objects[PROGRAM_IMAGE].symbols = NULL; /* the caller's */
	free_inputs(&inputs);
	free_advice(&advice);
}

void
report_on_profile(const struct profile *profile)
{
	static const char *const names[] = {"f", "g", "M.a", "mcount"};
	const struct mon_range *range = &profile->mon.classic.range;
	const uint64_t step = (range->high - range->low) / FIXED_FUNCTIONS;
	struct object object = {.path = "program",
	    .is_binary = true,
	    .layout = profile->layout,
	    .code_high = UINT64_MAX};

	for (size_t i = 0; i < FIXED_FUNCTIONS; i++)
		add_symbol(&object,
		    (struct symbol){.name = names[i % COUNT_OF(names)],
			.address = (range->low + i * step) % UINT64_MAX,
			.size = i % 2 * step / 2,
			.limit = UINT64_MAX,
			.binding = i % 3 == 0 ? GLOBAL : LOCAL});
	if (is_report_due())
		report_on(profile, &object);
	free(object.symbols);
}

void
report_on_object(struct object *object)
{
	const uint64_t low = object->code_low, high = object->code_high;
	uint64_t ticks[] = {3, 0, 7, 1, 65535};
	struct histogram histogram = {
	    low < high ? low : high, high, COUNT_OF(ticks), ticks};
	struct mon_image image = {
	    .path = "", .low = histogram.low, .high = high};
	struct mon_thread thread = {.name = ""};
	struct mon_arc arc = {.callee = {PROGRAM_IMAGE, low + 8}, .calls = 1};
	const struct profile profile = {.origin = FROM_CLASSIC,
	    .path = "mon.out",
	    .layout = layouts,
	    .hz = 60,
	    .histograms = &histogram,
	    .histogram_count = 1,
	    .mon = {.images = &image,
		.threads = &thread,
		.arcs = &arc,
		.image_count = 1,
		.thread_count = 1,
		.arc_count = 1,
		.classic = {.range = {PROGRAM_IMAGE, histogram.low, high},
		    .buckets = COUNT_OF(ticks)}}};

	if (is_report_due())
		report_on(&profile, object);
	free(object->symbols);
}

/* What --sum would write must be read back. */
static void
encode_again(const struct mon_profile *mon)
{
	struct arena arena = {0};
	struct mon_profile again;
	struct mon_bytes file;

	if (mon->classic.slots > LARGEST_TO_ENCODE ||
	    mon->classic.buckets > LARGEST_TO_ENCODE)
		return;
	require(mon_encode(mon, arena_allocator(&arena), &file) == MON_OK);
	require(mon_decode(file, arena_allocator(&arena), &again) == MON_OK);
	require(again.arc_count == mon->arc_count &&
	    again.context_count == mon->context_count);
	arena_free(&arena);
}

void
try_profile(struct mon_bytes file, const struct hints *hints)
{
	struct mon_waits waits = {.date_ns = UINT64_MAX / 4};
	struct profile profile;
	struct refusal why;

	if (parse_profile("mon.out", file, hints,
		hints->adds_waits ? &waits : NULL, &profile, &why)) {
		report_on_profile(&profile);
		if (profile.origin == FROM_NOTES)
			encode_again(&profile.mon);
	}
	arena_free(&profile.memory);
}
