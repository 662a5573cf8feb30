/*
 * Checks whether a profile and a program belong together when there is no build
 * id to compare: gmon.out, a classic mon.out and an nm listing have none.  A
 * false alarm teaches people to ignore the true ones, so each test keeps quiet
 * when in doubt.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "format/support.h"
#include "symbols/machine_code.h"

enum {
	WIDEST_ROUNDING = 16, /* of a range's ends, by start-up code */
	START_UP_SIZE = 64,   /* BSD's range began inside start */
	USUAL_PROLOGUE = 96,  /* few are longer, even on ppc64 */
	LONGEST_PROLOGUE = 512,
	ARCS_TO_TRY = 1000,
	FEW_FUNCTIONS = 4,
	MANY_FUNCTIONS = 10
};

/* Addresses in order, each with a value. */
struct addresses {
	struct mon_pair *pairs;
	size_t count;
};

struct inquiry {
	const struct profile *profile;
	const struct object *program;
	struct addresses symbols; /* with their sizes */
	struct addresses hooks;	  /* with whether they are timed entries */
	struct refusal evidence;
};

static bool
is_code_of(const struct object *program, struct mon_place place)
{
	return place.image == PROGRAM_IMAGE &&
	    program->code_low <= place.address &&
	    place.address <= program->code_high;
}

static struct addresses
list_symbol_addresses(const struct object *program)
{
	struct addresses list = {
	    allocate(program->symbol_count, 2 * sizeof(*list.pairs)),
	    program->symbol_count};

	for (size_t i = 0; i < list.count; i++)
		list.pairs[i] = (struct mon_pair){
		    program->symbols[i].address, program->symbols[i].size};
	mon_sort(list.pairs, list.pairs + list.count, list.count);
	return list;
}

static struct addresses
list_hooks(const struct mon_profile *mon, const struct object *program)
{
	struct mon_pair *pairs =
	    allocate(mon->arc_count + mon->context_count, 2 * sizeof(*pairs));
	size_t count = 0, kept = 0;

	for (size_t i = 0; i < mon->arc_count; i++)
		if (!mon->arcs[i].is_import &&
		    is_code_of(program, mon->arcs[i].callee))
			pairs[count++] = (struct mon_pair){
			    mon->arcs[i].callee.address, false};
	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_ENTRY &&
		    is_code_of(program, mon->contexts[i].place))
			pairs[count++] = (struct mon_pair){
			    mon->contexts[i].place.address, true};
	mon_sort(pairs, pairs + count, count);
	for (size_t i = 0; i < count; i++)
		if (kept == 0 || pairs[kept - 1].key != pairs[i].key)
			pairs[kept++] = pairs[i];
	return (struct addresses){pairs, kept};
}

/* The last symbol that is not above an address, or NULL. */
static const struct mon_pair *
symbol_before(const struct inquiry *inquiry, uint64_t address)
{
	const struct mon_pair *pairs = inquiry->symbols.pairs;
	const size_t count = count_up_to(
	    &pairs->key, inquiry->symbols.count, sizeof(*pairs), address);

	return count == 0 ? NULL : &pairs[count - 1];
}

/* Allows for rounding to a bucket, and for the mark of Thumb code. */
static bool
is_at_a_symbol(const struct inquiry *inquiry, uint64_t address, uint64_t slack)
{
	const struct mon_pair *symbol = symbol_before(inquiry, address);

	return symbol != NULL && address - symbol->key <= slack;
}

static bool
is_rounded_from(uint64_t high, uint64_t end)
{
	for (uint64_t step = 1; step <= WIDEST_ROUNDING; step *= 2)
		if (high == (end + step - 1) / step * step)
			return true;
	return false;
}

static bool
ends_at_etext(const struct inquiry *inquiry)
{
	const struct landmarks *ends = &inquiry->program->ends;

	for (size_t i = 0; i < ends->count; i++)
		if (is_rounded_from(
			inquiry->profile->mon.images->high, ends->addresses[i]))
			return true;
	return false;
}

/*
 * Whether the range begins at the start-up code, as it does when -p or -pg
 * chose it.  Such a range should also end at etext.
 */
static bool
begins_at_start_up(const struct inquiry *inquiry)
{
	const struct landmarks *starts = &inquiry->program->starts;
	const uint64_t low = inquiry->profile->mon.images->low;

	for (size_t i = 0; i < starts->count; i++)
		if (low - starts->addresses[i] < START_UP_SIZE ||
		    starts->addresses[i] - low < WIDEST_ROUNDING)
			return true;
	return false;
}

/* A programmer may end a range at a function, or at a round number. */
static bool
may_have_been_chosen(const struct inquiry *inquiry, uint64_t high)
{
	const struct object *program = inquiry->program;

	for (size_t i = 0; i < program->extent_count; i++)
		if (is_rounded_from(high,
			program->extents[i].address + program->extents[i].size))
			return true;
	return high % 1000 == 0 || (high + 1) % 1024 <= 1 ||
	    is_rounded_from(high, program->code_high) ||
	    is_at_a_symbol(inquiry, high, 3);
}

/*
 * Checks libmon's own profile against a listing whose etext is not the end of
 * the recorded code segment.  That is wrong if etext is past the end.  It is
 * normal for read-only data to follow etext, but not if the segment begins at
 * _init: the linker then gave the code a segment of its own.
 */
static bool
segment_is_wrong(const struct inquiry *inquiry)
{
	const struct object *program = inquiry->program;
	const struct mon_image *image = inquiry->profile->mon.images;

	if (image->low >= image->high)
		return false;
	if (program->ends.addresses[0] > image->high)
		return true;
	for (size_t i = 0; i < program->symbol_count; i++)
		if (program->symbols[i].address == image->low &&
		    strcmp(program->symbols[i].name, "_init") == 0)
			return true;
	return false;
}

/*
 * Whether the profile's range should end at etext and does not.  A histogram
 * that a debugger made, which has no arcs, may cover any range.
 */
static bool
range_is_wrong(struct inquiry *inquiry)
{
	const struct profile *profile = inquiry->profile;
	const struct object *program = inquiry->program;
	const uint64_t high = profile->mon.images->high;

	if (program->ends.count == 0 || high == 0 || ends_at_etext(inquiry))
		return false;
	if (profile->origin == FROM_NOTES ? !segment_is_wrong(inquiry) :
					    !begins_at_start_up(inquiry) ||
		    may_have_been_chosen(inquiry, high) ||
		    (profile->mon.arc_count == 0 &&
			(program->traits & STARTS_PROFILING) == 0))
		return false;
	set_refusal(&inquiry->evidence,
	    "the code that ran ends at %#" PRIx64 ", but etext is %#" PRIx64,
	    high, program->ends.addresses[0]);
	return true;
}

/*
 * A count's address is the one to which the hook returned.  Some writers, such
 * as BSD's prof -s, give the function's own address instead.
 */
static bool
follows_a_call(const struct inquiry *inquiry, FILE *file, uint64_t address)
{
	const struct object *program = inquiry->program;
	const uint64_t end =
	    program->machine == MACHINE_ARM ? address & ~UINT64_C(1) : address;
	uint8_t code[LONGEST_CALL];

	return is_at_a_symbol(inquiry, end, 0) ||
	    !read_code(program, file, end - LONGEST_CALL, code, LONGEST_CALL) ||
	    may_end_with_call(program, code, address);
}

static bool
hooks_are_missing(struct inquiry *inquiry, FILE *file)
{
	size_t missing = 0;

	for (size_t i = 0; i < inquiry->hooks.count; i++)
		missing +=
		    !follows_a_call(inquiry, file, inquiry->hooks.pairs[i].key);
	set_refusal(&inquiry->evidence,
	    "at %zu of the %zu addresses that have counts, no hook is called",
	    missing, inquiry->hooks.count);
	return missing > 0;
}

/*
 * Whether most arcs come from addresses where there is no call instruction.
 * gmon.out rounds a return address down, so a call in the next few bytes will
 * do.  Arcs into signal handlers and tail calls have none, so a few prove
 * nothing.
 */
static bool
calls_are_missing(struct inquiry *inquiry, FILE *file)
{
	const struct mon_profile *mon = &inquiry->profile->mon;
	const struct object *program = inquiry->program;
	size_t count = 0, missing = 0;

	for (size_t i = 0; i < mon->arc_count && count < ARCS_TO_TRY; i++) {
		const struct mon_place site = mon->arcs[i].site;
		const uint64_t start = site.address & ~UINT64_C(1);
		uint8_t code[LONGEST_CALL + WIDEST_ROUNDING];
		bool has_call = false;

		if (!is_code_of(program, site) ||
		    !read_code(program, file, start - LONGEST_CALL, code,
			sizeof(code)))
			continue;
		for (size_t at = 0; at <= WIDEST_ROUNDING; at++)
			has_call |=
			    may_end_with_call(program, code + at, start + at);
		count++;
		missing += !has_call;
	}
	set_refusal(&inquiry->evidence,
	    "%zu of %zu arcs come from where there is no call", missing, count);
	return count >= FEW_FUNCTIONS && 2 * missing > count;
}

static bool
code_is_wrong(struct inquiry *inquiry)
{
	FILE *file = fopen(inquiry->program->path, "rb");
	bool is_wrong;

	if (file == NULL)
		return false;
	is_wrong = hooks_are_missing(inquiry, file) ||
	    calls_are_missing(inquiry, file);
	fclose(file);
	return is_wrong;
}

/* How many counted addresses were checked, and how many look wrong. */
struct tally {
	size_t count, unlikely, impossible;
};

/*
 * Judges each counted address by its distance from the start of its function.
 * A second one in a function may come from code that -flto inlined, so it
 * counts as evidence only if the range looks wrong too.
 */
static struct tally
tally_hooks(const struct inquiry *inquiry, bool doubts_range)
{
	const struct mon_pair *last = NULL, *entered = NULL;
	struct tally tally = {0};

	for (size_t i = 0; i < inquiry->hooks.count; i++) {
		const uint64_t address = inquiry->hooks.pairs[i].key;
		const bool is_timed = inquiry->hooks.pairs[i].value != 0;
		const struct mon_pair *symbol = symbol_before(inquiry, address);
		uint64_t offset;

		if (symbol == NULL ||
		    (symbol == entered && !is_timed && !doubts_range))
			continue;
		offset = address - symbol->key;
		tally.count++;
		if ((symbol == last && doubts_range) ||
		    offset > (is_timed ? 1 : LONGEST_PROLOGUE) ||
		    (symbol->value > 0 && offset > symbol->value))
			tally.impossible++;
		else if (offset > USUAL_PROLOGUE)
			tally.unlikely++;
		else
			entered = symbol;
		last = symbol;
	}
	return tally;
}

/*
 * For a listing or an unknown CPU, whose instructions cannot be checked:
 * whether too many counted addresses are far from the start of a function.
 */
static bool
hooks_are_misplaced(struct inquiry *inquiry)
{
	const bool has_same_end = ends_at_etext(inquiry);
	const bool doubts_range = !has_same_end &&
	    inquiry->profile->origin != FROM_NOTES &&
	    inquiry->program->ends.count > 0 && begins_at_start_up(inquiry);
	const struct tally tally = tally_hooks(inquiry, doubts_range);
	const size_t astray = tally.unlikely + tally.impossible;

	set_refusal(&inquiry->evidence,
	    "%zu of the %zu addresses that have counts are not where a "
	    "function begins",
	    astray, tally.count);
	if (doubts_range && tally.impossible > 0)
		return true;
	if (tally.count >= MANY_FUNCTIONS)
		return 4 * astray > tally.count;
	return !has_same_end &&
	    2 * (tally.count < FEW_FUNCTIONS ? tally.impossible : astray) >
	    tally.count;
}

static bool
is_of_another_build(struct inquiry *inquiry)
{
	const struct object *program = inquiry->program;

	if (range_is_wrong(inquiry))
		return true;
	if (program->is_binary && knows_calls(program))
		return code_is_wrong(inquiry);
	return !program->lacks_statics && !program->is_stripped &&
	    hooks_are_misplaced(inquiry);
}

void
look_for_another_build(const struct profile *profile, struct object *program,
    struct advice *advice)
{
	struct inquiry inquiry = {.profile = profile,
	    .program = program,
	    .symbols = list_symbol_addresses(program),
	    .hooks = list_hooks(&profile->mon, program)};

	if (is_of_another_build(&inquiry)) {
		program->seems_rebuilt = true;
		advise(advice,
		    "%s and %s: one seems to be from another build, so the "
		    "names may be wrong: %s; %s",
		    profile->path, program->path, inquiry.evidence.text,
		    program->is_binary ? "name the program that ran" :
					 "run nm on the program that ran");
	}
	free(inquiry.symbols.pairs);
	free(inquiry.hooks.pairs);
}

static bool
has_addresses_in(const struct mon_profile *mon, const struct object *program)
{
	const uint64_t low = mon->images->low, high = mon->images->high;
	size_t inside = 0, outside = 0;

	for (size_t i = 0; i < mon->arc_count; i++)
		if (is_code_of(program, mon->arcs[i].callee))
			inside++;
		else if (mon->arcs[i].callee.image == PROGRAM_IMAGE)
			outside++;
	return outside <= inside &&
	    (low >= high ||
		(low < program->code_high && program->code_low < high));
}

bool
fits_program(const struct profile *profile, const struct object *program,
    struct refusal *why)
{
	if (program->is_binary && program->layout != profile->layout)
		return refuse(why,
		    "%s: the profile of another program: it is %s, and "
		    "%s is %s; name the program that ran",
		    profile->path, profile->layout->name, program->path,
		    program->layout->name);
	if (!has_addresses_in(&profile->mon, program))
		return refuse(why,
		    "%s: the profile of another program or build: its "
		    "addresses are not those of %s; name the one that ran",
		    profile->path, program->path);
	return true;
}
