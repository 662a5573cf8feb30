/* Pairs the functions of two reports by name, since builds move them. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "report.h"

#define SIGMAS 2

struct pairing {
	struct report *report;
	const struct options *options;
	struct table keys;
};

/* The time that one sample stands for; 0 if the times are not sampled. */
static double
period_of(const struct report *report)
{
	return report->samples == 0 ?
	    0 :
	    ((double)report->inside_ns + (double)report->outside_ns) /
		(double)report->samples;
}

static struct change *
change_for(struct pairing *pairing, const struct report *owner, uint32_t index)
{
	const struct function *function = &owner->functions[index];
	struct arena *arena = &pairing->report->memory;
	struct diff *diff = &pairing->report->diff;
	const uint64_t key[] = {hash_text(function->name),
	    function->qualifier == NULL || function->file == NULL ?
		0 :
		hash_text(base_name(function->file)),
	    function->image == PROGRAM_IMAGE ?
		0 :
		hash_text(base_name(owner->images[function->image].name))};
	uint32_t number;

	if (table_add(&pairing->keys, key, &number)) {
		diff->changes =
		    make_room(diff->changes, number, sizeof(*diff->changes));
		diff->changes[diff->count++] = (struct change){
		    .name = arena_printf(arena, "%s", function->name),
		    .image =
			arena_printf(arena, "%s", image_name(owner, index)),
		    .label = arena_printf(
			arena, "%s", label_of(owner, index, arena))};
	}
	return &diff->changes[number];
}

static void
add_side(struct pairing *pairing, const struct report *side, bool is_base)
{
	struct change *total = &pairing->report->diff.total;

	for (size_t i = 0; i < side->whole.count; i++) {
		const struct row *row = &side->whole.rows[i];
		struct change *change =
		    change_for(pairing, side, row->function);

		increase(
		    is_base ? &change->base_calls : &change->calls, row->calls);
		increase(is_base ? &change->base_ns : &change->ns,
		    pairing->options->graph ?
			side->graph.nodes[row->function].total_ns :
			row->self_ns);
	}
	*(is_base ? &total->base_calls : &total->calls) = side->calls;
	*(is_base ? &total->base_ns : &total->ns) = side->inside_ns;
}

/* The number of samples in a function is taken to be a Poisson variable. */
static void
set_error(struct change *change, double base_period, double period)
{
	change->error_ns = SIGMAS *
	    sqrt((double)change->base_ns * base_period +
		(double)change->ns * period);
}

static uint64_t
distance(uint64_t a, uint64_t b)
{
	return a > b ? a - b : b - a;
}

static int
by_name(const void *one, const void *other)
{
	const struct change *a = one, *b = other;

	return strcmp(a->label, b->label);
}

static int
by_calls(const void *one, const void *other)
{
	const struct change *a = one, *b = other;
	const uint64_t in_a = distance(a->base_calls, a->calls);
	const uint64_t in_b = distance(b->base_calls, b->calls);

	return in_a == in_b ? by_name(a, b) : in_a > in_b ? -1 : 1;
}

static int
by_time(const void *one, const void *other)
{
	const struct change *a = one, *b = other;
	const uint64_t in_a = distance(a->base_ns, a->ns);
	const uint64_t in_b = distance(b->base_ns, b->ns);

	return in_a == in_b ? by_calls(a, b) : in_a > in_b ? -1 : 1;
}

static void
explain_diff(const struct report *report, const struct report *base)
{
	const uint64_t runs = report->profile.mon.run[MON_RUNS];
	const uint64_t base_runs = base->profile.mon.run[MON_RUNS];

	if (has_flag(report, MON_TIMED) != has_flag(base, MON_TIMED))
		advise("%s: only one of the two was timed, so elapsed time is "
		       "compared with CPU time",
		    base->profile.path);
	if (has_flag(report, MON_RESTRICTED) != has_flag(base, MON_RESTRICTED))
		advise("%s: only one of the two was restricted to a range",
		    base->profile.path);
	if (runs != base_runs)
		advise("%s: %" PRIu64 " run%s compared with %" PRIu64,
		    base->profile.path, base_runs,
		    base_runs == 1 ? " is" : "s are", runs);
}

void
compare_reports(struct report *report, const struct report *base,
    const struct options *options)
{
	struct pairing pairing = {report, options, {.width = 3}};
	struct diff *diff = &report->diff;

	diff->total.name = diff->total.label = "<total>";
	diff->total.image = "";
	add_side(&pairing, report, false);
	add_side(&pairing, base, true);
	table_free(&pairing.keys);
	set_error(&diff->total, period_of(base), period_of(report));
	for (size_t i = 0; i < diff->count; i++)
		set_error(
		    &diff->changes[i], period_of(base), period_of(report));
	if (diff->count > 0)
		qsort(diff->changes, diff->count, sizeof(*diff->changes),
		    options->order == BY_NAME	   ? by_name :
			options->order == BY_CALLS ? by_calls :
						     by_time);
	explain_diff(report, base);
}
