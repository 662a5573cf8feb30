#include "track.h"
#include "arcs.h"
#include "arena.h"
#include "context.h"
#include "memory.h"
#include "timed.h"

struct mon_track *mon_tracks;

static struct mon_track *spares, *shared;
static uint32_t track_count;
static size_t listed_count;
static bool armed;
static uint32_t armed_hz;

static struct mon_track *
new_track(void)
{
	struct mon_track *track = mon_keep(sizeof(*track));

	if (track == NULL)
		return NULL;
	track->row = mon_arena_take(MON_LIVE_THREAD, sizeof(*track->row));
	if (track->row == NULL)
		return NULL;
	mon_arena_publish();
	track->number = track_count++;
	track->next = mon_tracks;
	mon_tracks = track;
	return track;
}

static void
arm(struct mon_track *track)
{
	switch (mon_os_arm(&track->timer, track->row->id, armed_hz)) {
	case MON_OS_NO_TIMER:
		mon_header->run[MON_UNTIMED_THREADS]++;
		break;
	case MON_OS_SLOWER:
		mon_header->run[MON_SLOW_THREADS]++;
		break;
	case MON_OS_USER_ONLY:
		mon_header->run[MON_FLAGS] |= MON_USER_ONLY;
		break;
	case MON_OS_AS_ASKED:
		break;
	}
}

static struct mon_track *
open_track(uint64_t id)
{
	struct mon_track *track = spares;

	if (track != NULL)
		spares = track->next_spare;
	else if ((track = new_track()) == NULL)
		return NULL;
	track->state = MON_TRACK_LISTED;
	listed_count++;
	track->samples = 0;
	track->row->id = id;
	track->row->name[0] = '\0';
	track->row->merged = 1;
	if (armed)
		arm(track);
	return track;
}

static void
make_spare(struct mon_track *track)
{
	track->state = MON_TRACK_IDLE;
	track->row->merged = 0;
	track->next_spare = spares;
	spares = track;
}

/* True if the track has been given up for another thread to use. */
static bool
close_track(struct mon_track *track)
{
	mon_os_disarm(&track->timer);
	track->state = MON_TRACK_IDLE;
	if (track->number < MON_KEPT_TRACKS ||
	    (shared == NULL && (shared = new_track()) == NULL))
		return false;
	shared->row->merged++;
	mon_arcs_move(track, shared);
	mon_contexts_move(track, shared);
	make_spare(track);
	return true;
}

static struct mon_track *
find_track(uint64_t id, enum mon_track_state state)
{
	struct mon_track *track = mon_tracks;

	while (track != NULL && (track->state != state || track->row->id != id))
		track = track->next;
	return track;
}

struct mon_track *
mon_track_self(void)
{
	struct mon_local *self = mon_self();
	struct mon_track *track = NULL;
	uint64_t id;

	if (self->track != NULL) {
		/* A restart may have dropped the row of a dying thread. */
		if (self->track->row->merged == 0)
			self->track->row->merged = 1;
		return self->track;
	}
	id = mon_os_thread_id();
	if (listed_count > 0)
		track = find_track(id, MON_TRACK_LISTED);
	if (track == NULL && (track = open_track(id)) == NULL)
		return NULL;
	listed_count--;
	track->state = MON_TRACK_RUNNING;
	mon_os_thread_name(track->row->name);
	mon_os_watch_thread();
	self->track = track;
	return track;
}

void
mon_track_finish(void)
{
	struct mon_local *self = mon_self();

	if (self->track == NULL || self->finished)
		return;
	self->finished = true;
	mon_os_thread_name(self->track->row->name);
	mon_timing_finish(self->track);
	if (close_track(self->track)) {
		self->table = (struct mon_live_arcs *)mon_no_table;
		self->track = shared;
	}
}

static void
list_thread(uint64_t id)
{
	if (find_track(id, MON_TRACK_RUNNING) == NULL &&
	    find_track(id, MON_TRACK_LISTED) == NULL)
		open_track(id);
}

void
mon_tracks_arm(uint32_t hz)
{
	mon_tracks_disarm();
	mon_track_self();
	armed = true;
	armed_hz = hz;
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->state != MON_TRACK_IDLE)
			arm(track);
	mon_os_list_threads(list_thread);
}

void
mon_tracks_disarm(void)
{
	armed = false;
	for (struct mon_track *track = mon_tracks; track; track = track->next) {
		mon_os_disarm(&track->timer);
		/* Such a thread has recorded nothing, and may be long gone. */
		if (track->state == MON_TRACK_LISTED && track->samples == 0) {
			make_spare(track);
			listed_count--;
		}
	}
}

void
mon_tracks_reset(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->state == MON_TRACK_IDLE)
			track->row->merged = 0;
}

void
mon_tracks_forget(void)
{
	struct mon_local *self = mon_self();

	mon_tracks = spares = shared = NULL;
	track_count = 0;
	listed_count = 0;
	armed = false;
	self->table = (struct mon_live_arcs *)mon_no_table;
	self->track = NULL;
	self->finished = false;
}
