#include "recorders/threads.h"
#include "recorders/arcs.h"
#include "recorders/recorder.h"

static struct mon_track *spares, *shared;
static size_t listed_count;
static size_t kept_count; /* of tracks that will outlast their threads */
static bool armed;
static uint32_t armed_hz;

static void
arm(struct mon_track *track)
{
	mon_timer_arm(&track->timer, track->row->id, armed_hz);
}

static void
keep_if_room(struct mon_track *track)
{
	track->is_kept = kept_count < MON_KEPT_THREADS;
	kept_count += track->is_kept;
}

static struct mon_track *
open_track(uint64_t id)
{
	struct mon_track *track = spares;

	if (track != NULL)
		spares = track->next_spare;
	else if ((track = mon_track_new()) == NULL)
		return NULL;
	track->state = MON_TRACK_LISTED;
	listed_count++;
	keep_if_room(track);
	track->samples = 0;
	track->row->id = id;
	track->row->name[0] = '\0';
	track->row->flags = 0;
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
	kept_count -= track->is_kept;
	track->is_kept = false;
	track->next_spare = spares;
	spares = track;
}

static struct mon_track *
shared_track(void)
{
	if (shared == NULL)
		shared = mon_track_new();
	return shared;
}

/* True if the track has been given up for another thread to use. */
static bool
close_track(struct mon_track *track)
{
	mon_timer_disarm(&track->timer);
	track->state = MON_TRACK_IDLE;
	if (track->is_kept || shared_track() == NULL)
		return false;
	shared->row->merged++;
	mon_recorders_merge(track, shared);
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

	/* A restart may have taken the track of a dying thread. */
	if (self->finished && self->track != NULL &&
	    (self->track->state != MON_TRACK_IDLE || !self->track->is_kept) &&
	    (self->track = shared_track()) != NULL && shared->row->merged == 0)
		shared->row->merged = 1;
	if (self->track != NULL || self->finished)
		return self->track;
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
	mon_recorders_tell_of(track, MON_ON_BEGIN);
	return track;
}

void
mon_track_finish(void)
{
	struct mon_local *self = mon_self();

	if (self->track == NULL || self->finished)
		return;
	self->finished = true;
	self->track->row->flags |= MON_THREAD_ENDED;
	mon_os_thread_name(self->track->row->name);
	mon_recorders_tell_of(self->track, MON_ON_END);
	if (close_track(self->track))
		self->track = shared;
	else
		mon_arcs_pack(self->track);
}

void
mon_track_lend(void)
{
	struct mon_track *track = mon_track_self();

	if (track == NULL || track->state != MON_TRACK_RUNNING ||
	    track->is_lent)
		return;
	mon_recorders_tell_of(track, MON_ON_VFORK);
	track->is_lent = true;
}

void
mon_track_take_back(void)
{
	struct mon_track *track = mon_self()->track;

	if (track == NULL || !track->is_lent)
		return;
	track->is_lent = false;
	mon_recorders_tell_of(track, MON_ON_VFORK_OVER);
}

bool
mon_is_only_track(void)
{
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->state != MON_TRACK_IDLE &&
		    track != mon_self()->track)
			return false;
	return true;
}

static void
list_thread(uint64_t id)
{
	if (find_track(id, MON_TRACK_RUNNING) == NULL &&
	    find_track(id, MON_TRACK_LISTED) == NULL)
		open_track(id);
}

void
mon_threads_arm(uint32_t hz)
{
	mon_threads_disarm();
	mon_track_self();
	armed = true;
	armed_hz = hz;
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->state != MON_TRACK_IDLE)
			arm(track);
	mon_os_list_threads(list_thread);
}

void
mon_threads_disarm(void)
{
	armed = false;
	for (struct mon_track *track = mon_tracks; track; track = track->next) {
		mon_timer_disarm(&track->timer);
		/*
		 * A thread that was only listed has recorded nothing, and may
		 * have ended.
		 */
		if (track->state == MON_TRACK_LISTED && track->samples == 0) {
			make_spare(track);
			listed_count--;
		}
	}
}

void
mon_threads_reset(void)
{
	spares = NULL;
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track == shared)
			track->row->merged = 0;
		else if (track->state == MON_TRACK_IDLE)
			make_spare(track);
	kept_count = 0;
	for (struct mon_track *track = mon_tracks; track; track = track->next)
		if (track->state != MON_TRACK_IDLE)
			keep_if_room(track);
}

void
mon_threads_forget(void)
{
	struct mon_local *self = mon_self();

	mon_tracks_forget();
	spares = shared = NULL;
	listed_count = kept_count = 0;
	armed = false;
	self->track = NULL;
	self->finished = false;
}
