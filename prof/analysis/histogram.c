/*
 * Shares each bucket's ticks among the functions that it overlaps, in
 * proportion:
 *
 *	buckets    |     10     |     4      |
 *	functions  |   f    |        g       |		f 6.7, g 3.3 + 4
 */
#include "analysis/analysis.h"
#include "format/support.h"

enum {
	NARROWEST_BUCKET = 2
};

static uint64_t
ns_of(const struct profile *profile, double ticks)
{
	double ns = ticks * NS_PER_SECOND / profile->hz + 0.5;

	return ns < (double)INT64_MAX ? (uint64_t)ns : INT64_MAX;
}

/* The next address above this one at which a function begins or ends. */
static uint64_t
next_boundary(const struct report *report, uint64_t address)
{
	const struct image *image = &report->images[PROGRAM_IMAGE];
	const struct function *functions = report->functions + image->first;
	uint32_t low = 0, high = image->count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (functions[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == image->count)
		return UINT64_MAX;
	return functions[low].address > address ? functions[low].address :
						  functions[low].end;
}

static void
add_share(
    struct profile *profile, uint64_t address, uint64_t samples, uint64_t ns)
{
	struct mon_profile *mon = &profile->mon;

	mon->contexts = make_room(
	    mon->contexts, mon->context_count, sizeof(*mon->contexts));
	mon->contexts[mon->context_count++] =
	    (struct mon_context){.kind = MON_PC,
		.place = {PROGRAM_IMAGE, address},
		.count = samples,
		.self_ns = ns};
}

/*
 * The bucket covers the offsets [from, to) from the histogram's start.  Shares
 * are differences of running totals, so that rounding loses nothing.
 */
static void
spread_bucket(struct report *report, const struct histogram *histogram,
    double from, double to, uint64_t ticks)
{
	const uint64_t size = histogram->high - histogram->low;
	uint64_t offset = from < (double)size ? (uint64_t)from : size - 1;
	uint64_t given_samples = 0, given_ns = 0;
	bool is_last = false;

	while (!is_last) {
		const uint64_t address = histogram->low + offset;
		double so_far = (double)ticks;
		uint64_t samples, ns;

		offset = next_boundary(report, address) - histogram->low;
		is_last = offset >= size || (double)offset >= to;
		if (!is_last)
			so_far *= ((double)offset - from) / (to - from);
		samples = (uint64_t)(so_far + 0.5);
		ns = ns_of(&report->profile, so_far);
		if (ns > given_ns || samples > given_samples)
			add_share(&report->profile, address,
			    samples - given_samples, ns - given_ns);
		given_samples = samples;
		given_ns = ns;
	}
}

/*
 * No kernel made buckets narrower than two bytes.  Those that a large buffer
 * has to spare cover the code above the range.
 */
static void
spread_histogram(struct report *report, const struct histogram *histogram)
{
	const double size = (double)(histogram->high - histogram->low);
	const double count = (double)histogram->count;
	const bool has_spare = count * NARROWEST_BUCKET >= size;

	for (size_t i = 0; i < histogram->count; i++) {
		const uint64_t ticks = histogram->ticks[i];
		double from = (double)i, to = from + 1;

		if (ticks == 0)
			continue;
		from =
		    has_spare ? from * NARROWEST_BUCKET : from * size / count;
		to = has_spare ? to * NARROWEST_BUCKET : to * size / count;
		if (from < size) {
			spread_bucket(report, histogram, from,
			    to < size ? to : size, ticks);
		} else {
			report->samples += ticks;
			report->outside_ns =
			    mon_saturating_add(report->outside_ns,
				ns_of(&report->profile, (double)ticks));
		}
	}
}

void
spread_histograms(struct report *report)
{
	for (size_t i = 0; i < report->profile.histogram_count; i++)
		spread_histogram(report, &report->profile.histograms[i]);
}
