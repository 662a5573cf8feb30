/* Adds profiles up as they are read, so that only the total stays in memory. */
#include <stdlib.h>
#include <string.h>

#include "format/support.h"
#include "input/gaps.h"
#include "input/input.h"

/* The sum's numbers for a part's images and threads. */
struct renumbering {
	uint32_t *images, *threads;
};

/* When the processes of a job were recording. */
struct job_span {
	uint64_t start, end;
	uint64_t sum_ns; /* of their wall times */
};

static bool
same_histograms(const struct profile *one, const struct profile *other)
{
	if (one->histogram_count != other->histogram_count)
		return false;
	for (size_t i = 0; i < one->histogram_count; i++) {
		const struct histogram *a = &one->histograms[i];
		const struct histogram *b = &other->histograms[i];

		if (a->low != b->low || a->high != b->high ||
		    a->count != b->count)
			return false;
	}
	return one->hz == other->hz && strcmp(one->unit, other->unit) == 0;
}

static bool
same_ranges(const struct mon_profile *total, const struct mon_profile *part,
    const uint32_t *images)
{
	if (((total->run[MON_FLAGS] ^ part->run[MON_FLAGS]) & MON_RESTRICTED) !=
		0 ||
	    total->range_count != part->range_count)
		return false;
	for (size_t i = 0; i < part->range_count; i++) {
		const struct mon_range *a = &total->ranges[i];
		const struct mon_range *b = &part->ranges[i];

		if (a->image != images[b->image] || a->low != b->low ||
		    a->high != b->high)
			return false;
	}
	return true;
}

/* NULL if the part can be added. */
static const char *
why_not_addable(
    const struct sum *sum, const struct profile *part, const uint32_t *images)
{
	const struct profile *total = &sum->profile;

	if (total->origin != part->origin)
		return "they are different kinds of profile";
	if ((!sum->takes_any_program || part->origin != FROM_NOTES) &&
	    (total->layout != part->layout ||
		!is_same_build(total->mon.images, part->mon.images)))
		return "they come from different programs or builds";
	if (((total->mon.run[MON_FLAGS] ^ part->mon.run[MON_FLAGS]) &
		MON_TIMED) != 0)
		return "one is timed and the other sampled";
	if (((total->mon.run[MON_FLAGS] ^ part->mon.run[MON_FLAGS]) &
		MON_WATCHED) != 0)
		return "only one was made with --wall";
	if (!same_ranges(&total->mon, &part->mon, images))
		return "they cover different ranges";
	if (!same_histograms(total, part))
		return "their histograms differ in range, size or rate";
	return NULL;
}

static uint64_t
join_halves(uint32_t high, uint32_t low)
{
	return (uint64_t)high << 32 | low;
}

static void
merge_arc(struct sum *sum, struct mon_arc arc)
{
	struct mon_profile *total = &sum->profile.mon;
	uint32_t index;

	if (table_add(&sum->arcs,
		(uint64_t[]){arc.callee.address, arc.site.address,
		    join_halves(arc.callee.image, arc.site.image),
		    join_halves(arc.target.image, arc.thread), arc.target.low},
		&index)) {
		total->arcs =
		    make_room(total->arcs, total->arc_count++, sizeof(arc));
		total->arcs[index] = arc;
	} else {
		total->arcs[index].calls =
		    mon_saturating_add(total->arcs[index].calls, arc.calls);
	}
}

/* One profile alone is the usual case, and its arcs need no merging. */
static void
add_arcs(
    struct sum *sum, const struct mon_profile *part, struct renumbering numbers)
{
	struct mon_profile *total = &sum->profile.mon;

	if (sum->parts == 2) {
		struct mon_arc *first = total->arcs;
		const size_t count = total->arc_count;

		total->arcs = NULL;
		total->arc_count = 0;
		for (size_t i = 0; i < count; i++)
			merge_arc(sum, first[i]);
		free(first);
	}
	for (size_t i = 0; i < part->arc_count; i++) {
		struct mon_arc arc = part->arcs[i];

		arc.thread = numbers.threads[arc.thread];
		arc.site.image = numbers.images[arc.site.image];
		arc.callee.image = numbers.images[arc.callee.image];
		arc.target.image = numbers.images[arc.target.image];
		if (sum->parts > 1) {
			merge_arc(sum, arc);
			continue;
		}
		total->arcs =
		    make_room(total->arcs, total->arc_count, sizeof(arc));
		total->arcs[total->arc_count++] = arc;
	}
}

/* The context's parent is already one of the sum's.  Returns index + 1. */
static uint32_t
add_context(
    struct sum *sum, struct mon_context context, struct renumbering numbers)
{
	struct mon_profile *total = &sum->profile.mon;
	uint32_t index;

	context.thread = numbers.threads[context.thread];
	context.place.image = numbers.images[context.place.image];
	context.site.image = numbers.images[context.site.image];
	if (table_add(&sum->contexts,
		(uint64_t[]){context.place.address, context.site.address,
		    join_halves(context.place.image, context.site.image),
		    join_halves(context.parent, context.thread),
		    join_halves(context.kind, context.elided)},
		&index)) {
		total->contexts = make_room(
		    total->contexts, total->context_count++, sizeof(context));
		total->contexts[index] = context;
	} else {
		struct mon_context *known = &total->contexts[index];

		known->count = mon_saturating_add(known->count, context.count);
		known->self_ns =
		    mon_saturating_add(known->self_ns, context.self_ns);
		known->blocked_ns =
		    mon_saturating_add(known->blocked_ns, context.blocked_ns);
		known->queued_ns =
		    mon_saturating_add(known->queued_ns, context.queued_ns);
		if (context.longest_ns > known->longest_ns)
			known->longest_ns = context.longest_ns;
	}
	return index + 1;
}

static void
add_counts(
    struct sum *sum, const struct profile *part, struct renumbering numbers)
{
	const struct mon_profile *mon = &part->mon;
	uint32_t *parents = allocate(mon->context_count + 1, sizeof(*parents));

	add_arcs(sum, mon, numbers);
	for (size_t i = 0; i < mon->context_count; i++) {
		struct mon_context context = mon->contexts[i];

		context.parent = parents[context.parent];
		parents[i + 1] = add_context(sum, context, numbers);
	}
	free(parents);
	for (size_t i = 0; i < part->histogram_count; i++)
		for (size_t j = 0; j < part->histograms[i].count; j++)
			sum->profile.histograms[i].ticks[j] +=
			    part->histograms[i].ticks[j];
}

static void
add_facts(uint64_t *total, const uint64_t *part)
{
	const uint64_t complete =
	    total[MON_FLAGS] & part[MON_FLAGS] & MON_COMPLETE;
	const bool is_ended = !complete && has_ended(total) && has_ended(part);

	total[MON_FLAGS] |= part[MON_FLAGS];
	total[MON_FLAGS] &= ~(uint64_t)(MON_COMPLETE | MON_ENDED);
	total[MON_FLAGS] |= is_ended ? MON_ENDED : complete;
	total[MON_PID] = total[MON_PARENT_PID] = 0;
	if (part[MON_STARTED] < total[MON_STARTED])
		total[MON_STARTED] = part[MON_STARTED];
	if (part[MON_ASKED_HZ] > total[MON_ASKED_HZ])
		total[MON_ASKED_HZ] = part[MON_ASKED_HZ];
	for (size_t fact = MON_CPU_NS; fact < MON_FACTS; fact++)
		if (fact != MON_JOB && fact != MON_WALL_NS)
			total[fact] =
			    mon_saturating_add(total[fact], part[fact]);
	total[MON_SPAN_NS] = 0;
	if (total[MON_JOB] != part[MON_JOB])
		total[MON_JOB] = 0;
}

static uint64_t
wall_time_of(const struct job_span *span)
{
	const uint64_t length = span->end - span->start;

	return length < span->sum_ns ? length : span->sum_ns;
}

/* The wall times of runs add up, but the processes of one job overlap. */
static void
add_wall_time(struct sum *sum, const uint64_t *part)
{
	const uint64_t start = part[MON_STARTED];
	const uint64_t end = mon_saturating_add(start,
	    part[MON_SPAN_NS] > part[MON_WALL_NS] ? part[MON_SPAN_NS] :
						    part[MON_WALL_NS]);
	uint64_t *total = &sum->profile.mon.run[MON_WALL_NS];
	uint64_t added = part[MON_WALL_NS];
	uint32_t number;

	if (part[MON_JOB] != 0) {
		struct job_span *span;

		if (table_add(&sum->jobs, &part[MON_JOB], &number)) {
			sum->job_spans =
			    make_room(sum->job_spans, number, sizeof(*span));
			sum->job_spans[number] =
			    (struct job_span){start, end, 0};
		}
		span = &sum->job_spans[number];
		added = wall_time_of(span);
		span->start = start < span->start ? start : span->start;
		span->end = end > span->end ? end : span->end;
		span->sum_ns =
		    mon_saturating_add(span->sum_ns, part[MON_WALL_NS]);
		added = wall_time_of(span) - added;
	}
	*total = sum->parts == 1 ? added : mon_saturating_add(*total, added);
}

/* The sum takes its kind, layout and ranges from its first part. */
static void
take_shape(
    struct profile *total, const struct profile *part, const uint32_t *images)
{
	struct mon_profile *mon = &total->mon;

	total->origin = part->origin;
	total->path = arena_printf(&total->memory, "%s", part->path);
	total->layout = part->layout;
	total->hz = part->hz;
	memcpy(total->unit, part->unit, sizeof(total->unit));
	memcpy(mon->run, part->mon.run, sizeof(mon->run));
	mon->classic = part->mon.classic;
	mon->classic.range.image = images[mon->classic.range.image];
	mon->range_count = part->mon.range_count;
	mon->ranges = arena_allocate(
	    &total->memory, mon->range_count, sizeof(*mon->ranges));
	for (size_t i = 0; i < mon->range_count; i++) {
		mon->ranges[i] = part->mon.ranges[i];
		mon->ranges[i].image = images[mon->ranges[i].image];
	}
	total->histogram_count = part->histogram_count;
	total->histograms = arena_allocate(
	    &total->memory, part->histogram_count, sizeof(*total->histograms));
	for (size_t i = 0; i < part->histogram_count; i++) {
		total->histograms[i] = part->histograms[i];
		total->histograms[i].ticks = arena_allocate(&total->memory,
		    part->histograms[i].count, sizeof(uint64_t));
	}
}

bool
add_to_sum(struct sum *sum, const struct profile *part, struct refusal *why)
{
	struct profile *total = &sum->profile;
	struct renumbering numbers = {
	    allocate(part->mon.image_count + 1, sizeof(uint32_t)),
	    allocate(part->mon.thread_count, sizeof(uint32_t))};
	const char *why_not = NULL;

	sum->jobs.width = 1;
	sum->arcs.width = 5;
	sum->contexts.width = 5;
	add_images(sum, &part->mon, numbers.images);
	if (sum->parts == 0)
		take_shape(total, part, numbers.images);
	else if ((why_not = why_not_addable(sum, part, numbers.images)) == NULL)
		add_facts(total->mon.run, part->mon.run);
	if (why_not == NULL) {
		sum->parts++;
		add_wall_time(sum, part->mon.run);
		total->is_overrun |= part->is_overrun;
		add_threads(sum, &part->mon, numbers.threads);
		add_counts(sum, part, numbers);
		if (part->slots > total->slots)
			total->slots = part->slots;
		if (part->slots_used > total->slots_used)
			total->slots_used = part->slots_used;
	}
	free(numbers.images);
	free(numbers.threads);
	return why_not == NULL ||
	    refuse(why, "%s: cannot be added to %s: %s; report on each alone",
		part->path, total->path, why_not);
}

void
finish_sum(struct sum *sum, struct profile *profile)
{
	table_free(&sum->images);
	table_free(&sum->files);
	table_free(&sum->blocks);
	free(sum->file_images);
	table_free(&sum->processes);
	table_free(&sum->programs);
	free(sum->program_runs);
	table_free(&sum->jobs);
	free(sum->job_spans);
	table_free(&sum->threads);
	table_free(&sum->arcs);
	table_free(&sum->contexts);
	*profile = sum->profile;
}

void
free_total(struct profile *total)
{
	for (size_t i = 0; i < total->mon.image_count; i++)
		free(total->mon.images[i].names.data);
	free(total->mon.images);
	free(total->mon.processes);
	free(total->mon.threads);
	free(total->mon.arcs);
	free(total->mon.contexts);
	arena_free(&total->memory);
}
