/* Brings raw counters to the form that struct mon_profile promises. */
#include <string.h>

#include "format/support.h"

static bool
same_place(struct mon_place a, struct mon_place b)
{
	return a.image == b.image && a.address == b.address;
}

enum {
	ARC_KEYS = 3
};

/* The keys, from the least significant. */
static uint64_t
arc_key(const struct mon_arc *arc, int rank)
{
	if (rank == 0)
		return arc->site.address;
	if (rank == 1)
		return arc->callee.address;
	return (uint64_t)arc->thread << 32 | arc->callee.image;
}

/* An arc has a cell in each table that its thread has outgrown. */
static bool
merge_arcs(struct mon_profile *profile, struct mon_allocator *memory)
{
	const size_t count = profile->arc_count;
	struct mon_pair *order = mon_take_array(memory, count, sizeof(*order));
	struct mon_pair *spare = mon_take_array(memory, count, sizeof(*spare));
	struct mon_arc *merged = mon_take_array(memory, count, sizeof(*merged));
	struct mon_arc *last = NULL;

	if (order == NULL || spare == NULL || merged == NULL)
		return false;
	for (size_t i = 0; i < count; i++)
		order[i].value = i;
	for (int rank = 0; rank < ARC_KEYS; rank++) {
		for (size_t i = 0; i < count; i++)
			order[i].key =
			    arc_key(&profile->arcs[order[i].value], rank);
		mon_sort(order, spare, count);
	}
	profile->arc_count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct mon_arc *arc = &profile->arcs[order[i].value];

		if (last != NULL && last->thread == arc->thread &&
		    same_place(last->callee, arc->callee) &&
		    same_place(last->site, arc->site)) {
			last->calls =
			    mon_saturating_add(last->calls, arc->calls);
		} else {
			last = &merged[profile->arc_count++];
			*last = *arc;
		}
	}
	profile->arcs = merged;
	return true;
}

/*
 * The samples' weights can add up to more than the process's CPU time, as when
 * one covers time from before a start.  They are then scaled down.  If they add
 * up to less, the rest is unsampled.
 */
static void
settle_samples(struct mon_profile *profile)
{
	const uint64_t cpu_ns = profile->run[MON_CPU_NS];
	uint64_t sampled = 0, kept = 0;

	for (size_t i = 0; i < profile->context_count; i++)
		sampled =
		    mon_saturating_add(sampled, profile->contexts[i].self_ns);
	for (size_t i = 0; i < profile->context_count; i++) {
		uint64_t *ns = &profile->contexts[i].self_ns;

		if (sampled > cpu_ns)
			*ns = mon_scale(*ns, cpu_ns, sampled);
		kept = mon_saturating_add(kept, *ns);
	}
	profile->run[MON_EXCESS_NS] = sampled - kept;
	profile->run[MON_UNSAMPLED_NS] = kept < cpu_ns ? cpu_ns - kept : 0;
}

/*
 * The hooks' cost is an average, so subtracting it can leave a context below
 * zero.  That is set to zero, and the difference taken from the hooks' own row.
 */
static bool
settle_ticks(struct mon_profile *profile, uint64_t clock_ticks,
    uint64_t clock_ns, struct mon_allocator *memory)
{
	uint64_t *owed =
	    mon_take_array(memory, profile->thread_count, sizeof(*owed));

	if (owed == NULL)
		return false;
	for (size_t i = 0; i < profile->context_count; i++) {
		struct mon_context *context = &profile->contexts[i];

		if (context->self_ns > INT64_MAX) {
			owed[context->thread] -= context->self_ns;
			context->self_ns = 0;
		}
	}
	for (size_t i = 0; i < profile->context_count; i++) {
		struct mon_context *context = &profile->contexts[i];
		uint64_t *debt = &owed[context->thread];

		if (context->kind == MON_HOOK) {
			uint64_t repaid =
			    *debt < context->self_ns ? *debt : context->self_ns;

			context->self_ns -= repaid;
			*debt -= repaid;
		}
		context->self_ns =
		    mon_scale(context->self_ns, clock_ns, clock_ticks);
		context->longest_ns =
		    mon_scale(context->longest_ns, clock_ns, clock_ticks);
	}
	profile->run[MON_UNSAMPLED_NS] = 0;
	return true;
}

bool
mon_settle(struct mon_profile *profile, uint64_t clock_ticks, uint64_t clock_ns,
    struct mon_allocator *memory)
{
	if ((profile->run[MON_FLAGS] & MON_TIMED) == 0)
		settle_samples(profile);
	else if (!settle_ticks(profile, clock_ticks, clock_ns, memory))
		return false;
	return merge_arcs(profile, memory);
}

static void
raise_to(uint64_t *value, uint64_t least)
{
	if (*value < least)
		*value = least;
}

/*
 * A call that is still in progress has not been measured.  But no context's
 * longest call is shorter than its average one, or than one that it made.
 */
void
mon_settle_longest(struct mon_profile *profile, uint64_t *totals)
{
	if ((profile->run[MON_FLAGS] & MON_HAS_LONGEST) == 0)
		return;
	memset(totals, 0, profile->context_count * sizeof(*totals));
	for (size_t i = profile->context_count; i-- > 0;) {
		struct mon_context *context = &profile->contexts[i];
		const size_t parent = context->parent;

		if (context->kind != MON_ENTRY)
			continue;
		totals[i] = mon_saturating_add(totals[i], context->self_ns);
		if (context->count > 0)
			raise_to(
			    &context->longest_ns, totals[i] / context->count);
		if (parent == 0 ||
		    profile->contexts[parent - 1].kind != MON_ENTRY)
			continue;
		totals[parent - 1] =
		    mon_saturating_add(totals[parent - 1], totals[i]);
		raise_to(&profile->contexts[parent - 1].longest_ns,
		    context->longest_ns);
	}
}
