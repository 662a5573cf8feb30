/* Reading profiles and adding them up.  What returns false has refused. */
#ifndef PROF_INPUT_INPUT_H
#define PROF_INPUT_INPUT_H

#include "base/file.h"
#include "base/table.h"
#include "input/profile.h"
#include "input/snapshot.h"

#define PROFILE_LIMIT (1024 * MEBIBYTE)
#define LIVE_SUFFIX ".live"

/* What helps with a file that does not describe itself. */
struct hints {
	const struct layout *layout;	     /* the user's, or NULL */
	const struct layout *program_layout; /* or NULL */
	double hz;			     /* the user's, or 0 */
	bool adds_waits;       /* to a running process; see struct mon_waits */
	struct advice *advice; /* for a wait that is in no function */
	bool is_for_window;    /* so a copy of a live file gets its waits too */
};

/*
 * Reads a profile of any kind.  Whatever the outcome, the profile's arena is
 * to be freed.  path must outlive the profile, and so must file, which is
 * aligned as by malloc.  waits is as for mon_gather().
 */
bool parse_profile(const char *path, struct mon_bytes file,
    const struct hints *hints, struct mon_waits *waits, struct profile *profile,
    struct refusal *why);

/* A profile with the bytes that it came from. */
struct input {
	struct profile profile;
	struct mon_bytes file;
	bool is_running; /* it is the live file of a process that still runs */
	uint64_t started_ns; /* the recording, also if this becomes a window */
	uint64_t date_ns; /* up to which it has the run, as near as is known */
};

/* Whatever the outcome, the input is for free_input(). */
bool read_input(const char *path, const struct hints *hints,
    struct input *input, struct refusal *why);
void free_input(struct input *input);

/*
 * The same for a live file that is open.  ended_ns is the date when its process
 * was found to have left it, or 0.  path must lead to a file of its owner.
 */
bool read_live_input(const struct live_source *source, const char *path,
    uint64_t ended_ns, struct advice *advice, struct input *input);

/* For parse_profile: mon.out without notes, and gmon.out of every kind. */
bool parse_unnoted(struct mon_bytes file, const struct hints *hints,
    struct profile *profile, struct refusal *why);

/* A running total.  Start with a zeroed one. */
struct sum {
	bool takes_any_program;	  /* or only profiles of one build */
	bool is_one_job;	  /* whatever the parts say */
	bool keeps_every_process; /* apart; see threads.c */
	struct profile profile;
	size_t parts;
	uint32_t last_program; /* the image of the last part's program */

	struct table images, threads, arcs, contexts;
	struct table files, blocks; /* paths with their ids; saved names */
	uint32_t *file_images;
	struct table jobs, processes;
	struct table programs;	/* pairs of a job and a name */
	uint64_t *program_runs; /* of each of those */
	struct job_span *job_spans;
};

/* Copies what it needs, and merges what is equal. */
bool add_to_sum(
    struct sum *sum, const struct profile *part, struct refusal *why);

/*
 * Moves the total, if any, to a profile, which is then for free_total().  Its
 * images, threads, arcs and contexts are arrays of make_room().
 */
void finish_sum(struct sum *sum, struct profile *profile);
void free_total(struct profile *total);

/* For add_to_sum: gives the sum's number for each of a part's images. */
void add_images(
    struct sum *sum, const struct mon_profile *part, uint32_t *numbers);

/* The same for its threads, with their processes. */
void add_threads(
    struct sum *sum, const struct mon_profile *part, uint32_t *numbers);

/* The only process of a profile that lists none. */
struct mon_process sole_process(const struct mon_profile *mon);

bool is_same_build(const struct mon_image *one, const struct mon_image *other);

/* The same for two builds of an image, wherever each lies. */
uint64_t hash_image_name(const struct mon_profile *mon, size_t image);

/* Whether each image holds a place or a range.  The result is for free(). */
bool *find_used_images(const struct mon_profile *mon);

/* Moves an image of a total to the front.  is_kept may be NULL for all. */
void arrange_images(
    struct mon_profile *total, uint32_t first, const bool *is_kept);

/* An image's saved names are blocks, each after its little-endian size. */
enum {
	BLOCK_HEADER_SIZE = 4
};

/* Takes the first block off the names, if there is a whole one. */
bool take_block(struct mon_bytes *names, struct mon_bytes *block);

bool is_live_name(const char *path);

/*
 * The files beside path that are named as the runtime names profiles, with the
 * live ones last.  Here and below, the items are for free().
 */
struct strings list_profiles_beside(const char *path, struct arena *arena);

/* Reads little more than the facts.  False unless it is libmon's. */
bool read_facts(const char *path, uint64_t run[MON_FACTS]);

/* False if it was last written before that date.  A live file may be later. */
bool may_be_later(const char *path, uint64_t date);

/* Adds a profile's process to a table that starts zeroed; true if it is new. */
bool is_new_process(struct table *processes, const struct mon_profile *mon);

/*
 * The profiles of known's job beside its path, but for those of processes.
 * Adds to *callers the number that have calls, or may lack some.
 */
struct strings find_rest_of_job(const char *path,
    const struct mon_profile *known, struct table *processes, uint64_t *callers,
    struct arena *arena);

/*
 * The numbered live file beside path of the job that began last, or NULL.  It
 * must be later than known and of its build, unless that is NULL.
 */
const char *find_later_run(
    const char *path, const struct mon_profile *known, struct arena *arena);

#endif
