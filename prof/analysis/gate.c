#include "analysis/gate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/table.h"
#include "input/gaps.h"
#include "input/input.h"

enum {
	LEAST_GROWTH = 100, /* calls; prof(1) gives the reason */
	MOST_NAMED = 20
};

static bool
has_whole_counts(const struct report *side, struct refusal *why)
{
	const char *path = side->profile->path;
	struct arena memory = {0};
	const struct gaps gaps = list_gaps(side->profile, &memory);
	bool is_whole = true;

	for (size_t i = 0; is_whole && i < gaps.count; i++)
		is_whole = gaps.items[i].spares_calls ||
		    refuse(why, "%s: --fail-over cannot judge it: %s", path,
			gaps.items[i].text);
	free(gaps.items);
	arena_free(&memory);
	return is_whole &&
	    (side->own_calls > 0 ||
		refuse(why,
		    "%s: no call %swas counted, so --fail-over has nothing to "
		    "compare; it needs code that was built with moncc -p",
		    path, side->calls > 0 ? "of its own functions " : ""));
}

/* Whether each image has a profiled function.  The result is for free(). */
static bool *
find_counted_images(const struct mon_profile *mon)
{
	bool *is_counted = allocate(mon->image_count + 1, sizeof(*is_counted));

	for (size_t i = 0; i < mon->arc_count; i++)
		is_counted[mon->arcs[i].callee.image] |=
		    !mon->arcs[i].is_import;
	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_ENTRY)
			is_counted[mon->contexts[i].place.image] = true;
	return is_counted;
}

/* An image that ran, but has lost all its counts; or NULL. */
static const char *
image_without_counts(
    const struct mon_profile *mon, const struct mon_profile *base)
{
	bool *is_counted = find_counted_images(mon);
	bool *was_counted = find_counted_images(base);
	bool *is_used = find_used_images(mon);
	struct table lost = {.width = 1}, kept = {.width = 1};
	const char *found = NULL;
	uint32_t number;

	for (size_t i = 1; i <= base->image_count; i++)
		if (was_counted[i])
			table_add(&lost, (uint64_t[]){hash_image_name(base, i)},
			    &number);
	for (size_t i = 1; i <= mon->image_count; i++)
		if (is_counted[i])
			table_add(&kept, (uint64_t[]){hash_image_name(mon, i)},
			    &number);
	for (size_t i = 1; i <= mon->image_count; i++) {
		const uint64_t name = hash_image_name(mon, i);

		if (is_used[i] && table_find(&lost, &name, &number) &&
		    !table_find(&kept, &name, &number))
			found = mon->images[i - 1].path;
	}
	table_free(&lost);
	table_free(&kept);
	free(is_used);
	free(was_counted);
	free(is_counted);
	return found;
}

/* The run must have been counted wherever the base was. */
static bool
counts_same_code(const struct report *report, struct refusal *why)
{
	const struct profile *profile = report->profile;
	const char *image;

	if (has_flag(report, MON_RESTRICTED))
		return has_flag(report->base, MON_RESTRICTED) ||
		    refuse(why,
			"%s: --fail-over cannot judge it: it is of a range, "
			"and the base is not; set PROFRANGE=all",
			profile->path);
	image =
	    image_without_counts(&profile->mon, &report->base->profile->mon);
	return image == NULL ||
	    refuse(why,
		"%s: --fail-over cannot judge it: no call was counted in %s, "
		"which ran and has counts in the base; build it with moncc -p",
		profile->path, image);
}

typedef bool matcher(const char *pattern, const struct report *, uint32_t);

static bool
matches_name(const char *pattern, const struct report *side, uint32_t function)
{
	return matches_function(pattern, &side->functions[function]);
}

static bool
matches_its_image(
    const char *pattern, const struct report *side, uint32_t function)
{
	return matches_image(pattern, side, side->functions[function].image);
}

/* Looks at the profile's own counts, as --hide has emptied those in costs. */
static bool
matches_counted(const char *pattern, const struct report *side, matcher *match)
{
	const struct mon_profile *mon = &side->profile->mon;
	bool *is_counted = allocate(side->function_count, sizeof(*is_counted));
	bool is_match = false;

	for (size_t i = 0; i < mon->arc_count; i++) {
		const struct mon_arc *arc = &mon->arcs[i];
		const uint32_t callee = arc->is_import ?
		    import_called(side->symbols, arc) :
		    function_at(side->symbols, arc->callee);

		if (callee != NO_FUNCTION && arc->calls > 0)
			is_counted[callee] = true;
	}
	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_ENTRY)
			is_counted[function_at(
			    side->symbols, mon->contexts[i].place)] = true;
	for (uint32_t i = 0; !is_match && i < side->function_count; i++)
		is_match = is_counted[i] && match(pattern, side, i);
	free(is_counted);
	return is_match;
}

static bool
check_patterns(const struct report *report, const char *option,
    struct strings patterns, matcher *match, struct refusal *why)
{
	for (size_t i = 0; i < patterns.count; i++)
		if (!matches_counted(patterns.items[i], report, match) &&
		    !matches_counted(patterns.items[i], report->base, match))
			return refuse(why,
			    "--%s=%s matches nothing that had a call counted "
			    "in either profile, so --fail-over would not check "
			    "what was meant",
			    option, patterns.items[i]);
	return true;
}

static struct change
total_of(const struct diff *diff)
{
	struct change total = {.label = diff->total.label};

	for (size_t i = 0; i < diff->selected_count; i++) {
		increase(&total.base_calls, diff->changes[i].base_calls);
		increase(&total.calls, diff->changes[i].calls);
	}
	return total;
}

bool
check_gate(const struct report *report, const struct options *options,
    struct refusal *why)
{
	const struct change total = total_of(&report->diff);

	return has_whole_counts(report->base, why) &&
	    has_whole_counts(report, why) && counts_same_code(report, why) &&
	    check_patterns(report, "only", options->only, matches_name, why) &&
	    check_patterns(report, "hide", options->hide, matches_name, why) &&
	    check_patterns(
		report, "image", options->images, matches_its_image, why) &&
	    (total.base_calls > 0 || total.calls > 0 ||
		refuse(why,
		    "the filters together leave no function that had a call "
		    "counted, so --fail-over has nothing to compare"));
}

/*
 * 0 unless it is more than the percentage allows.  A growth of just 5.01% must
 * pass on every CPU, however that number is rounded in binary.
 */
static uint64_t
excess_of(const struct change *growth, double percent)
{
	const uint64_t more = growth->calls - growth->base_calls;
	const double allowed =
	    (double)growth->base_calls * percent / 100 * (1 + 1e-14);

	return growth->calls > growth->base_calls && (double)more > allowed ?
	    more :
	    0;
}

static void
name_failure(const struct change *growth, double percent, struct advice *advice)
{
	if (growth->base_calls == 0)
		advise(advice,
		    "--fail-over=%g: calls grew from 0 to %" PRIu64 ": %s",
		    percent, growth->calls, growth->label);
	else
		advise(advice,
		    "--fail-over=%g: calls grew by %.1f%%, from %" PRIu64
		    " to %" PRIu64 ": %s",
		    percent,
		    percent_of(
			growth->calls - growth->base_calls, growth->base_calls),
		    growth->base_calls, growth->calls, growth->label);
}

bool
passes_gate(const struct report *report, const struct options *options,
    struct advice *advice)
{
	const double percent = options->fail_over;
	const struct change total = total_of(&report->diff);
	const bool total_fails = excess_of(&total, percent) >= LEAST_GROWTH;
	const struct change *growths = report->diff.changes;
	const size_t count = report->diff.selected_count;
	size_t over = 0, failed = 0;
	struct mon_pair *order = allocate(count, 2 * sizeof(*order));

	for (size_t i = 0; i < count; i++) {
		const uint64_t excess = excess_of(&growths[i], percent);

		if (excess > 0)
			order[over++] =
			    (struct mon_pair){UINT64_MAX - excess, i};
		failed += excess >= LEAST_GROWTH;
	}
	mon_sort(order, order + over, over);
	if (total_fails)
		name_failure(&total, percent, advice);
	/* If only the total fails, name the small growths that add up to it. */
	if (total_fails && failed == 0)
		failed = over;
	for (size_t i = 0; i < failed && i < MOST_NAMED; i++)
		name_failure(&growths[order[i].value], percent, advice);
	if (failed > MOST_NAMED)
		advise(advice, "--fail-over=%g: and %zu more functions",
		    percent, failed - MOST_NAMED);
	if (failed == 0 && over > 0)
		advise(advice,
		    "--fail-over=%g passes: %s grew by more, but by fewer than "
		    "%d calls",
		    percent, growths[order[0].value].label, LEAST_GROWTH);
	free(order);
	return failed == 0 && !total_fails;
}
