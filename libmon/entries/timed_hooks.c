/*
 * The hooks of -finstrument-functions.  A signal handler may run them between
 * any two instructions of either, and may never return; longjmp and exceptions
 * skip exits.  So they set no flag, and tell dead frames by the stack pointer,
 * which on every target is lower in a callee.
 */
#include <stdatomic.h>

#include "entries/timed.h"
#include "jumps.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RARE __attribute__((noinline))

enum {
	PAGE = 4096,
	NEARBY = 16 * 1024, /* two call sites that may be of one function */
	FAR = 8 << 20,	  /* a caller's and a callee's frames are never this far
			     apart */
	MOST_SKIPPED = 64 /* frames searched for a caller, or an exit's own */
};

MON_PUBLIC void __cyg_profile_func_enter(void *function, void *site);
MON_PUBLIC void __cyg_profile_func_exit(void *function, void *site);

static void empty_call(void);

static inline struct mon_live_node *
find_node(const struct mon_timing *timing, uint64_t links, uintptr_t site,
    uintptr_t function)
{
	const struct mon_index *index = timing->track->index;
	size_t i = mon_index_start(index, links, site, function);
	struct mon_live_node *node;

	while ((node = index->nodes[i]) != NULL &&
	    (node->address != function || node->site != site ||
		node->links != links))
		i = (i + 1) & index->mask;
	return node;
}

static inline struct mon_live_node *
find_callee(const struct mon_timing *timing, const struct mon_frame *caller,
    const struct mon_entry *entry)
{
	return find_node(
	    timing, caller->child_links, entry->site, entry->function);
}

/* Where a crowded tree counts the calls that it has no context for. */
static struct mon_live_node *
find_when_crowded(const struct mon_timing *timing,
    const struct mon_frame *caller, const struct mon_entry *entry)
{
	const struct mon_live_node *stand_in;

	if (!mon_contexts_crowded() || caller->outer == NULL)
		return NULL;
	stand_in =
	    find_node(timing, timing->gap_links, 0, caller->entry.function);
	return stand_in == NULL ?
	    NULL :
	    find_node(timing, mon_child_links(timing->track, stand_in),
		entry->site, entry->function);
}

static inline uint64_t
charge(struct mon_timing *timing, const struct mon_frame *frame, uint64_t cost,
    uint64_t now)
{
	return mon_timed.mode == MON_TIMED_COUNTING ?
	    mon_charge(timing, frame->node, cost, now) :
	    0;
}

/*
 * Charges the frame that a slow path has found to be running.  If that is not
 * the top one, the program has jumped.  A jump that was announced has had the
 * time before it charged already; with any other, that time is in doubt.
 */
static void
charge_survivor(struct mon_timing *timing, const struct mon_frame *frame,
    uint64_t cost, uint64_t now)
{
	const uint64_t unconfirmed = mon_unconfirmed_ticks(timing);
	uint64_t ticks;

	mon_measure_calls_above(timing, frame);
	ticks = charge(timing, frame, cost, now);
	if (frame != timing->top && !mon_has_jumped(timing))
		mon_arch_add(&timing->seen.doubtful_ticks, unconfirmed + ticks);
}

/*
 * A signal handler that interrupts this uses the same frame for its own calls,
 * and leaves a lower stack pointer in it.  So the stack pointer is stored
 * first, and the frame is filled again if that has changed by the end.
 */
static inline void
push(struct mon_timing *timing, struct mon_frame *caller,
    const struct mon_entry *entry, struct mon_live_node *counter,
    bool on_signal_stack)
{
	struct mon_live_node *node = (void *)(uintptr_t)counter->private_link;
	struct mon_frame *frame = caller->inner;
	uint64_t child_links;

	if (node == NULL) /* a handler has forked, and this is the child */
		return;
	child_links = mon_child_links(timing->track, node);
	if (mon_timed.mode == MON_TIMED_COUNTING)
		mon_arch_add(&counter->count, 1);
	do {
		frame->entry.stack = entry->stack;
		atomic_signal_fence(memory_order_seq_cst);
		frame->entry.function = entry->function;
		frame->entry.site = entry->site;
		frame->entry.hook = entry->hook;
		frame->began = timing->clock;
		frame->node = node;
		frame->child_links = child_links;
		frame->on_signal_stack = on_signal_stack;
		atomic_signal_fence(memory_order_seq_cst);
		mon_set_top(timing, frame);
		atomic_signal_fence(memory_order_seq_cst);
	} while (!LIKELY(frame->entry.stack == entry->stack));
}

/*
 * An inlined function has the same stack pointer and return address as the
 * function that holds it.  So does a second call of that function, after a
 * longjmp left the first.  The second call is known by its hook's return
 * address, which is already in one of the frames.
 */
static inline bool
is_inlined_in(const struct mon_frame *frame, const struct mon_entry *entry)
{
	if (frame->entry.site != entry->site)
		return false;
	for (; frame->entry.stack == entry->stack; frame = frame->outer)
		if (frame->entry.hook == entry->hook)
			return false;
	return true;
}

static inline bool
may_have_called(const struct mon_frame *frame, const struct mon_entry *entry)
{
	return frame->entry.stack > entry->stack ||
	    (frame->entry.stack == entry->stack && is_inlined_in(frame, entry));
}

/*
 * After a longjmp, the top frame may be one that is gone.  A new function with
 * a large frame has a lower stack pointer than that, and so looks like its
 * callee.  A true callee's return address lies on the stack between the two
 * stack pointers, so look for it there.
 */
static bool
has_called(const struct mon_frame *frame, const struct mon_entry *entry)
{
	const uintptr_t *word = (const uintptr_t *)entry->stack;

	if (!may_have_called(frame, entry))
		return false;
	if (frame->entry.site == entry->site)
		return true;
	for (; (uintptr_t)word < frame->entry.stack + MON_ARCH_PUSHED_ARGUMENTS;
	     word++) {
		if ((uintptr_t)word % PAGE == 0 &&
		    !mon_os_readable((uintptr_t)word))
			return true;
		if (mon_arch_code_address(*word) == entry->site)
			return true;
	}
	return false;
}

/*
 * On CPUs that save the return address at the low end of a frame, has_called()
 * can be fooled by a frame that is gone.  So also prefer an outer function
 * whose code starts closer before the call site, if its last call came from
 * nearby.
 */
static struct mon_frame *
nearest_caller(struct mon_frame *top, uintptr_t site)
{
	struct mon_frame *frame = top;

	for (int i = 0; i < MOST_SKIPPED && frame->outer != NULL;
	     i++, frame = frame->outer)
		if (site - frame->outer->entry.hook < site - top->entry.hook &&
		    site - frame->entry.site + NEARBY < 2 * (uintptr_t)NEARBY)
			top = frame->outer;
	return top;
}

static inline bool
may_be_next(const struct mon_frame *top, const struct mon_entry *entry)
{
	return may_have_called(top, entry) && top->inner != NULL &&
	    !top->on_signal_stack;
}

static bool
is_on_another_stack(const struct mon_frame *top, const struct mon_entry *entry)
{
	return top->outer != NULL &&
	    top->entry.stack - entry->stack + FAR > 2 * (uintptr_t)FAR;
}

static struct mon_frame *
find_caller(struct mon_timing *timing, const struct mon_entry *entry,
    bool on_signal_stack)
{
	struct mon_frame *top = timing->top;

	if (top->on_signal_stack == on_signal_stack &&
	    !mon_has_jumped(timing) && is_on_another_stack(top, entry) &&
	    (entry->stack < top->entry.stack ||
		entry->stack > timing->root.inner->entry.stack))
		mon_arch_add(&timing->seen.switches, 1);
	/* Addresses on the two stacks cannot be compared. */
	while (top->outer != NULL &&
	    (top->on_signal_stack == on_signal_stack ? !has_called(top, entry) :
						       top->on_signal_stack))
		top = top->outer;
	return top != timing->top ? nearest_caller(top, entry->site) : top;
}

static RARE void
enter_slowly(
    struct mon_timing *timing, const struct mon_entry *entry, uint64_t now)
{
	struct mon_frame *top = timing->top;
	struct mon_live_node *counter = may_be_next(top, entry) ?
	    find_when_crowded(timing, top, entry) :
	    NULL;
	const bool on_signal_stack =
	    counter == NULL && mon_os_on_signal_stack();

	if (counter == NULL) {
		top = find_caller(timing, entry, on_signal_stack);
		counter = find_callee(timing, top, entry);
	}
	charge_survivor(timing, top, mon_timed.entry_cost, now);
	mon_set_top(timing, top);
	if (counter == NULL || top->inner == NULL)
		counter = mon_timing_extend(timing, top, entry);
	if (counter != NULL)
		push(timing, top, entry, counter, on_signal_stack);
	else
		timing->misses_frames = true;
}

static RARE void
enter_first(const struct mon_entry *entry)
{
	struct mon_timing *timing;

	if (mon_timed.mode == MON_TIMED_REFUSED ||
	    (mon_timed.mode == MON_TIMED_UNUSED &&
		!mon_timed_begin(empty_call)))
		return;
	if ((timing = mon_timing_open(entry)) != NULL)
		enter_slowly(timing, entry, mon_arch_ticks());
}

/*
 * Before the first start there may be no thread-local storage yet.  A child
 * that ran no fork handler has its parent's timing until a slow path sees it.
 */
static inline struct mon_timing *
own_timing(void)
{
	return mon_is_timed() && mon_fork_page.is_known ? mon_self()->timing :
							  NULL;
}

MON_PUBLIC void
__cyg_profile_func_enter(void *function, void *site)
{
	const struct mon_entry entry = {
	    mon_arch_code_address((uintptr_t)function),
	    mon_arch_code_address((uintptr_t)site),
	    (uintptr_t)__builtin_dwarf_cfa(),
	    (uintptr_t)__builtin_return_address(0)};
	struct mon_timing *timing = own_timing();
	struct mon_live_node *counter;
	struct mon_frame *top;
	uint64_t now;

	if (timing == NULL) {
		struct mon_entry copy = entry;

		enter_first(&copy);
		return;
	}
	now = mon_arch_ticks();
	top = timing->top;
	if (LIKELY(may_be_next(top, &entry) &&
		(counter = find_callee(timing, top, &entry)) != NULL)) {
		charge(timing, top, mon_timed.entry_cost, now);
		push(timing, top, &entry, counter, false);
	} else {
		struct mon_entry copy = entry;

		enter_slowly(timing, &copy, now);
	}
}

static inline bool
is_frame_of(const struct mon_frame *frame, void *function, void *site)
{
	return frame->entry.function ==
	    mon_arch_code_address((uintptr_t)function) &&
	    frame->entry.site == mon_arch_code_address((uintptr_t)site);
}

/*
 * The exit hook may be reached by a jump, with the function's own frame gone;
 * but its caller's is still there.  An exit that matches no frame is that of a
 * call which was not recorded, or of a coroutine.
 */
static RARE void
leave_slowly(struct mon_timing *timing, void *function, void *site,
    uintptr_t stack, uint64_t now)
{
	const bool on_signal_stack = mon_os_on_signal_stack();
	struct mon_frame *frame = timing->top;

	while (frame->outer != NULL &&
	    (frame->outer->on_signal_stack == on_signal_stack ?
		    frame->outer->entry.stack < stack :
		    !on_signal_stack))
		frame = frame->outer;
	for (int i = 0; i < MOST_SKIPPED && frame->outer != NULL;
	     i++, frame = frame->outer)
		if (is_frame_of(frame, function, site)) {
			charge_survivor(
			    timing, frame, mon_timed.exit_cost, now);
			mon_measure_call(timing, frame);
			mon_set_top(timing, frame->outer);
			return;
		}
	charge(timing, timing->top, mon_timed.exit_cost, now);
	if (!timing->misses_frames)
		mon_arch_add(&timing->seen.switches, 1);
}

MON_PUBLIC void
__cyg_profile_func_exit(void *function, void *site)
{
	const uintptr_t stack = (uintptr_t)__builtin_dwarf_cfa();
	struct mon_timing *timing = own_timing();
	struct mon_frame *top;
	uint64_t now;

	if (timing == NULL)
		return;
	now = mon_arch_ticks();
	top = timing->top;
	if (LIKELY(is_frame_of(top, function, site) &&
		top->outer->entry.stack >= stack)) {
		charge(timing, top, mon_timed.exit_cost, now);
		mon_measure_call(timing, top);
		mon_set_top(timing, top->outer);
	} else {
		leave_slowly(timing, function, site, stack, now);
	}
}

MON_PUBLIC void
_mon_jump(enum mon_jump kind, void *stack)
{
	struct mon_timing *timing = own_timing();
	struct mon_frame *top;

	if (timing == NULL)
		return;
	top = timing->top;
	/* After a jump that no hook has followed, the top frame is dead. */
	if (kind == MON_CATCH && !mon_has_jumped(timing))
		charge(timing, top, 0, mon_arch_ticks());
	if (!top->on_signal_stack)
		top = mon_frame_alive(timing, (uintptr_t)stack);
	mon_measure_calls_above(timing, top);
	charge(timing, top, 0, mon_arch_ticks());
	mon_set_top(timing, top);
	if (kind == MON_SWITCH)
		mon_arch_add(&timing->seen.switches, 1);
	/* Only a catch outside inlined code tells which frame runs next. */
	if (kind != MON_CATCH ||
	    (top->outer != NULL && top->outer->entry.stack == top->entry.stack))
		timing->cursor->links = MON_CURSOR_LOST;
}

/*
 * The program may define the hooks' public names itself, so ours are measured
 * through these.
 */
static void own_enter(void *, void *)
    __attribute__((alias("__cyg_profile_func_enter")));
static void own_exit(void *, void *)
    __attribute__((alias("__cyg_profile_func_exit")));

static void
empty_call(void)
{
	static void (*volatile const hooks[])(void *, void *) = {
	    own_enter, own_exit};

	hooks[0](&mon_timed, &mon_timed);
	hooks[1](&mon_timed, &mon_timed);
	atomic_signal_fence(memory_order_seq_cst);
}
