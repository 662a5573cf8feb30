#include "input/gaps.h"

#include <inttypes.h>

#include "base/file.h"
#include "format/support.h"

static const struct {
	enum mon_fact fact;
	bool spares_calls;
	const char *what;
} losses[] = {
    {MON_LOST_CALLS, false, "calls that were lost, for want of memory"},
    {MON_VFORK_CALLS, false,
	"calls that children of vfork made, which are not counted"},
    {MON_LOST_SAMPLES, true,
	"samples that were lost, for want of memory, and whose time is "
	"unsampled"},
    {MON_CUT_STACKS, true,
	"stacks that were kept without their callers, for want of room"},
    {MON_DEEP_STACKS, true,
	"stacks that were cut, as they had over 2,048 frames, and that lack "
	"some callers"},
    {MON_UNSAMPLED_THREADS, true,
	"threads that the system refused a timer, and that have counts but no "
	"times"},
};

#define LEFT_OUT "processes that were left out when the profile was made"
#define UNFOUND                                                                \
	"forked processes that made calls, but left no profile here: %" PRIu64 \
	"; set PROFDIR to a directory that all of them may write"
#define UNCOUNTED                                                            \
	"the calls in %s are not counted: it was loaded with RTLD_DEEPBIND " \
	"or dlmopen, and so calls another hook; load it with a plain dlopen"
#define PARTIAL                                                           \
	"the profile is partial: the live file could not grow, so later " \
	"calls and samples are missing; make room on its disk, or raise " \
	"the limit on file size"

static void
add(struct gaps *gaps, struct gap gap)
{
	gaps->items = make_room(gaps->items, gaps->count, sizeof(gap));
	gaps->items[gaps->count++] = gap;
}

static void
add_processes(
    struct gaps *gaps, const struct profile *profile, struct arena *arena)
{
	const uint64_t *run = profile->mon.run;
	const uint64_t known =
	    mon_saturating_add(run[MON_CHILDREN_HELD], run[MON_LEFT_OUT]);

	if (profile->absence != NULL)
		add(gaps, (struct gap){profile->absence, .is_told = true});
	else if (run[MON_LEFT_OUT] > 0)
		add(gaps,
		    (struct gap){
			.text = arena_printf(
			    arena, LEFT_OUT ": %" PRIu64, run[MON_LEFT_OUT])});
	if (!has_ended(run))
		add(gaps,
		    (struct gap){"the run did not finish", .is_told = true});
	if (run[MON_CALLING_CHILDREN] > known)
		add(gaps,
		    (struct gap){.text = arena_printf(arena, UNFOUND,
				     run[MON_CALLING_CHILDREN] - known)});
}

struct gaps
list_gaps(const struct profile *profile, struct arena *arena)
{
	const struct mon_profile *mon = &profile->mon;
	struct gaps gaps = {0};

	add_processes(&gaps, profile, arena);
	for (size_t i = 0; i < COUNT_OF(losses); i++)
		if (mon->run[losses[i].fact] > 0)
			add(&gaps,
			    (struct gap){
				arena_printf(arena, "%s: %" PRIu64,
				    losses[i].what, mon->run[losses[i].fact]),
				.spares_calls = losses[i].spares_calls});
	for (size_t i = 0; i < mon->image_count; i++)
		if ((mon->images[i].flags & MON_IMAGE_UNCOUNTED) != 0)
			add(&gaps,
			    (struct gap){.text = arena_printf(arena, UNCOUNTED,
					     base_name(mon->images[i].path))});
	if ((mon->run[MON_FLAGS] & MON_PARTIAL) != 0)
		add(&gaps, (struct gap){.text = PARTIAL});
	if (profile->is_overrun)
		add(&gaps,
		    (struct gap){
			"its table of calls overflowed", .is_told = true});
	return gaps;
}

uint64_t
count_calls(const struct mon_profile *mon)
{
	uint64_t calls = 0;

	for (size_t i = 0; i < mon->arc_count; i++)
		if (!mon->arcs[i].is_import)
			calls = mon_saturating_add(calls, mon->arcs[i].calls);
	for (size_t i = 0; i < mon->context_count; i++)
		if (mon->contexts[i].kind == MON_ENTRY)
			calls =
			    mon_saturating_add(calls, mon->contexts[i].count);
	return calls;
}

void
add_weight(struct weight *weight, const struct mon_profile *mon)
{
	weight->calls += count_calls(mon);
	weight->cpu_ns += mon->run[MON_CPU_NS];
}

bool
outweighs(struct weight one, struct weight other)
{
	return one.calls != other.calls ? one.calls > other.calls :
					  one.cpu_ns > other.cpu_ns;
}

bool
may_lack_calls(const uint64_t *run)
{
	return !has_ended(run) &&
	    (run[MON_FLAGS] & (MON_HOOKED | MON_TIMED)) != 0;
}

void
note_left_out(struct profile *total, uint64_t count, const char *cause)
{
	total->mon.run[MON_LEFT_OUT] =
	    mon_saturating_add(total->mon.run[MON_LEFT_OUT], count);
	if (total->absence == NULL)
		total->absence = arena_printf(&total->memory, "%s", cause);
}
