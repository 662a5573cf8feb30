#include <stdlib.h>
#include <string.h>

#include "arcs.h"
#include "arena.h"
#include "buffer.h"
#include "format/support.h"
#include "memory.h"
#include "output.h"
#include "recording.h"
#include "text.h"
#include "timed.h"

enum {
	DEFAULT_SLOTS = 600,
	DEFAULT_BUCKET_BYTES = 4,
	MOST_DEFAULT_BUCKETS = 262144,
	MOST_HZ = 20000,
	CLOCKS_DUE_NS = 2000000,
	/* A child that execs sooner than this leaves no live file behind. */
	CHILD_IN_MEMORY_NS = 10000000
};

static enum {
	UNSTARTED,
	EMPTY, /* there is nothing to write or to resume */
	STOPPED,
	PAUSED,
	COUNTING
} state;

static struct mon_span hull = {0, UINTPTR_MAX};
static uint64_t cpu_mark, wall_mark;
static uint64_t parent_pid, own_pid;
static bool start_is_owed; /* it was asked for before libc could be used */
static bool paused_early, exiting, wants_file;

bool
mon_is_counting(void)
{
	return state == COUNTING;
}

bool
mon_has_started(void)
{
	return state >= STOPPED;
}

static void
update_clocks(void)
{
	uint64_t cpu = mon_os_process_cpu_ns(), wall = mon_os_monotonic_ns();

	if (state == COUNTING && cpu > cpu_mark)
		mon_header->run[MON_CPU_NS] += cpu - cpu_mark;
	if (state == COUNTING)
		mon_header->run[MON_WALL_NS] += wall - wall_mark;
	cpu_mark = cpu;
	wall_mark = wall;
	if (mon_is_timed())
		mon_timed_update_clock();
}

static void
go_live(void)
{
	wants_file = false;
	mon_output_go_live();
}

void
mon_keep_current(void)
{
	if (mon_os_monotonic_ns() - wall_mark < CLOCKS_DUE_NS)
		return;
	update_clocks();
	if (wants_file && cpu_mark >= CHILD_IN_MEMORY_NS)
		go_live();
}

void
mon_expect_thread(void)
{
	if (wants_file)
		go_live();
}

static void
pause_counting(void)
{
	mon_gate.high = 0;
	if (state != COUNTING)
		return;
	mon_timed_pause();
	update_clocks();
	state = PAUSED;
}

static void
resume_counting(void)
{
	update_clocks();
	mon_timed_resume();
	state = COUNTING;
	mon_gate.low = hull.low;
	mon_gate.high = hull.high;
}

/* From STOPPED to PAUSED. */
static void
reopen(void)
{
	mon_arena_remove_file();
	mon_header->run[MON_FLAGS] &= ~(uint64_t)MON_COMPLETE;
	mon_header->run[MON_UNTIMED_THREADS] = 0;
	mon_header->run[MON_SLOW_THREADS] = 0;
	wants_file = true;
	if (parent_pid == 0 || mon_tracks->next != NULL)
		go_live();
	mon_tracks_arm((uint32_t)mon_header->run[MON_ASKED_HZ]);
	state = PAUSED;
}

static uint32_t
asked_hz(void)
{
	const char *setting = mon_os_setting("PROFHZ"), *digit = setting;
	uint32_t hz = 0;

	if (setting == NULL || setting[0] == '\0')
		return 0;
	for (; *digit >= '0' && *digit <= '9'; digit++)
		if (hz <= MOST_HZ)
			hz = hz * 10 + (uint32_t)(*digit - '0');
	if (*digit != '\0')
		hz = 0;
	if (hz == 0 || hz > MOST_HZ)
		mon_complain("libmon: PROFHZ=", setting,
		    " is not a number from 1 to 20000; using ",
		    hz == 0 ? "the default" : "20000", NULL);
	return hz < MOST_HZ ? hz : MOST_HZ;
}

static void
begin_facts(uint64_t flags, uint64_t hz)
{
	memset(mon_header->run, 0, sizeof(mon_header->run));
	mon_header->run[MON_FLAGS] = flags;
	mon_header->run[MON_PID] = own_pid;
	mon_header->run[MON_PARENT_PID] = parent_pid;
	mon_header->run[MON_STARTED] = mon_os_date_ns();
	mon_header->run[MON_ASKED_HZ] = hz;
	mon_header->run[MON_RUNS] = 1;
}

/* More buckets than halfwords is what misled every historical reader. */
static void
shape_classic(const struct mon_request *request)
{
	const uint64_t size =
	    mon_header->classic.high - mon_header->classic.low;
	uint64_t slots = DEFAULT_SLOTS, most = MOST_DEFAULT_BUCKETS;
	uint64_t buckets =
	    (size + DEFAULT_BUCKET_BYTES - 1) / DEFAULT_BUCKET_BYTES;

	if (request->is_sized) {
		uint64_t taken;

		slots = request->slots < MON_MOST_SLOTS ? request->slots :
							  MON_MOST_SLOTS;
		taken = (MON_HEADER_WORDS + MON_SLOT_WORDS * slots) *
		    sizeof(void *) / MON_BUCKET_SIZE;
		buckets = request->words > taken ? request->words - taken : 1;
		most = (size + 1) / 2;
	}
	mon_header->slots = slots;
	mon_header->buckets = buckets < most ? buckets : most;
}

static bool
find_ranges(const struct mon_request *request, struct mon_ranges *ranges)
{
	const char *fault = NULL;
	struct mon_span span;

	mon_ranges_begin(ranges);
	if (request->span == NULL)
		return true;
	for (size_t i = 0; !fault && request->span(request->source, i, &span);
	     i++)
		fault = mon_ranges_add(ranges, span);
	if (fault == NULL && ranges->count == 0)
		fault = "the list of ranges is empty";
	if (fault != NULL)
		mon_complain(request->caller, ": ", fault, NULL);
	return fault == NULL;
}

static bool
start(const struct mon_request *request)
{
	static struct mon_ranges ranges;
	size_t ranges_size;
	bool adds;

	if (mon_module_numbered(MON_PROGRAM) == NULL ||
	    mon_track_self() == NULL) {
		mon_complain("libmon: no memory to record a profile in", NULL);
		return false;
	}
	if (!find_ranges(request, &ranges))
		return false;
	ranges_size = ranges.count * sizeof(ranges.list[0]);
	adds = mon_has_started() && ranges.count == mon_header->range_count &&
	    memcmp(ranges.list, mon_header->ranges, ranges_size) == 0 &&
	    mon_buffer_holds_last(request->buffer);

	pause_counting();
	if (!adds) {
		mon_arena_remove_file();
		mon_arcs_reset();
		mon_contexts_reset();
		mon_tracks_reset();
		begin_facts(ranges.count > 0 ? MON_RESTRICTED : 0, asked_hz());
		memcpy(mon_header->ranges, ranges.list, ranges_size);
		mon_header->range_count = ranges.count;
		mon_header->classic = ranges.classic;
	}
	hull = ranges.hull;
	shape_classic(request);
	mon_buffer_adopt(request->buffer, adds);
	reopen();
	resume_counting();
	return true;
}

/* The images are listed between two spells with the lock; see os.h. */
static bool
start_if(const struct mon_request *request, bool only_first)
{
	struct mon_os_guard guard;
	bool wanted, done = true;

	if (!mon_os_prepare() || !mon_enter(&guard))
		return false;
	if (own_pid == 0)
		own_pid = mon_os_pid();
	wanted = mon_output_configure();
	if (wanted && mon_header == NULL)
		wanted = done = mon_arena_open();
	mon_leave(&guard);
	if (wanted)
		mon_modules_scan();

	mon_enter(&guard);
	if (wanted && (!only_first || state == UNSTARTED)) {
		done = start(request);
		if (only_first && paused_early)
			pause_counting();
	}
	if (state == UNSTARTED && (only_first || !wanted)) {
		state = EMPTY;
		mon_gate.high = 0;
	}
	mon_leave(&guard);
	return done;
}

bool
mon_start(const struct mon_request *request)
{
	return start_if(request, false);
}

void
mon_start_unasked(void)
{
	if (state == UNSTARTED)
		start_is_owed = !start_if(&(struct mon_request){0}, true);
}

void
mon_ready(void)
{
	if (state == UNSTARTED)
		mon_gate.high = UINTPTR_MAX;
	if (start_is_owed)
		mon_start_unasked();
}

bool
mon_control(bool counting)
{
	struct mon_os_guard guard;
	bool was_counting;

	if (!mon_enter(&guard))
		return false;
	was_counting = state == COUNTING;
	paused_early = !counting;
	if (counting && state == STOPPED)
		reopen();
	if (counting && state == PAUSED)
		resume_counting();
	if (!counting && state == COUNTING)
		pause_counting();
	mon_leave(&guard);
	return was_counting;
}

static void
stop_and_write(bool fill_buffer)
{
	struct mon_scratch scratch = mon_scratch_open();
	const struct mon_track *track = mon_self()->track;
	struct mon_profile profile;
	bool gathered;

	pause_counting();
	mon_tracks_disarm();
	state = STOPPED;
	wants_file = false;
	if (track != NULL && track->state == MON_TRACK_RUNNING)
		mon_os_thread_name(track->row->name);
	mon_header->run[MON_FLAGS] |= MON_COMPLETE;
	gathered = mon_arena_gather(&scratch.allocator, &profile) == MON_OK;
	if (gathered && fill_buffer)
		mon_buffer_fill(&profile, &scratch.allocator);
	if (mon_output_write(&scratch.allocator, gathered ? &profile : NULL))
		mon_arena_remove_file();
	mon_scratch_close(&scratch);
}

/* After vfork the memory is the parent's, and so is the recording. */
static bool
is_own(void)
{
	return mon_has_started() && own_pid == mon_os_pid();
}

static void
stop(bool fill_buffer, bool may_scan)
{
	struct mon_os_guard guard;

	if (!MON_OS_FINDS_IMAGES && may_scan && mon_has_started())
		mon_modules_scan();
	if (!mon_enter(&guard))
		return;
	if (is_own())
		stop_and_write(fill_buffer);
	mon_leave(&guard);
}

void
mon_stop(void)
{
	stop(true, true);
}

/* A preloaded runtime is not told of exit in time, but sees libc calling. */
static bool
is_exiting(uintptr_t caller)
{
	const struct mon_module *module;
	struct mon_os_guard guard;

	if (!exiting && mon_has_started() && mon_enter(&guard)) {
		module = mon_module_at(caller);
		exiting = module != NULL && module->number != MON_PROGRAM &&
		    module == mon_module_at((uintptr_t)exit);
		mon_leave(&guard);
	}
	return exiting;
}

void
mon_clean_up(uintptr_t caller)
{
	if (!is_exiting(caller))
		stop(false, true);
}

void
mon_exiting(void)
{
	exiting = true;
}

/* _exit is how a child normally ends, and it may have no live file. */
void
mon_exit(bool orderly)
{
	struct mon_os_guard guard;

	if (orderly) {
		stop(false, true);
	} else if (state >= PAUSED && mon_enter(&guard)) {
		if (is_own() && parent_pid != 0 && state >= PAUSED)
			stop_and_write(false);
		else if (is_own())
			pause_counting();
		mon_leave(&guard);
	}
}

void
mon_count_child(void)
{
	if (state >= PAUSED)
		mon_header->run[MON_CHILDREN]++;
}

static bool
inherit(void)
{
	const struct mon_live_header *parents = mon_header;

	if (!mon_arena_open() || !mon_modules_inherit())
		return false;
	memcpy(mon_header->ranges, parents->ranges,
	    (size_t)parents->range_count * sizeof(parents->ranges[0]));
	mon_header->range_count = parents->range_count;
	mon_header->classic = parents->classic;
	mon_header->slots = parents->slots;
	mon_header->buckets = parents->buckets;
	begin_facts(parents->range_count > 0 ? MON_RESTRICTED : 0,
	    parents->run[MON_ASKED_HZ]);
	return mon_track_self() != NULL;
}

void
mon_forked(void)
{
	const bool was_counting = state == COUNTING, was_open = state >= PAUSED;

	parent_pid = own_pid;
	own_pid = mon_os_pid();
	wants_file = false;
	if (mon_header == NULL)
		return;
	mon_gate.high = 0;
	state = EMPTY;
	mon_keep_afresh();
	mon_tracks_forget();
	mon_contexts_forget();
	if (!inherit()) {
		mon_header = NULL;
		mon_modules_forget();
		mon_tracks_forget();
	}
	mon_timed_inherit();
	mon_arena_drop_inherited();
	if (mon_header != NULL && was_open)
		reopen();
	if (mon_header != NULL && was_counting)
		resume_counting();
}
