/* A profile joined with its symbols: what every output format is given. */
#ifndef PROF_REPORT_H
#define PROF_REPORT_H

#include "analysis/diff.h"
#include "analysis/graph.h"
#include "analysis/lines.h"
#include "format/support.h"
#include "input/profile.h"
#include "options.h"

#define NO_FUNCTION UINT32_MAX
#define NS_PER_SECOND 1e9

enum function_kind {
	NAMED_CODE,
	MARKED_CODE,  /* from a MARK to the next, or to its function's end */
	UNNAMED_CODE, /* all of an image that no symbol covers */
	HOOK_CODE,    /* the runtime's own work */
	NO_CODE	      /* a label in the graph, such as <unknown> */
};

struct function {
	const char *name;
	const char *file;      /* a static function's source file, or NULL */
	const char *qualifier; /* NULL unless its image has another so named */
	uint64_t address, end; /* at link time; both 0 unless named or marked */
	uint32_t image;

	/*
	 * The function whose row stands for this code: itself, unless it is a
	 * folded static or a copy of a mark.
	 */
	uint32_t owner;
	uint8_t kind;
	bool is_static;

	/* In all threads, and inside the ranges. */
	uint64_t calls, self_ns, samples;
};

/* Indexed by a place's image number, so [0] is code outside every image. */
struct image {
	const char *name;	/* short, but like no other image's */
	const char *tag;	/* the name in square brackets */
	const char *path;	/* where the file was found, or NULL */
	const char *debug_path; /* its separate debug file if used, or path */
	uint32_t first, count;	/* its named functions, in order of address */
	uint32_t unnamed;
};

enum {
	PROGRAM_IMAGE = 1
};

struct row {
	uint32_t function;
	uint64_t calls, self_ns, samples;
};

/* The rows of the whole process or of one thread: chosen, and in order. */
struct sheet {
	const struct mon_thread *thread; /* NULL for the whole */
	struct row *rows;
	size_t count;
	uint64_t ns;	     /* inside the ranges: what percentages are of */
	uint64_t omitted_ns; /* the part of that which has no row here */
};

struct report {
	/*
	 * A histogram has been turned into MON_PC contexts without parents, and
	 * a classic slot into an arc whose site is unknown.
	 */
	struct profile profile;
	const char *program; /* for messages: the program or the listing */
	size_t symbol_count; /* of every kind, in the program */

	struct image *images; /* profile.mon.image_count + 1 */
	struct function *functions;
	size_t function_count;
	uint32_t hook;

	/*
	 * For each arc, the function whose calls it adds to, or NO_FUNCTION if
	 * it is not to be counted.  For each context, the function that it is
	 * in, inside the ranges or not, or NO_FUNCTION for a MON_GAP.
	 */
	uint32_t *arc_callees;
	uint32_t *context_functions;

	/* total_ns is the sum of the other three. */
	uint64_t total_ns, inside_ns, outside_ns, unsampled_ns;
	uint64_t samples, inside_samples, calls;

	/* From list_rows(); threads only under --threads. */
	struct sheet whole;
	struct sheet *threads;
	size_t thread_count;

	/* Only where the options or the format ask for them. */
	struct lines lines;
	struct stacks stacks;
	struct graph graph;
	struct diff diff;

	struct arena memory;
};

/*
 * Adds up the profiles and joins them with the symbols of the program, or of
 * options->symbols.  With neither, the program is a.out or, failing that, the
 * one that the profile names.  Whether or not it refuses, the report is for
 * free_report().  It may be called again for another report.
 */
bool load_report(const struct options *options, const char *program,
    struct strings profiles, struct report *report);

/* The same for options->diff, of this or an earlier build; free it first. */
bool load_base(
    struct report *report, const struct options *options, struct report *base);

void free_report(struct report *report);

/* Adds to a loaded report all that the options and the format ask for. */
void analyse_report(struct report *report, const struct options *options);

/* Fills in the sheets. */
void list_rows(struct report *report, const struct options *options);

/* Advises on whatever the reader should know in order to trust the figures. */
void explain_report(const struct report *report, const struct options *options);

/* The code that holds a place, whoever owns it.  Never NO_FUNCTION. */
uint32_t code_at(const struct report *report, struct mon_place place);

/* The function whose row stands for a place. */
uint32_t function_at(const struct report *report, struct mon_place place);

/* The same for the call instruction before a return address. */
uint32_t function_before(const struct report *report, struct mon_place place);

/* Where an arc's call returns to; in image 0 if that is not known. */
struct mon_place return_address_of(
    const struct report *report, const struct mon_arc *arc);

/* Whether a context's own time and calls belong in its function's row. */
bool is_inside(const struct report *report, const struct mon_context *context);

/* The calls that a context adds to its function's row, if it is inside. */
uint64_t calls_in(
    const struct report *report, const struct mon_context *context);

/* Whether --only lets a function through. */
bool is_selected(
    const struct function *function, const struct options *options);

/*
 * A function's name for people: "name (qualifier) [library]", with the parts
 * that it needs.  label_of() keeps it in the arena.
 */
void put_label(const struct report *report, uint32_t function, FILE *to);
const char *label_of(
    const struct report *report, uint32_t function, struct arena *arena);

/* The name of a function's image, for machines: the hook is in "libmon". */
const char *image_name(const struct report *report, uint32_t function);

/* A thread's id and name, or how many threads share its row. */
const char *thread_title(const struct mon_thread *thread, struct arena *arena);

static inline void
increase(uint64_t *total, uint64_t amount)
{
	*total = mon_saturating_add(*total, amount);
}

static inline bool
has_flag(const struct report *report, enum mon_flag flag)
{
	return (report->profile.mon.run[MON_FLAGS] & flag) != 0;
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
