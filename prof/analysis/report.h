/*
 * The analysis stage: what each function cost.  Every output format is written
 * from a struct report.
 *
 * A profile has arcs, which count the calls from one address to another, and
 * contexts, which are the nodes of a tree of stacks and hold the time; see
 * format/profile.h.  The hook is mcount, or __cyg_profile_func in a timed run.
 * The ranges are the addresses that the program asked monitor() to profile.
 */
#ifndef PROF_ANALYSIS_REPORT_H
#define PROF_ANALYSIS_REPORT_H

#include "analysis/diff.h"
#include "analysis/graph.h"
#include "analysis/lines.h"
#include "analysis/waits.h"
#include "format/support.h"
#include "frames/frames.h"

/* A function's figures, summed over all threads, inside the profiled ranges. */
struct cost {
	uint64_t calls, self_ns, samples;
	uint64_t blocked_ns, queued_ns; /* parts of self_ns */
	uint64_t longest_ns;		/* of one call; 0 if unknown */
};

/* Whether the filters keep a function, and if not, which one left it out. */
enum choice {
	SHOWN,
	MINOR,	    /* selected, but left out by --top or --min */
	UNSELECTED, /* by --only or --image */
	HIDDEN
};

struct row {
	uint32_t function;
	uint64_t calls, self_ns, samples, blocked_ns, queued_ns, longest_ns;
};

/* The filtered and sorted rows of the whole, or of one process or thread. */
struct sheet {
	const struct part *part; /* NULL for the whole */
	struct row *rows;
	size_t count;

	/*
	 * What every view's percentages are of, whatever the filters.  Self
	 * times are of ns, which is inside the ranges.  Totals include callees
	 * outside them, and so are of all_ns.
	 */
	uint64_t ns, all_ns;

	uint64_t calls;	     /* with those of the rows left out */
	uint64_t omitted_ns; /* the part of ns that has no row here */
	size_t omitted_rows;
};

/* Of the threads in order, or of the processes by decreasing time. */
struct sheets {
	struct sheet *items;
	size_t count;

	/* From compare_reports(): one for each, then those that have gone. */
	struct part_diff *diffs;
	size_t diff_count;
};

struct report {
	/* The results of the earlier stages, with shortcuts into them. */
	const struct frames *frames;
	const struct symbols *symbols;
	const struct profile *profile;
	const struct image *images;
	const struct function *functions;
	size_t function_count;
	const char *program; /* for messages: the program or the listing */

	bool shows_marks; /* for partial counts */

	/* Of each image: whether it is a program, or has profiled functions. */
	bool *own_images;

	/* Of each function. */
	struct cost *costs;
	uint8_t *choices;

	/*
	 * Of each arc: the function whose calls it adds to, or NO_FUNCTION if
	 * it is not to be counted; and, if callers are needed, its caller.
	 */
	uint32_t *arc_callees;
	struct frame *arc_callers;

	/*
	 * Of each context: the frame that its time goes to, whose function is
	 * NO_FUNCTION for a MON_GAP, and whether that is inside the ranges.
	 */
	struct frame *context_frames;
	bool *inside_contexts;

	/* total_ns is the sum of the other three. */
	uint64_t total_ns, inside_ns, outside_ns, unsampled_ns;
	uint64_t samples, inside_samples, calls;
	uint64_t own_calls;   /* those that are not of imports */
	struct times sampled; /* inside and outside */
	uint64_t hidden_ns;   /* the part of inside_ns that --hide moved */

	struct sheet whole;
	struct sheets parts[DIVISIONS];

	/* Only where options.needs asks for them. */
	struct lines lines;
	struct stacks stacks;
	struct graph graph;
	struct waits waits; /* if frames->shows_waits, like the next two */
	uint64_t idle_threads, idle_ns;

	/* From compare_reports(); base is NULL without it. */
	const struct report *base;
	struct diff diff;

	struct arena memory;
};

/* The frames must outlive the report. */
void analyse(const struct frames *frames, const struct options *options,
    struct report *report, struct advice *advice);
void free_report(struct report *report);

/* The calls that a timed context adds to its function, ignoring ranges. */
uint64_t calls_in(
    const struct report *report, const struct mon_context *context);

/* A pattern may match the raw, full or short name, or a clone's original. */
bool matches_function(const char *pattern, const struct function *function);

/* A pattern may match an image's name or its path. */
bool matches_image(
    const char *pattern, const struct report *report, uint32_t image);

/* Whether ns is at least the share of whole that --min asks for. */
bool is_large_enough(
    uint64_t ns, uint64_t whole, const struct options *options);

static inline bool
has_patterns(const struct options *options)
{
	return options->only.count > 0 || options->images.count > 0 ||
	    options->hide.count > 0;
}

/* Whether --top or --min applies to rows; --diff applies them to changes. */
static inline bool
has_limits(const struct options *options)
{
	return (options->top > 0 || options->min_percent > 0) &&
	    options->diff == NULL;
}

/* Whether --only, --image and --hide let a function through. */
static inline bool
is_selected(const struct report *report, uint32_t function)
{
	return report->choices[function] <= MINOR;
}

/* Whether --top and --min do too. */
static inline bool
is_shown(const struct report *report, uint32_t function)
{
	return report->choices[function] == SHOWN;
}

/* Whether it has a count that misses inlined calls, or a library's own. */
static inline bool
has_partial_count(const struct report *report, uint32_t function)
{
	return (report->functions[function].has_inlined_copy ||
		   (report->functions[function].is_import &&
		       report->shows_marks)) &&
	    report->costs[function].calls > 0;
}

/* Whether its own code has counted a call. */
static inline bool
is_profiled(const struct report *report, uint32_t function)
{
	return report->costs[function].calls > 0 &&
	    !report->functions[function].is_import;
}

/*
 * Whether the user seems to have compiled a function, and so has its source:
 * it is profiled or, if nothing is, it is in the program.
 */
static inline bool
is_built_by_user(const struct report *report, uint32_t function)
{
	return report->own_calls == 0 ?
	    report->functions[function].image == PROGRAM_IMAGE :
	    is_profiled(report, function);
}

/* Whether a context's own time and calls belong in its function's row. */
static inline bool
is_inside(const struct report *report, const struct mon_context *context)
{
	return report->inside_contexts[context - report->profile->mon.contexts];
}

/* The new run's part, or the base's if it has gone. */
static inline const struct part *
part_of(const struct part_diff *pair)
{
	return (pair->sheet != NULL ? pair->sheet : pair->base_sheet)->part;
}

static inline void
increase(uint64_t *total, uint64_t amount)
{
	*total = mon_saturating_add(*total, amount);
}

static inline void
keep_larger(uint64_t *largest, uint64_t value)
{
	if (value > *largest)
		*largest = value;
}

static inline bool
has_flag(const struct report *report, enum mon_flag flag)
{
	return (report->profile->mon.run[MON_FLAGS] & flag) != 0;
}

/* Whether times include waits. */
static inline bool
is_elapsed(const struct report *report)
{
	return has_flag(report, MON_TIMED) || report->frames->shows_waits;
}

static inline struct times
times_in(const struct report *report, const struct mon_context *context)
{
	const bool has_waits = report->frames->shows_waits &&
	    !is_idle(&report->profile->mon.threads[context->thread]);

	return (struct times){context->self_ns,
	    has_waits ? context->blocked_ns : 0,
	    has_waits ? context->queued_ns : 0};
}

static inline void
add_times(struct times *total, struct times more)
{
	increase(&total->ns, more.ns);
	increase(&total->blocked_ns, more.blocked_ns);
	increase(&total->queued_ns, more.queued_ns);
}

static inline uint64_t
running_ns(struct times times)
{
	const uint64_t waiting =
	    mon_saturating_add(times.blocked_ns, times.queued_ns);

	return times.ns > waiting ? times.ns - waiting : 0;
}

static inline uint64_t
samples_in(const struct report *report, const struct mon_context *context)
{
	return has_flag(report, MON_TIMED) ? 0 : context->count;
}

static inline double
seconds_of(uint64_t ns)
{
	return (double)ns / NS_PER_SECOND;
}

static inline double
percent_of(uint64_t part, uint64_t whole)
{
	return whole == 0 ? 0 : 100 * (double)part / (double)whole;
}

#endif
