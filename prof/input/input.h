/* Reading profiles and adding them up.  What returns false has refused. */
#ifndef PROF_INPUT_INPUT_H
#define PROF_INPUT_INPUT_H

#include "base/file.h"
#include "base/table.h"
#include "input/profile.h"
#include "options.h"

#define PROFILE_LIMIT (1024 * MEBIBYTE)

/* What helps with a file that does not describe itself. */
struct hints {
	const struct layout *layout;	     /* the user's, or NULL */
	const struct layout *program_layout; /* or NULL */
	double hz;			     /* the user's, or 0 */
};

/*
 * Reads a profile of any kind.  Whatever the outcome, the profile's arena is
 * to be freed.  path must outlive the profile, and so must file, which is
 * aligned as by malloc.
 */
bool parse_profile(const char *path, struct mon_bytes file,
    const struct hints *hints, struct profile *profile);

/* A profile with the bytes that it came from. */
struct input {
	struct profile profile;
	struct mon_bytes file;
};

/* Whatever the outcome, the input is for free_input(). */
bool read_input(
    const char *path, const struct hints *hints, struct input *input);
void free_input(struct input *input);

/* For parse_profile: mon.out without notes, and gmon.out of every kind. */
bool parse_unnoted(
    struct mon_bytes file, const struct hints *hints, struct profile *profile);

/* A running total.  Start with a zeroed one. */
struct sum {
	struct profile profile;
	size_t parts;
	struct table images, threads, arcs, contexts;
};

/* Copies what it needs, and merges what is equal. */
bool add_to_sum(struct sum *sum, const struct profile *part);

/*
 * Moves the total, if any, to a profile, which is then for free_total().  Its
 * images, threads, arcs and contexts are arrays of make_room().
 */
void finish_sum(struct sum *sum, struct profile *profile);
void free_total(struct profile *total);

bool is_same_build(const struct mon_image *one, const struct mon_image *other);

/* Advises of children's profiles beside path, other than those read. */
void mention_children(
    const char *path, const struct mon_profile *parent, struct strings read);

#endif
