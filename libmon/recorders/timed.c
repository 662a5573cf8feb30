#include "recorders/timed.h"
#include "format/support.h"
#include "os/memory.h"
#include "recorders/recorder.h"
#include "storage/arena.h"
#include "storage/header.h"
#include "unwind/frames.h"

enum {
	FRAMES_AT_ONCE = 256,
	CLOCK_TICKS = 1 << 30,
	COST_ROUNDS = 15,
	COST_CALLS = 128
};

struct mon_timed mon_timed;

static struct mon_timing *spares;
static struct mon_timing *forking; /* the stack that a new child inherits */
static bool was_timed;
static struct moment {
	uint64_t ticks, ns;
} first;
static uint64_t first_date;
static uint64_t clock_ns; /* that CLOCK_TICKS take */

static void
begin_stack(struct mon_timing *timing, struct mon_track *track)
{
	timing->track = track;
	timing->root.entry.stack = UINTPTR_MAX;
	timing->root.node = &timing->idle;
	timing->root.child_links = mon_child_links(track, NULL);
	timing->cursor->charged_until = mon_arch_ticks();
	timing->void_until = timing->clock;
}

/* Rounds up, so that a call of the same length does not come here again. */
void
mon_keep_longest(const struct mon_timing *timing, const struct mon_frame *frame)
{
	struct mon_live_node *node = frame->node;
	const uint64_t kind = node->kind, began = frame->began;
	uint64_t digits = timing->clock -
	    ((int64_t)(timing->void_until - began) > 0 ? timing->void_until :
							 began);
	uint64_t shift = 0;

	if ((int64_t)digits <= (int64_t)mon_live_longest(kind))
		return;
	for (; digits >> MON_LIVE_DIGITS != 0; shift++)
		digits = (digits + 1) / 2;
	node->kind = (kind & ~MON_LIVE_LONGEST_BITS) |
	    shift << MON_LIVE_SHIFT_AT | digits << MON_LIVE_DIGITS_AT;
}

void
mon_measure_calls_above(
    const struct mon_timing *timing, const struct mon_frame *frame)
{
	for (const struct mon_frame *inner = timing->top;
	     inner != frame && inner->outer != NULL; inner = inner->outer)
		mon_measure_call(timing, inner);
}

static uint64_t
median(uint64_t values[COST_ROUNDS])
{
	for (size_t i = 1; i < COST_ROUNDS; i++)
		for (size_t j = i; j > 0 && values[j - 1] > values[j]; j--) {
			uint64_t larger = values[j - 1];

			values[j - 1] = values[j];
			values[j] = larger;
		}
	return values[COST_ROUNDS / 2];
}

/* Times empty calls on a stack and a tree that are made for the purpose. */
static void
measure_costs(void (*empty_call)(void))
{
	const uintptr_t address = (uintptr_t)&mon_timed;
	struct mon_index *index = mon_keep(sizeof(*index) + 2 * sizeof(void *));
	struct mon_live_node node = {.address = address, .site = address};
	struct mon_track track = {.index = index};
	struct mon_live_cursor cursor = {.links = 0};
	struct mon_timing timing = {
	    .hook = &timing.idle, .top = &timing.root, .cursor = &cursor};
	struct mon_frame frame = {.outer = &timing.root};
	uint64_t entries[COST_ROUNDS], exits[COST_ROUNDS];

	if (index == NULL)
		return;
	index->mask = 1;
	index->nodes[mon_index_start(index, 0, address, address)] = &node;
	node.private_link = (uintptr_t)&node;
	timing.root.inner = &frame;
	mon_self()->timing = &timing;
	mon_timed.mode = MON_TIMED_COUNTING;
	for (size_t round = 0; round < COST_ROUNDS; round++) {
		timing.idle.time = node.time = 0;
		begin_stack(&timing, &track);
		for (int call = 0; call < COST_CALLS; call++)
			empty_call();
		entries[round] = timing.idle.time;
		exits[round] = node.time;
	}
	mon_self()->timing = NULL;
	mon_timed.entry_cost = (median(entries) + COST_CALLS / 2) / COST_CALLS;
	mon_timed.exit_cost = (median(exits) + COST_CALLS / 2) / COST_CALLS;
}

/*
 * A preemption between the two readings would stretch every time in the report.
 * So of a few pairs, this takes the one that was read most quickly.
 */
static struct moment
read_both_clocks(void)
{
	struct moment best = {0, 0};
	uint64_t least_ticks = UINT64_MAX;

	for (int pairs = 0; pairs < 3; pairs++) {
		const uint64_t before = mon_arch_ticks();
		const uint64_t ns = mon_os_monotonic_ns();
		const uint64_t ticks = mon_arch_ticks() - before;

		if (ticks < least_ticks) {
			least_ticks = ticks;
			best = (struct moment){before, ns};
		}
	}
	return best;
}

void
mon_timed_update_clock(void)
{
	const struct moment now = read_both_clocks();

	clock_ns =
	    mon_scale(CLOCK_TICKS, now.ns - first.ns, now.ticks - first.ticks);
	mon_header_set_clock(CLOCK_TICKS, clock_ns);
	mon_flag_set(MON_TIMED, true);
	mon_flag_set(MON_HAS_LONGEST, true);
}

void
mon_timed_switch_on(void (*empty_call)(void), bool counting)
{
	mon_contexts_reset(); /* samples are in another unit */
	first = read_both_clocks();
	first_date = mon_os_date_ns();
	measure_costs(empty_call);
	mon_timed_update_clock();
	if (!counting)
		mon_timed.mode = MON_TIMED_PAUSED;
}

static bool
is_same_function(const struct mon_live_node *node, struct mon_call call)
{
	return mon_context_call(node).callee == call.callee &&
	    (uint32_t)node->images == (uint32_t)call.images;
}

/* The one node for all of a function's calls below a parent, from any site. */
static struct mon_live_node *
elided_node(
    struct mon_track *track, struct mon_live_node *parent, struct mon_call call)
{
	call.site = 0;
	call.images = (uint32_t)call.images;
	return mon_context(track, parent, MON_ENTRY | MON_LIVE_ELIDED, call);
}

/* The same for the calls whose callers are not kept. */
static struct mon_live_node *
callerless_node(struct mon_track *track, struct mon_call call)
{
	struct mon_live_node *gap = mon_context_root(track, MON_GAP);

	return gap != NULL ? elided_node(track, gap, call) : NULL;
}

/*
 * The node that takes a call's time and its callees.  For a function that is
 * on the stack already, that is not the node that counts the call, but an
 * elided one below the last function that was new to the stack.  So recursion
 * of any depth needs only a few nodes, and each function stays on the path.
 */
static struct mon_live_node *
home_for(struct mon_track *track, struct mon_live_node *counter)
{
	struct mon_call call = mon_context_call(counter);
	struct mon_live_node *caller = mon_context_parent(counter);
	struct mon_live_node *node = caller;
	size_t depth = 0;

	for (; node != NULL && !is_same_function(node, call); depth++)
		node = mon_context_parent(node);
	if (node != NULL)
		return elided_node(track,
		    (caller->kind & MON_LIVE_ELIDED) != 0 ?
			mon_context_parent(caller) :
			caller,
		    call);
	if (depth >= MON_MOST_FRAMES)
		mon_fact_add(MON_DEEP_STACKS, 1);
	else if (!mon_contexts_crowded())
		return counter;
	return callerless_node(track, call);
}

/*
 * Once the tree is crowded, a new call is counted below its caller's callerless
 * node.  Those nodes are bounded by the number of call sites, not of stacks.
 */
static struct mon_live_node *
find_or_add_counter(
    struct mon_track *track, struct mon_live_node *caller, struct mon_call call)
{
	if (mon_contexts_crowded() &&
	    mon_context_find(track, caller, MON_ENTRY, call) == NULL) {
		mon_fact_add(MON_CUT_STACKS, 1);
		if (caller != NULL &&
		    (caller = callerless_node(
			 track, mon_context_call(caller))) == NULL)
			return NULL;
	}
	return mon_context(track, caller, MON_ENTRY, call);
}

static struct mon_live_node *
counter_for(struct mon_track *track, const struct mon_frame *caller,
    struct mon_call call)
{
	struct mon_live_node *counter = find_or_add_counter(
	    track, caller->outer ? caller->node : NULL, call);

	if (counter == NULL)
		return NULL;
	if (counter->private_link == 0)
		counter->private_link = (uintptr_t)home_for(track, counter);
	call.settled &= counter->private_link != 0;
	counter->address = call.callee | (call.settled ? 0 : MON_LIVE_RETIRED);
	return counter->private_link != 0 ? counter : NULL;
}

static bool
add_frames(struct mon_frame *last)
{
	struct mon_frame *frames = mon_keep(FRAMES_AT_ONCE * sizeof(*frames));

	for (size_t i = 0; frames != NULL && i < FRAMES_AT_ONCE; i++) {
		frames[i].outer = last;
		last = last->inner = &frames[i];
	}
	return frames != NULL;
}

struct mon_live_node *
mon_timing_counter(
    struct mon_timing *timing, struct mon_frame *top, struct mon_call call)
{
	if (top->inner == NULL && !add_frames(top))
		return NULL;
	return counter_for(timing->track, top, call);
}

static bool
add_cursor(struct mon_timing *timing)
{
	struct mon_live_cursor *cursor =
	    mon_arena_take(MON_LIVE_CURSOR, sizeof(*cursor));

	if (cursor == NULL)
		return false;
	cursor->anchor_ticks = first.ticks;
	cursor->anchor_date = first_date;
	mon_arena_publish();
	timing->cursor = cursor;
	return true;
}

static bool
attach(struct mon_timing *timing, struct mon_track *track)
{
	const struct mon_live_node *gap;

	if (track == NULL ||
	    (timing->hook = mon_context_root(track, MON_HOOK)) == NULL ||
	    (gap = mon_context_root(track, MON_GAP)) == NULL)
		return false;
	timing->gap_links = mon_child_links(track, gap);
	begin_stack(timing, track);
	timing->cursor->is_running = mon_timed.mode == MON_TIMED_COUNTING;
	track->timing = timing;
	return true;
}

/*
 * For a thread's last destructors, which run after it has given up its stack of
 * calls.
 */
void
mon_timed_count_only(struct mon_track *track, const struct mon_entry *entry)
{
	struct mon_live_node *node =
	    track ? mon_context_root(track, MON_GAP) : NULL;

	if (node != NULL)
		node = mon_context(track, node, MON_ENTRY,
		    mon_identify_call(entry->site, entry->function));
	if (node != NULL)
		node->count++;
	else
		mon_fact_add(MON_LOST_CALLS, 1);
}

bool
mon_timing_attach(struct mon_track *own)
{
	if (spares == NULL)
		spares = mon_keep(sizeof(*spares));
	if (mon_self()->finished || spares == NULL ||
	    (spares->cursor == NULL && !add_cursor(spares)) ||
	    !attach(spares, own))
		return false;
	mon_set_top(spares, &spares->root);
	spares->misses_frames = false;
	mon_self()->timing = spares;
	spares = spares->next_spare;
	return true;
}

struct mon_frame *
mon_frame_alive(const struct mon_timing *timing, uintptr_t stack_pointer)
{
	struct mon_frame *frame = timing->top;

	while (frame->entry.stack < stack_pointer - MON_ARCH_PUSHED_ARGUMENTS)
		frame = frame->outer;
	/*
	 * A pointer above every frame is on another stack, and rules none out.
	 */
	return frame->outer != NULL ? frame : timing->top;
}

static void
tell_doubts(struct mon_timing *timing)
{
	const uint64_t switches = timing->seen.switches;
	const uint64_t ticks = timing->seen.doubtful_ticks;

	mon_fact_add(MON_COROUTINE_SWITCHES, switches - timing->told.switches);
	mon_fact_add(MON_DOUBTFUL_NS,
	    mon_scale(
		ticks - timing->told.doubtful_ticks, clock_ns, CLOCK_TICKS));
	timing->told.switches = switches;
	timing->told.doubtful_ticks = ticks;
}

/*
 * A frame that a jump has left looks alive to a sample that is taken deep in
 * untimed code.  So after a jump that was announced, the next hook charges the
 * time; and if it finds any other, it doubts what the samples charged.
 */
static void
charge_sample(struct mon_timing *timing, uintptr_t stack_pointer)
{
	const struct mon_frame *frame = mon_frame_alive(timing, stack_pointer);
	const uint64_t before = mon_unconfirmed_ticks(timing);
	uint64_t ticks;

	if (mon_has_jumped(timing))
		return;
	ticks = mon_charge(timing, frame->node, 0, mon_arch_ticks());
	timing->sampled.until = timing->cursor->charged_until;
	timing->sampled.ticks = before + (frame == timing->top ? ticks : 0);
}

static void
charge_top(struct mon_timing *timing)
{
	const uint64_t ticks =
	    mon_charge(timing, timing->top->node, 0, mon_arch_ticks());

	if (mon_has_jumped(timing))
		mon_fact_add(
		    MON_DOUBTFUL_NS, mon_scale(ticks, clock_ns, CLOCK_TICKS));
	mon_measure_calls_above(timing, &timing->root);
}

void
mon_timing_flush(struct mon_track *track, uintptr_t stack_pointer)
{
	struct mon_timing *timing = track->timing;

	if (timing == NULL || mon_timed.mode != MON_TIMED_COUNTING)
		return;
	if (stack_pointer != 0)
		charge_sample(timing, stack_pointer);
	else
		charge_top(timing);
	tell_doubts(timing);
}

static void
finish(struct mon_track *track)
{
	if (track->timing == NULL)
		return;
	mon_timing_flush(track, 0);
	track->timing->cursor->is_running = false;
	track->timing->next_spare = spares;
	spares = track->timing;
	mon_self()->timing = track->timing = NULL;
}

static void
pause_timing(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next) {
		mon_timing_flush(track, 0);
		if (track->timing != NULL)
			track->timing->cursor->is_running = false;
	}
	if (mon_is_timed())
		mon_timed.mode = MON_TIMED_PAUSED;
}

static void
resume_timing(void)
{
	if (mon_timed.mode == MON_TIMED_REFUSED)
		mon_timed.mode = MON_TIMED_UNUSED;
	if (!mon_is_timed())
		return;
	mon_timed_update_clock();
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->timing != NULL) {
			track->timing->cursor->charged_until = mon_arch_ticks();
			track->timing->cursor->is_running = true;
		}
	mon_timed.mode = MON_TIMED_COUNTING;
}

static void
reset(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->timing != NULL)
			track->timing->void_until = track->timing->clock;
}

/* Until inherit() has run, the child's hooks do nothing. */
static void
forget(void)
{
	spares = NULL;
	forking = mon_self()->timing;
	mon_self()->timing = NULL;
	was_timed = mon_is_timed();
	if (was_timed)
		mon_timed.mode = MON_TIMED_REFUSED;
}

/* Gives the calls in progress contexts in the child's own tree. */
static void
inherit(void)
{
	struct mon_timing *timing = forking;
	struct mon_frame *frame;

	if (was_timed)
		mon_timed.mode = MON_TIMED_PAUSED;
	if (timing == NULL || !add_cursor(timing) ||
	    !attach(timing, mon_self()->track))
		return;
	mon_self()->timing = timing;
	for (frame = &timing->root; frame != timing->top;
	     frame = frame->inner) {
		struct mon_frame *inner = frame->inner;
		struct mon_call call =
		    mon_identify_call(inner->entry.site, inner->entry.function);
		struct mon_live_node *counter;

		call.settled = false; /* a first call takes the slow path */
		if ((counter = counter_for(timing->track, frame, call)) == NULL)
			break;
		inner->node = (void *)(uintptr_t)counter->private_link;
		inner->child_links =
		    mon_child_links(timing->track, inner->node);
	}
	timing->misses_frames |= frame != timing->top;
	mon_set_top(timing, frame);
}

static void
lend(struct mon_track *own)
{
	(void)own;
	mon_self()->timing = NULL;
}

static void
take_back(struct mon_track *own)
{
	mon_self()->timing = own->timing;
}

const struct mon_recorder mon_timed_recorder = {
    .process = {[MON_ON_PAUSE] = pause_timing,
	[MON_ON_RESUME] = resume_timing,
	[MON_ON_RESET] = reset,
	[MON_ON_FORGET] = forget,
	[MON_ON_FORKED] = inherit},
    .thread = {[MON_ON_END] = finish,
	[MON_ON_VFORK] = lend,
	[MON_ON_VFORK_OVER] = take_back}};
