/* GNU's gmon.out, for gprof.  It has room for one image and no stacks. */
#include "input/gmon.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "output/draft.h"
#include "output/output.h"

enum {
	/* A count too large for its field takes up to so many records. */
	MOST_PIECES = 1 << 20,
	MOST_BUCKETS = 1 << 24,
	NARROWEST_BUCKET = 2,
	FINEST_HZ = 1000000
};

static void
put_gmon_histogram(struct draft *draft, const struct histogram *histogram,
    const struct profile *profile)
{
	const size_t word = draft->layout->word_size;
	char unit[GMON_UNIT_SIZE] = "seconds"; /* and last, a letter for it */
	uint64_t round = 0;

	if (*profile->unit != '\0')
		memcpy(unit, profile->unit, GMON_UNIT_SIZE);
	unit[GMON_UNIT_SIZE - 1] = *unit;
	do {
		put(draft, GMON_HISTOGRAM, 1);
		put(draft, histogram->low, word);
		put(draft, histogram->high, word);
		put(draft, histogram->count, sizeof(uint32_t));
		put(draft, (uint64_t)(profile->hz + 0.5), sizeof(uint32_t));
		put_raw(draft, unit, GMON_UNIT_SIZE);
	} while (put_buckets(draft, histogram, round++));
}

/* A count too large for its field is split over records; gprof adds them. */
bool
draft_gmon(struct draft *draft, const struct profile *profile)
{
	const size_t word = profile->layout->word_size;
	size_t extra_pieces = 0;

	put_raw(draft, GMON_MAGIC, GMON_MAGIC_SIZE);
	put(draft, GMON_VERSION, sizeof(uint32_t));
	extend(draft, GMON_HEADER_SIZE - draft->bytes.size);
	for (size_t i = 0; i < profile->histogram_count; i++)
		put_gmon_histogram(draft, &profile->histograms[i], profile);
	for (size_t i = 0; i < profile->mon.arc_count; i++) {
		const struct mon_arc *arc = &profile->mon.arcs[i];

		for (uint64_t left = arc->calls; left > 0;) {
			put(draft, GMON_ARC, 1);
			put(draft, arc->site.address, word);
			put(draft, arc->callee.address, word);
			put(draft, piece_of(&left, UINT32_MAX),
			    sizeof(uint32_t));
			if (left > 0 && ++extra_pieces > MOST_PIECES)
				return false;
		}
	}
	return true;
}

/*
 * Whether a context passes the filters.  A hidden function's time is dropped,
 * not moved: gmon.out needs an address for it, and --hide finds only a
 * function.
 */
static bool
passes_filters(const struct report *report, const struct mon_context *context)
{
	const uint32_t function =
	    frame_of_context(report->frames, context).function;

	return is_inside(report, context) &&
	    (function == NO_FUNCTION || is_shown(report, function));
}

static bool
is_exported(const struct report *report, const struct mon_context *context)
{
	return context->place.image == PROGRAM_IMAGE &&
	    passes_filters(report, context);
}

/*
 * gprof works in units of two bytes, so it would give the first byte of a
 * function at an odd address to the function before.  Returns a nearby even
 * address whose two bytes are both in the same function.
 */
static uint64_t
even_address(const struct report *report, struct mon_place place)
{
	const struct function *code =
	    &report->functions[code_at(report->symbols, place)];
	const uint64_t address = place.address & ~(uint64_t)1;

	if (address < code->address && address + 2 < code->end)
		return address + 2;
	if (address + 1 == code->end && address - code->address >= 2 &&
	    address > code->address)
		return address - 2;
	return address;
}

/* Makes a histogram, in nanoseconds, of the code that had time. */
static struct histogram
make_histogram(const struct report *report)
{
	const struct mon_profile *mon = &report->profile->mon;
	struct mon_pair *times = allocate(mon->context_count, sizeof(*times));
	uint64_t low = UINT64_MAX, last = 0, width = NARROWEST_BUCKET;
	struct histogram histogram;
	size_t count = 0;

	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];
		uint64_t address;

		if (context->self_ns == 0 || !is_exported(report, context))
			continue;
		address = even_address(report, context->place);
		times[count++] = (struct mon_pair){address, context->self_ns};
		low = address < low ? address : low;
		last = address > last ? address : last;
	}
	if (count == 0)
		low = last = mon->images[0].low & ~(uint64_t)1;
	while ((last - low) / width >= MOST_BUCKETS)
		width *= 2;
	histogram.count = (size_t)((last - low) / width) + 1;
	histogram.low = low;
	histogram.high = low + histogram.count * width;
	histogram.ticks = allocate(histogram.count, sizeof(*histogram.ticks));
	for (size_t i = 0; i < count; i++)
		increase(&histogram.ticks[(times[i].key - low) / width],
		    times[i].value);
	free(times);
	return histogram;
}

/*
 * Converts nanoseconds to ticks at the highest rate at which every bucket fits
 * in 16 bits.  Returns that rate, or 0 if there is none.  Each remainder is
 * carried to the next bucket, so that no time is lost.
 */
static uint64_t
turn_into_ticks(struct histogram *histogram)
{
	uint64_t most_ns = 0, hz = FINEST_HZ, tick_ns = 1000, ns = 0;

	for (size_t i = 0; i < histogram->count; i++)
		if (histogram->ticks[i] > most_ns)
			most_ns = histogram->ticks[i];
	for (; hz > 0 && most_ns / tick_ns >= UINT16_MAX; hz /= 10)
		tick_ns *= 10;
	for (size_t i = 0; i < histogram->count; i++) {
		increase(&ns, histogram->ticks[i]);
		histogram->ticks[i] = ns / tick_ns;
		ns %= tick_ns;
	}
	return hz;
}

static void
add_arc(struct mon_profile *to, struct mon_place site, struct mon_place callee,
    uint64_t calls)
{
	/* A return address may be the next function's first byte. */
	site.address = site.image == PROGRAM_IMAGE ? site.address - 1 : 0;
	to->arcs = make_room(to->arcs, to->arc_count, sizeof(*to->arcs));
	to->arcs[to->arc_count++] =
	    (struct mon_arc){.site = site, .callee = callee, .calls = calls};
}

/*
 * An address in the caller of a timed call.  If the caller was inlined, the
 * recorded site lies in another function, so use the caller's entry instead.
 */
static struct mon_place
timed_site(const struct report *report, const struct mon_context *context)
{
	const struct mon_context *outer;

	if (context->parent == 0)
		return context->site;
	outer = &report->profile->mon.contexts[context->parent - 1];
	if (function_before(report->symbols, context->site) ==
	    report->context_frames[context->parent - 1].function)
		return context->site;
	return (struct mon_place){outer->place.image, outer->place.address + 1};
}

static void
list_arcs(const struct report *report, struct mon_profile *to)
{
	const struct mon_profile *mon = &report->profile->mon;

	for (size_t i = 0; i < mon->arc_count; i++)
		if (report->arc_callees[i] != NO_FUNCTION &&
		    is_shown(report, report->arc_callees[i]) &&
		    mon->arcs[i].callee.image == PROGRAM_IMAGE &&
		    !mon->arcs[i].is_import)
			add_arc(to,
			    return_address_of(report->profile, &mon->arcs[i]),
			    mon->arcs[i].callee, mon->arcs[i].calls);
	for (size_t i = 0; i < mon->context_count; i++) {
		const struct mon_context *context = &mon->contexts[i];

		if (is_exported(report, context) &&
		    calls_in(report, context) > 0)
			add_arc(to, timed_site(report, context), context->place,
			    context->count);
	}
}

static void
mention_losses(const struct report *report, const struct mon_profile *kept,
    struct advice *advice)
{
	const struct mon_profile *mon = &report->profile->mon;
	uint64_t ns = 0, calls = 0;

	if (report->hidden_ns > 0)
		advise(advice,
		    "gmon.out has no place for the time that --hide moved, so "
		    "gprof will not show it");
	for (size_t i = 0; i < report->whole.count; i++)
		increase(&calls, report->whole.rows[i].calls);
	for (size_t i = 0; i < mon->context_count; i++)
		if (passes_filters(report, &mon->contexts[i]) &&
		    !is_exported(report, &mon->contexts[i]))
			increase(&ns, mon->contexts[i].self_ns);
	for (size_t i = 0; i < kept->arc_count; i++)
		if (kept->arcs[i].site.address != 0)
			piece_of(&calls, kept->arcs[i].calls);
	/* The call of main comes from libc, so one lost call is normal. */
	if (ns > 0 || calls > 1)
		advise(advice,
		    "gprof will not show the %.3f s in libraries and the hook, "
		    "nor the %" PRIu64
		    " call%s that did not stay within the program",
		    seconds_of(ns), calls, calls == 1 ? "" : "s");
}

/*
 * Also returns the arcs that were written.  The caller frees those and the
 * draft, even after a failure.
 */
static bool
draft_report(
    const struct report *report, struct draft *draft, struct mon_profile *kept)
{
	const struct layout *layout = report->profile->layout;
	struct histogram histogram = make_histogram(report);
	struct profile profile = {
	    .layout = layout->word_size > 2 ? layout : find_layout("le32"),
	    .histograms = &histogram,
	    .histogram_count = 1,
	    .hz = (double)turn_into_ticks(&histogram)};
	bool fits;

	memcpy(profile.unit, report->profile->unit, sizeof(profile.unit));
	*draft = (struct draft){.layout = profile.layout};
	list_arcs(report, &profile.mon);
	fits = profile.hz > 0 && draft_gmon(draft, &profile);
	*kept = profile.mon;
	free(histogram.ticks);
	return fits;
}

bool
fits_gmon(const struct report *report, struct refusal *why)
{
	struct mon_profile kept;
	struct draft draft;
	const bool fits = draft_report(report, &draft, &kept);

	free(draft.bytes.data);
	free(kept.arcs);
	return fits ||
	    refuse(why, "%s: its times or counts are too large for gmon.out",
		report->profile->path);
}

void
write_gmon(const struct report *report, const struct options *options,
    struct advice *advice, FILE *to)
{
	struct mon_profile kept;
	struct draft draft;

	(void)options;
	if (draft_report(report, &draft, &kept)) {
		mention_losses(report, &kept, advice);
		fwrite(draft.bytes.data, 1, draft.bytes.size, to);
	}
	free(draft.bytes.data);
	free(kept.arcs);
}
