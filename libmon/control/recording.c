#include "control/recording.h"
#include "control/buffer.h"
#include "control/family.h"
#include "control/identity.h"
#include "control/live_file.h"
#include "control/names.h"
#include "control/output.h"
#include "control/settings.h"
#include "os/memory.h"
#include "recorders/recorder.h"
#include "recorders/threads.h"
#include "recorders/timed.h"
#include "storage/arena.h"
#include "storage/header.h"
#include "storage/image.h"

enum {
	CLOCKS_DUE_NS = 2000000,
	/* A child that execs sooner, and has made no call, leaves no file. */
	IDLE_CHILD_NS = 10000000
};

/* clang-format off */
static const enum mon_state next_state[MON_EVENTS][MON_STATES] = {
/* from:	 MON_UNSTARTED	MON_EMPTY     MON_STOPPED   MON_PAUSED	  MON_COUNTING */
[MON_START] =	{MON_COUNTING,	MON_COUNTING, MON_COUNTING, MON_COUNTING, MON_COUNTING},
[MON_DECLINE] =	{MON_EMPTY,	MON_EMPTY,    MON_STOPPED,  MON_PAUSED,	  MON_COUNTING},
[MON_PAUSE] =	{MON_UNSTARTED,	MON_EMPTY,    MON_STOPPED,  MON_PAUSED,	  MON_PAUSED},
[MON_RESUME] =	{MON_UNSTARTED,	MON_EMPTY,    MON_COUNTING, MON_COUNTING, MON_COUNTING},
[MON_STOP] =	{MON_UNSTARTED,	MON_EMPTY,    MON_STOPPED,  MON_STOPPED,  MON_STOPPED},
[MON_FORK] =	{MON_UNSTARTED,	MON_EMPTY,    MON_EMPTY,    MON_PAUSED,	  MON_COUNTING}};
/* clang-format on */

static enum mon_state state;
static struct mon_span hull = {0, UINTPTR_MAX};
static uint64_t cpu_mark, wall_mark;
static enum mon_state state_before_exec; /* MON_UNSTARTED unless it stopped */

enum mon_state
mon_state(void)
{
	return state;
}

static void
update_clocks(void)
{
	uint64_t cpu = mon_os_process_cpu_ns(), wall = mon_os_monotonic_ns();

	if (state == MON_COUNTING && cpu > cpu_mark)
		mon_fact_add(MON_CPU_NS, cpu - cpu_mark);
	if (state == MON_COUNTING)
		mon_fact_add(MON_WALL_NS, wall - wall_mark);
	cpu_mark = cpu;
	wall_mark = wall;
	mon_family_update();
	if (mon_is_timed())
		mon_timed_update_clock();
}

void
mon_keep_current(void)
{
	if (mon_os_monotonic_ns() - wall_mark >= CLOCKS_DUE_NS)
		update_clocks();
}

void
mon_note_call(void)
{
	mon_flag_set(MON_HOOKED, true);
	mon_family_note_call();
}

/* The four steps between neighbouring states. */

static void
open_timers_and_file(void)
{
	mon_arena_remove_file();
	mon_flag_set(MON_COMPLETE, false);
	mon_flag_set(MON_ENDED, false);
	mon_fact_set(MON_SPAN_NS, 0);
	mon_fact_set(MON_UNSAMPLED_THREADS, 0);
	mon_fact_set(MON_SLOW_THREADS, 0);
	if (mon_arena_file() == NULL)
		mon_go_live();
	state = MON_PAUSED;
	mon_threads_arm((uint32_t)mon_fact(MON_ASKED_HZ));
}

static void
resume_counting(void)
{
	update_clocks();
	mon_recorders_tell(MON_ON_RESUME);
	state = MON_COUNTING;
	mon_gate.low = hull.low;
	mon_gate.high = hull.high;
}

static void
pause_counting(void)
{
	mon_gate.high = 0;
	mon_recorders_tell(MON_ON_PAUSE);
	update_clocks();
	state = MON_PAUSED;
}

static void
close_timers(void)
{
	mon_threads_disarm();
	mon_family_update();
	state = MON_STOPPED;
}

static void
move_to(enum mon_state goal)
{
	if (state == MON_COUNTING && goal < MON_COUNTING)
		pause_counting();
	if (state == MON_PAUSED && goal < MON_PAUSED)
		close_timers();
	if (state < MON_PAUSED && goal >= MON_PAUSED)
		open_timers_and_file();
	if (state == MON_PAUSED && goal == MON_COUNTING)
		resume_counting();
	if (goal == MON_EMPTY)
		mon_gate.high = 0;
	state = goal;
}

void
mon_recording_on(enum mon_event event)
{
	move_to(next_state[event][state]);
}

static void
tell_of_unloading(void)
{
	mon_recorders_tell(MON_ON_UNLOADING);
}

bool
mon_recording_prepare(void)
{
	mon_output_afresh();
	mon_images_watch(tell_of_unloading, mon_starting_directory());
	return mon_arena_is_open() || mon_arena_open();
}

static void
begin_facts(uint64_t hz, uint64_t flags)
{
	mon_facts_clear();
	mon_fact_set(MON_FLAGS, flags);
	mon_fact_set(MON_PID, mon_own_pid());
	mon_fact_set(MON_PARENT_PID, mon_parent_pid());
	mon_fact_set(MON_STARTED, mon_os_date_ns());
	mon_fact_set(MON_ASKED_HZ, hz);
	mon_fact_set(MON_JOB, mon_job());
	mon_fact_set(MON_RUNS, 1);
}

void
mon_recording_reset(void)
{
	mon_arena_remove_file();
	mon_recorders_tell(MON_ON_RESET);
	mon_threads_reset();
	begin_facts(mon_asked_hz(), mon_fact(MON_FLAGS) & MON_HOOKED);
	mon_family_begin();
}

void
mon_recording_confine(struct mon_span new_hull)
{
	hull = new_hull;
}

static void
complete(void)
{
	const struct mon_track *track = mon_self()->track;

	mon_recording_on(MON_STOP);
	mon_images_find_uncounted();
	if (track != NULL && track->state == MON_TRACK_RUNNING)
		mon_os_thread_name(track->row->name);
	mon_flag_set(MON_COMPLETE, true);
	mon_fact_set(MON_SPAN_NS, mon_os_date_ns() - mon_fact(MON_STARTED));
	mon_flag_set(MON_LEFT_CHILDREN, mon_os_has_children());
}

void
mon_recording_write(bool fill_buffer)
{
	struct mon_scratch scratch = mon_scratch_open();
	struct mon_profile profile;
	enum mon_status status;

	complete();
	status = mon_arena_gather(&scratch.allocator, &profile);
	if (status == MON_OK && fill_buffer)
		mon_buffer_fill(&profile, &scratch.allocator);
	if (mon_output_write(&scratch.allocator, status, &profile))
		mon_arena_remove_file();
	mon_scratch_close(&scratch);
}

void
mon_recording_end(void)
{
	update_clocks();
	mon_images_find_uncounted();
	mon_flag_set(MON_ENDED, true);
}

/*
 * A shell has thousands of children, and a profile is far smaller than a live
 * file.  But other threads must go on counting, in case the exec fails.
 */
void
mon_recording_before_exec(void)
{
	mon_recording_end();
	if (!mon_is_forked() || !mon_is_only_track())
		return;
	state_before_exec = state;
	if (mon_fact(MON_CHILDREN_HELD) > 0 ||
	    mon_fact(MON_CPU_NS) >= IDLE_CHILD_NS) {
		mon_recording_write(false);
	} else {
		complete();
		mon_arena_remove_file();
	}
}

void
mon_recording_after_exec(void)
{
	mon_flag_set(MON_ENDED, false);
	if (state_before_exec != MON_UNSTARTED) {
		move_to(state_before_exec);
		mon_output_withdraw();
	}
	state_before_exec = MON_UNSTARTED;
}

/* Gives a child an arena of its own, for the same code at the same rate. */
static bool
inherit(void)
{
	const struct mon_scope scope = mon_header_scope();
	const uint64_t hz = mon_fact(MON_ASKED_HZ);
	const uint64_t flags =
	    mon_fact(MON_FLAGS) & (MON_RANGE_ALL | MON_HOOKED);
	const uint64_t refused = mon_fact(MON_REFUSED_STARTS);

	if (!mon_arena_open() || !mon_images_inherit())
		return false;
	begin_facts(hz, flags);
	mon_fact_set(MON_REFUSED_STARTS, refused);
	mon_header_set_scope(&scope);
	mon_family_forked();
	return mon_track_self() != NULL;
}

void
mon_recording_forked(void)
{
	enum mon_state goal = next_state[MON_FORK][state];

	if (!mon_arena_is_open())
		return;
	mon_gate.high = 0;
	state = MON_EMPTY;
	mon_keep_afresh();
	mon_threads_forget();
	mon_recorders_tell(MON_ON_FORGET);
	if (inherit()) {
		mon_recorders_tell(MON_ON_FORKED);
	} else {
		mon_arena_abandon();
		mon_images_forget();
		mon_threads_forget();
		mon_recorders_tell(MON_ON_FORGET);
		goal = MON_EMPTY;
	}
	mon_arena_drop_inherited();
	move_to(goal >= MON_PAUSED ? goal : MON_EMPTY);
}
