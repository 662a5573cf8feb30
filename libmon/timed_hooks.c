/*
 * The hooks of -finstrument-functions.  A signal handler may run them between
 * any two instructions of either, and may never return; longjmp and exceptions
 * skip exits.  So they set no flag, and tell dead frames by the stack pointer,
 * which on every target is lower in a callee.
 */
#include <stdatomic.h>

#include "timed.h"

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RARE __attribute__((noinline))

enum {
	PAGE = 4096,
	NEARBY = 16 * 1024, /* two call sites that may be of one function */
	MOST_SKIPPED = 64   /* frames searched for a caller, or an exit's own */
};

MON_PUBLIC void __cyg_profile_func_enter(void *function, void *site);
MON_PUBLIC void __cyg_profile_func_exit(void *function, void *site);

static inline struct mon_live_node *
find_callee(const struct mon_timing *timing, const struct mon_frame *caller,
    const struct mon_entry *entry)
{
	const struct mon_index *index = timing->track->index;
	const uint64_t links = caller->child_links;
	size_t i = mon_index_start(index, links, entry->site, entry->function);
	struct mon_live_node *node;

	while ((node = index->nodes[i]) != NULL &&
	    (node->address != entry->function || node->site != entry->site ||
		node->links != links))
		i = (i + 1) & index->mask;
	return node;
}

/*
 * A handler that runs before the frame is on top fills it too, with a lower
 * stack pointer.  So that is stored first and checked last.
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
		frame->node = node;
		frame->child_links = child_links;
		frame->on_signal_stack = on_signal_stack;
		atomic_signal_fence(memory_order_seq_cst);
		timing->top = frame;
		atomic_signal_fence(memory_order_seq_cst);
	} while (!LIKELY(frame->entry.stack == entry->stack));
}

/*
 * An inlined function has its host's stack pointer and return address, but so
 * has the host when it is called again after a longjmp.  Only the latter
 * repeats a hook.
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
 * A function with a large frame reaches below a small dead one, and so looks
 * like its callee; but its return address is stored above that frame.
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
 * Where return addresses are stored low in a frame, dead frames can pass that
 * test too.  The caller is then the one whose code most closely precedes the
 * site, if it has made another call from nearby.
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

static RARE void
enter_slowly(struct mon_timing *timing, const struct mon_entry *entry)
{
	const bool on_signal_stack = mon_os_on_signal_stack();
	struct mon_frame *top = timing->top;
	struct mon_live_node *counter;

	/* Addresses on the two stacks cannot be compared. */
	while (top->outer != NULL &&
	    (top->on_signal_stack == on_signal_stack ? !has_called(top, entry) :
						       top->on_signal_stack))
		top = top->outer;
	if (top != timing->top)
		top = nearest_caller(top, entry->site);
	timing->top = top;
	counter = find_callee(timing, top, entry);
	if (counter == NULL || top->inner == NULL)
		counter = mon_timing_extend(timing, top, entry);
	if (counter != NULL)
		push(timing, top, entry, counter, on_signal_stack);
}

static RARE void
enter_first(const struct mon_entry *entry)
{
	struct mon_timing *timing;

	if (mon_timed.mode == MON_TIMED_REFUSED ||
	    (mon_timed.mode == MON_TIMED_UNUSED && !mon_timed_begin()))
		return;
	if ((timing = mon_timing_open(entry)) != NULL)
		enter_slowly(timing, entry);
}

MON_PUBLIC void
__cyg_profile_func_enter(void *function, void *site)
{
	const struct mon_entry entry = {(uintptr_t)function, (uintptr_t)site,
	    (uintptr_t)__builtin_dwarf_cfa(),
	    (uintptr_t)__builtin_return_address(0)};
	const enum mon_timed_mode mode = mon_timed.mode;
	struct mon_live_node *counter;
	struct mon_timing *timing;
	struct mon_frame *top;

	/* Before the first start there may be no thread-local storage yet. */
	if (mode < MON_TIMED_PAUSED || (timing = mon_self()->timing) == NULL) {
		struct mon_entry copy = entry;

		enter_first(&copy);
		return;
	}
	top = timing->top;
	if (mode == MON_TIMED_COUNTING)
		mon_charge(timing, top->node, mon_timed.entry_cost);
	if (LIKELY(may_have_called(top, &entry) && top->inner != NULL &&
		!top->on_signal_stack &&
		(counter = find_callee(timing, top, &entry)) != NULL)) {
		push(timing, top, &entry, counter, false);
	} else {
		struct mon_entry copy = entry;

		enter_slowly(timing, &copy);
	}
}

static inline bool
is_frame_of(const struct mon_frame *frame, void *function, void *site)
{
	return frame->entry.function == (uintptr_t)function &&
	    frame->entry.site == (uintptr_t)site;
}

/*
 * The exit hook may be reached by a jump, with the function's own frame gone;
 * but its caller's is still there.  An exit that matches no frame is that of a
 * call which was not recorded, or of a coroutine.
 */
static RARE void
leave_slowly(
    struct mon_timing *timing, void *function, void *site, uintptr_t stack)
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
			timing->top = frame->outer;
			return;
		}
}

MON_PUBLIC void
__cyg_profile_func_exit(void *function, void *site)
{
	const uintptr_t stack = (uintptr_t)__builtin_dwarf_cfa();
	const enum mon_timed_mode mode = mon_timed.mode;
	struct mon_timing *timing;
	struct mon_frame *top;

	if (mode < MON_TIMED_PAUSED || (timing = mon_self()->timing) == NULL)
		return;
	top = timing->top;
	if (mode == MON_TIMED_COUNTING)
		mon_charge(timing, top->node, mon_timed.exit_cost);
	if (LIKELY(is_frame_of(top, function, site) &&
		top->outer->entry.stack >= stack))
		timing->top = top->outer;
	else
		leave_slowly(timing, function, site, stack);
}

/* The public names may have been taken over by the program's own hooks. */
static void own_enter(void *, void *)
    __attribute__((alias("__cyg_profile_func_enter")));
static void own_exit(void *, void *)
    __attribute__((alias("__cyg_profile_func_exit")));

void
mon_timed_empty_call(void)
{
	static void (*volatile const hooks[])(void *, void *) = {
	    own_enter, own_exit};

	hooks[0](&mon_timed, &mon_timed);
	hooks[1](&mon_timed, &mon_timed);
	atomic_signal_fence(memory_order_seq_cst);
}
