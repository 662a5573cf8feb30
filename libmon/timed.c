#include "timed.h"
#include "arena.h"
#include "format/support.h"
#include "memory.h"
#include "recording.h"

enum {
	FRAMES_AT_ONCE = 256,
	CLOCK_TICKS = 1 << 30,
	COST_ROUNDS = 15,
	COST_CALLS = 128
};

struct mon_timed mon_timed;

static struct mon_timing *spares;
static uint64_t first_ticks, first_ns;

static void
begin_stack(struct mon_timing *timing, struct mon_track *track)
{
	timing->track = track;
	timing->root.entry.stack = UINTPTR_MAX;
	timing->root.node = &timing->idle;
	timing->root.child_links = mon_child_links(track, NULL);
	timing->charged_until = mon_arch_ticks();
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
measure_costs(void)
{
	const uintptr_t address = (uintptr_t)&mon_timed;
	struct mon_index *index = mon_keep(sizeof(*index) + 2 * sizeof(void *));
	struct mon_live_node node = {.address = address, .site = address};
	struct mon_track track = {.index = index};
	struct mon_timing timing = {.hook = &timing.idle, .top = &timing.root};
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
			mon_timed_empty_call();
		entries[round] = timing.idle.time;
		exits[round] = node.time;
	}
	mon_self()->timing = NULL;
	mon_timed.entry_cost = (median(entries) + COST_CALLS / 2) / COST_CALLS;
	mon_timed.exit_cost = (median(exits) + COST_CALLS / 2) / COST_CALLS;
}

void
mon_timed_update_clock(void)
{
	uint64_t ticks = mon_arch_ticks() - first_ticks;
	uint64_t ns = mon_os_monotonic_ns() - first_ns;

	mon_header->clock_ns = mon_scale(CLOCK_TICKS, ns, ticks);
	mon_header->clock_ticks = CLOCK_TICKS;
	mon_header->run[MON_FLAGS] |= MON_TIMED;
}

bool
mon_timed_begin(void)
{
	struct mon_os_guard guard;

	if (!mon_os_prepare())
		return false;
	mon_start_unasked();
	if (!mon_enter(&guard))
		return false;
	if (mon_timed.mode == MON_TIMED_UNUSED && mon_header == NULL) {
		mon_timed.mode = MON_TIMED_REFUSED;
	} else if (mon_timed.mode == MON_TIMED_UNUSED) {
		mon_contexts_reset(); /* samples are in another unit */
		first_ticks = mon_arch_ticks();
		first_ns = mon_os_monotonic_ns();
		measure_costs();
		mon_timed_update_clock();
		if (!mon_is_counting())
			mon_timed.mode = MON_TIMED_PAUSED;
	}
	mon_leave(&guard);
	return mon_is_timed();
}

static bool
is_same_function(const struct mon_live_node *node, struct mon_call call)
{
	return mon_context_call(node).callee == call.callee &&
	    (uint32_t)node->images == (uint32_t)call.images;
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
	if (node != NULL) {
		node = (caller->kind & MON_LIVE_ELIDED) != 0 ?
		    mon_context_parent(caller) :
		    caller;
	} else if (depth < MON_MOST_FRAMES && !mon_contexts_crowded()) {
		return counter;
	} else {
		mon_header->run[MON_CUT_STACKS]++;
		if ((node = mon_context_root(track, MON_GAP)) == NULL)
			return NULL;
	}
	call.site = 0;
	call.images = (uint32_t)call.images;
	return mon_context(track, node, MON_ENTRY | MON_LIVE_ELIDED, call);
}

static struct mon_live_node *
counter_for(struct mon_track *track, const struct mon_frame *caller,
    struct mon_call call)
{
	struct mon_live_node *counter = mon_context(
	    track, caller->outer ? caller->node : NULL, MON_ENTRY, call);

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
mon_timing_extend(struct mon_timing *timing, struct mon_frame *top,
    const struct mon_entry *entry)
{
	struct mon_live_node *counter = NULL;
	struct mon_os_guard guard;
	struct mon_call call;

	if (!mon_enter(&guard))
		return NULL;
	call = mon_identify_call(entry->site, entry->function, &guard);
	if (mon_is_timed() && (top->inner != NULL || add_frames(top)))
		counter = counter_for(timing->track, top, call);
	if (mon_is_counting()) {
		mon_header->run[MON_LOST_CALLS] += counter == NULL;
		mon_keep_current();
	}
	mon_leave(&guard);
	if (mon_timed.mode == MON_TIMED_COUNTING)
		mon_charge(timing, timing->hook, 0);
	return counter;
}

static bool
attach(struct mon_timing *timing, struct mon_track *track)
{
	if (track == NULL ||
	    (timing->hook = mon_context_root(track, MON_HOOK)) == NULL)
		return false;
	begin_stack(timing, track);
	track->timing = timing;
	return true;
}

/* A thread's last destructors are counted, but have no stack to be timed on. */
static void
count_untimed(struct mon_track *track, const struct mon_entry *entry)
{
	struct mon_live_node *node =
	    track ? mon_context_root(track, MON_GAP) : NULL;

	if (node != NULL)
		node = mon_context(track, node, MON_ENTRY,
		    mon_identify_call(entry->site, entry->function, NULL));
	if (node != NULL)
		node->count++;
	else
		mon_header->run[MON_LOST_CALLS]++;
}

struct mon_timing *
mon_timing_open(const struct mon_entry *entry)
{
	struct mon_local *self = mon_self();
	struct mon_os_guard guard;

	if (!mon_enter(&guard))
		return NULL;
	if (self->timing == NULL && mon_is_timed()) {
		struct mon_track *track = mon_track_self();

		if (spares == NULL)
			spares = mon_keep(sizeof(*spares));
		if (!self->finished && spares != NULL &&
		    attach(spares, track)) {
			spares->top = &spares->root;
			self->timing = spares;
			spares = spares->next_spare;
		} else if (mon_is_counting()) {
			count_untimed(track, entry);
		}
	}
	mon_leave(&guard);
	return self->timing;
}

void
mon_timing_flush(struct mon_track *track, uintptr_t stack_pointer)
{
	const struct mon_frame *frame;

	if (track->timing == NULL || mon_timed.mode != MON_TIMED_COUNTING)
		return;
	if (stack_pointer != 0)
		stack_pointer -= MON_ARCH_PUSHED_ARGUMENTS;
	for (frame = track->timing->top; frame->entry.stack < stack_pointer;)
		frame = frame->outer;
	/* Off its own stack, a thread tells nothing of its frames. */
	if (frame->outer == NULL)
		frame = track->timing->top;
	mon_charge(track->timing, frame->node, 0);
}

void
mon_timing_finish(struct mon_track *track)
{
	if (track->timing == NULL)
		return;
	mon_timing_flush(track, 0);
	track->timing->next_spare = spares;
	spares = track->timing;
	mon_self()->timing = track->timing = NULL;
}

void
mon_timed_pause(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		mon_timing_flush(track, 0);
	if (mon_is_timed())
		mon_timed.mode = MON_TIMED_PAUSED;
}

void
mon_timed_resume(void)
{
	if (mon_timed.mode == MON_TIMED_REFUSED)
		mon_timed.mode = MON_TIMED_UNUSED;
	if (!mon_is_timed())
		return;
	mon_timed_update_clock();
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->timing != NULL)
			track->timing->charged_until = mon_arch_ticks();
	mon_timed.mode = MON_TIMED_COUNTING;
}

void
mon_timed_inherit(void)
{
	struct mon_timing *timing = mon_self()->timing;
	struct mon_frame *frame;

	spares = NULL;
	if (mon_is_timed())
		mon_timed.mode =
		    mon_header ? MON_TIMED_PAUSED : MON_TIMED_REFUSED;
	if (timing == NULL)
		return;
	if (mon_header == NULL || !attach(timing, mon_track_self())) {
		mon_self()->timing = NULL;
		return;
	}
	for (frame = &timing->root; frame != timing->top;
	     frame = frame->inner) {
		struct mon_frame *inner = frame->inner;
		struct mon_live_node *counter =
		    counter_for(timing->track, frame,
			mon_identify_call(
			    inner->entry.site, inner->entry.function, NULL));

		if (counter == NULL)
			break;
		inner->node = (void *)(uintptr_t)counter->private_link;
		inner->child_links =
		    mon_child_links(timing->track, inner->node);
	}
	timing->top = frame;
}
